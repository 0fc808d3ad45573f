import json
import os
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest

from autograder.cli import main
from autograder.homework.lesson import solutions
from autograder.loading.load import load_homework

# Jupyter's kernel is whichever `python` comes first on the path.
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


class Tools:
    """The real commands, run as a user runs them."""

    @staticmethod
    def run(*command, cwd=None, status=0, env=None, **options):
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env=ENVIRONMENT | (env or {}),
            capture_output=True,
            text=True,
            **options,
        )
        assert status in (None, done.returncode), done.stdout[-3000:] + done.stderr[-3000:]
        return done

    @staticmethod
    def build(homework, route, out, *options):
        assert (
            main(["build", str(homework), "--for", route, "-o", str(out), *map(str, options)]) == 0
        )
        return out

    @staticmethod
    def fill(blank, path, answers, extra=()):
        """Write the answers into a notebook that was handed out, and add some cells of code."""
        notebook = json.loads(blank.read_bytes())
        for cell in notebook["cells"]:
            role, _, name = cell["id"].partition("-")
            if role in ("answer", "written") and name in answers:
                cell["source"] = answers[name]
        empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        notebook["cells"][2:2] = [
            empty | {"id": f"extra-{i}", "source": code} for i, code in enumerate(extra)
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(notebook))
        return path

    @staticmethod
    def unpack(build, root):
        with zipfile.ZipFile(build / "autograder.zip") as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        return root

    @classmethod
    def gradescope(cls, root, upload, metadata=None, env=None, **options):
        """Return results.json for an upload: a file, or a folder's contents."""
        for name in ("submission", "results"):
            shutil.rmtree(root / name, ignore_errors=True)
            (root / name).mkdir()
        if upload.is_dir():
            shutil.copytree(upload, root / "submission", symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy(upload, root / "submission")
        (root / "submission_metadata.json").write_text(json.dumps(metadata or {"users": []}))
        env = {"AUTOGRADER_ROOT": str(root)} | (env or {})
        cls.run(root / "run_autograder", cwd=root, env=env, **options)
        return json.loads((root / "results" / "results.json").read_bytes())

    @classmethod
    def otter(cls, build, upload):
        cls.run("otter", "run", "-a", build / "autograder.zip", "-o", upload.parent, upload)
        return json.loads((upload.parent / "results.json").read_bytes())

    @staticmethod
    def scores(results):
        return {
            test["name"]: test["score"]
            for test in results["tests"]
            if "score" in test and not test["name"].startswith("Held ")
        }

    @classmethod
    def hidden_pytest(cls, build, upload, *options):
        report = upload.with_suffix(".xml")
        arguments = [f"--submission={upload}", f"--junitxml={report}", *options]
        done = cls.run("pytest", build, *arguments, cwd=upload.parent, status=None)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        scores = {}
        for case in ElementTree.parse(report).iter("testcase"):
            points = {p.get("name"): p.get("value") for p in case.iter("property")}
            is_full = float(points["score"]) == float(points["max_score"]) and "held" not in points
            assert (case.find("failure") is None) == is_full
            scores[case.get("name").removeprefix("test_hidden[")[:-1]] = float(points["score"])
        return scores

    @staticmethod
    def gradebook(course):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{course / 'gradebook.db'}")

    @classmethod
    def gradebook_scores(cls, course, name, student):
        with cls.gradebook(course) as gradebook:
            grades = gradebook.find_submission_notebook(name, name, student).grades
            return {g.name[6:]: g.auto_score for g in grades if g.name.startswith("check-")}

    @staticmethod
    def mixed_class(homework):
        """Return each student's answers."""
        right, questions = solutions(homework), homework.questions
        wrong = {q.id: q.mistakes[-1].source(q.definition) for q in questions if q.mistakes}
        borrowed = {q.id: f"from {q.definition.module.__name__} import {q.id}" for q in questions}
        return {
            "right": right,
            "wrong": right | wrong,
            "partly": {name: right[name] for name in list(right)[::2]},
            "blank": {},
            "importer": borrowed,
        }


@pytest.fixture(scope="session")
def tools():
    return Tools


@pytest.fixture(scope="session")
def hw2():
    return load_homework("hw2")


@pytest.fixture(scope="session")
def own_homework():
    """An instructor's homework, which is given by its path."""
    return load_homework(Path(__file__).parents[2] / "examples" / "sarsa_lambda")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Return a build that is shared between tests, which must not change it."""
    return cache(lambda name, route: Tools.build(name, route, tmp_path_factory.mktemp(route)))


@pytest.fixture
def blank(built):
    return built("hw2", "students") / "hw2_control.ipynb"


@pytest.fixture
def course_file(tmp_path):
    path = tmp_path / "course.toml"
    path.write_text("""
        seed = "one seed for every route"
        timezone = "America/Los_Angeles"
        hints = "score"
        [late]
        percent_per_day = 10
        [homework.hw2]
        due = 2026-03-01 23:59:00
        points = { greedy_policy = 10 }
        extensions = { "grace@example.edu" = 5, grace = 5 }
    """)
    return path
