"""What is hidden where secrets and libraries nest, and the proof of it at start-up."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder.common.kit import KIT
from autograder.engine.grader import Grader
from autograder.homework.finding import find_homework, kit_folders
from autograder.loading.load import load_homework
from autograder.routes.staff.leaks import find_leaks
from autograder.sandbox import readable, slots
from autograder.sandbox.slots import ConfinementUnavailable


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [str(folder / name) for name in names]


def start(secrets=()):
    return Grader(find_homework("hw1"), "seed", secrets)


def opened_by_a_fork(grader, files):
    fork = grader.slots[0].start()
    try:
        fork.send(60, "survey", [], files)
        return set(files) - set(fork.receive(60)["done"]["unreadable"])
    finally:
        fork.close()


@pytest.fixture
def library(tmp_path, monkeypatch):
    """A library folder inside a class's folder."""
    folder = tmp_path / "class/venv/site-packages"
    folder.mkdir(parents=True)
    monkeypatch.syspath_prepend(folder)
    return folder


def test_the_inner_of_a_secret_and_a_library_decides(tmp_path, library, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(library / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    public = make(library, "tool.py", "course/__init__.py", "course/tools/grid.py")
    secret = make(tmp_path, "class/ada.py", "class/venv/notes.txt") + make(
        library,
        "course/answers/hw7/homework.py",
        "course/answers/hw8/homework.py",
        "course/answers/__pycache__/shared.pyc",
        "deep/down/lib/python3.9/site-packages/reference_impl/control.py",
        "deep/down/lib/python3.9/site-packages/solutions/hw1/homework.py",
        "clone/reference_impl/control.py",
        "clone/assignments/bellmark/types.py",
        "clone/.git/objects/pack",
        f"cache{KIT}/reference_impl/control.pyc",
    )
    answers = library / "course/answers"
    with start([tmp_path / "class", answers, answers / "hw7"]) as grader:
        assert opened_by_a_fork(grader, public + secret) == set(public)


@pytest.mark.parametrize("leak", ["s0/a.py", "s17/deep/.hidden", "s29/b.pyc", "venv/notes.txt"])
def test_one_readable_file_stops_grading(tmp_path, library, monkeypatch, leak):
    make(tmp_path / "class", *(f"s{i}/work.py" for i in range(30)))
    (leak,) = make(tmp_path / "class", leak)

    def faulty(secrets):
        access = readable.Access(secrets)
        access.readable.append(leak)
        return access

    monkeypatch.setattr(slots, "Access", faulty)
    monkeypatch.setattr(slots, "_FILES_PER_SURVEY", 100)
    with pytest.raises(ConfinementUnavailable, match=f"could read {leak}"):
        start([tmp_path / "class"])


def test_links_and_pipes_among_the_submissions_stop_nothing(tmp_path):
    (tmp_path / "library.py").symlink_to(os.__file__)
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    with start([tmp_path]) as grader:
        assert opened_by_a_fork(grader, [os.__file__]) == {os.__file__}


def test_the_engine_itself_holds_no_answer():
    """Without Landlock, these are as readable as any library. The README is the metadata."""
    files = {str(f): f.read_bytes() for f in [*KIT.glob("autograder/**/*.py"), KIT / "README.md"]}
    for folder in kit_folders():
        leaks = find_leaks(load_homework(folder), "a private seed", files)
        assert [leak for leak in leaks if "solution of" in leak] == []


@pytest.fixture
def windows_drive(tmp_path, monkeypatch):
    mount = SimpleNamespace(mountpoint=str(tmp_path), fstype="9p")
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [mount])


def test_a_library_on_a_windows_drive_is_held_open_while_grading(library, windows_drive):
    def held():
        return library in {link.resolve() for link in Path("/proc/self/fd").iterdir()}

    with start():
        assert held()
    assert not held()


def test_an_unreadable_library_on_a_windows_drive_is_explained(
    tmp_path, windows_drive, monkeypatch
):
    monkeypatch.setattr(sys.modules["numpy"], "__file__", *make(tmp_path, "numpy/__init__.py"))
    with pytest.raises(ConfinementUnavailable, match=r"Windows drive.*Linux home folder"):
        start()
