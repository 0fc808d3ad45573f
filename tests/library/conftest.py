import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.homework.lesson import solutions
from autograder.loading.load import load_homework
from autograder.routes.handout import students
from autograder.routes.handout.bundles import write_files


class Folder:
    """A student's copy of a homework."""

    def __init__(self, name, path):
        self.homework, self.path = load_homework(name), path
        write_files(path, students.student_files(self.homework))
        self.file = path / f"{self.homework.name}.ipynb"
        self.notebook = nbformat.read(self.file, 4)
        self.right = solutions(self.homework)

    def answer(self, **sources):
        for cell in self.notebook.cells:
            role, _, name = cell.id.partition("-")
            if role in ("answer", "written") and name in sources:
                cell.source = sources[name]
        nbformat.write(self.notebook, self.file)

    def run(self, *sources, manager=None):
        """Run these cells in a new kernel, or else the notebook. Return each one's outputs."""
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        notebook = nbformat.v4.new_notebook(cells=cells) if cells else self.notebook
        client = NotebookClient(notebook, manager, resources={"metadata": {"path": self.path}})
        client.execute(cleanup_kc=True)
        return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]

    @staticmethod
    def text(outputs):
        return "".join(output.get("text") or output.data["text/plain"] for output in outputs)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return lambda name: Folder(name, tmp_path / name)
