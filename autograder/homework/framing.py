"""The cells that every notebook gets: one that sets up Colab, and one that checks the saved file.

The grader recognises both by their text, and runs neither. They define no names except imports,
so no answer can depend on them, even if a student edits them.
"""

from autograder.homework.questions import Homework
from bellmark.reading.notebooks import Cell

_SET_UP = """\
# Set-up. On Colab this asks you to upload {archive}. In the homework's folder it does nothing.
import importlib.util, os, shutil

if not importlib.util.find_spec("bellmark"):
    if not os.path.exists("{archive}") and "google.colab" in str(get_ipython()):
        importlib.import_module("google.colab.files").upload()
    assert os.path.exists("{archive}"), "Put {archive} beside this notebook."
    shutil.unpack_archive("{archive}")
    importlib.invalidate_caches()"""
_INSTALL = """
    get_ipython().run_line_magic("pip", "install -q -r bellmark/requirements.txt")"""
_HAND_IN = """\
## Before you hand in

Save the notebook, and then run this cell. It reads the saved file as the grader will, in a new
Python and without your experiments, and lists what is left to do."""
_LAST = """\
from bellmark.handing_in import check_saved

check_saved("{name}")"""


def archive_name(homework: Homework) -> str:
    return f"colab_{homework.name}.zip"


def set_up_cell(homework: Homework) -> Cell:
    install = _INSTALL if (homework.folder / "requirements.txt").exists() else ""
    return Cell("code", _SET_UP.format(archive=archive_name(homework)) + install)


def last_cells(homework: Homework) -> tuple[Cell, Cell]:
    return Cell("markdown", _HAND_IN), Cell("code", _LAST.format(name=homework.name))
