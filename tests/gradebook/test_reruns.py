"""Reruns, interruptions and faults."""

import os
import signal
import stat
import subprocess
import sys
import time

import pytest

from autograder.common import files
from autograder.common.errors import GraderFault
from autograder.engine.hidden_tests import HiddenTests
from autograder.gradebook import saved_options
from autograder.gradebook.store import folder as output
from autograder.gradebook.store.cache_key import cache_key_of
from autograder.homework.finding import find_homework


def command(desk, *given, **options):
    return [sys.executable, "-m", "autograder", *desk.arguments(*given, **options)]


def stored(desk):
    return list((desk.out / ".bellmark/results").glob("*.json"))


def test_only_what_changed_runs_again(desk, capsys):
    folder = desk.folder({"ada.ipynb": desk.FIVE, "gus.ipynb": desk.THREE, "cut.ipynb": "{"})
    first = desk.grade(folder)
    assert (desk.grade(folder), desk.starts) == (first, 1)
    assert stat.S_IMODE(desk.out.stat().st_mode) == 0o700
    desk.folder({"ada.ipynb": desk.EIGHT})
    desk.grade(folder)
    assert "1 graded, 2 unchanged" in capsys.readouterr().err
    [change] = desk.table("changes.csv")
    assert [change[key] for key in ("id", "old_score", "score", "why", "questions")] == [
        *("ada", "5", "8", "The submission changed.", "negate 0 → 3")
    ]
    desk.grade(folder, seed="another seed")
    assert "3 graded" in capsys.readouterr().err
    assert desk.text("seed") == "another seed\n"


def test_identical_files_are_graded_once(desk, monkeypatch):
    calls, grade = [], HiddenTests.grade
    monkeypatch.setattr(HiddenTests, "grade", lambda *given: calls.append(1) or grade(*given))
    folder = desk.folder({"ada.ipynb": desk.FIVE, "bo.ipynb": desk.EIGHT, "gus.ipynb": desk.FIVE})
    assert (desk.scores(folder), len(calls)) == ({"ada": "5", "bo": "8", "gus": "5"}, 2)


def test_a_file_that_changes_during_a_run_is_not_stored_as_the_old_one(desk, monkeypatch, capsys):
    folder = desk.folder({"ada.ipynb": desk.FIVE})
    with monkeypatch.context() as patch:
        patch.setattr(saved_options, "remember", lambda *_: desk.folder({"ada.ipynb": desk.EIGHT}))
        assert desk.run(folder) == 2
    assert "The file of ada changed during grading" in capsys.readouterr().err
    assert (stored(desk), desk.scores(folder)) == ([], {"ada": "8"})


@pytest.mark.parametrize("spoil", [lambda text: text[:9], lambda text: text.replace('"1.', '"0.')])
def test_a_damaged_or_old_record_is_graded_again(desk, spoil):
    folder = desk.folder({"ada.ipynb": desk.FIVE})
    desk.grade(folder)
    [record] = stored(desk)
    record.write_text(spoil(record.read_text()))
    assert (desk.scores(folder), desk.starts) == ({"ada": "5"}, 2)


def test_a_changed_homework_is_named_as_the_cause(cold_desk):
    folder = cold_desk.folder({"ada.ipynb": cold_desk.notebook(negate="3 * x")})
    subprocess.run(command(cold_desk, folder), check=True)
    source = cold_desk.homework / "homework.py"
    source.write_text(source.read_text().replace("return 0 - x", "return 3 * x"))
    subprocess.run(command(cold_desk, folder), check=True)
    [change] = cold_desk.table("changes.csv")
    assert change["score"] == "8" and change["why"].startswith("The questions")


def test_the_reference_that_a_homework_imports_is_part_of_its_cache_key(sums):
    assert cache_key_of(find_homework("hw2"), "s").changed_since(cache_key_of(sums, "s")) == [
        *("questions", "reference")
    ]


def test_a_fault_is_no_zero_and_is_not_kept(desk, monkeypatch):
    def fail(*arguments):
        raise GraderFault("No fork.")

    folder = desk.folder({"ada.ipynb": desk.FIVE})
    with monkeypatch.context() as patch:
        patch.setattr(HiddenTests, "grade", fail)
        assert desk.run(folder) == 1
    [row] = desk.table("grades.csv")
    assert (row["status"], row["score"], row["total"], stored(desk)) == ("fault", "", "", [])
    assert desk.scores(folder) == {"ada": "5"}


@pytest.mark.parametrize("room", range(1, 21, 3))
def test_a_full_disk_loses_nothing(desk, monkeypatch, capsys, room):
    folder = desk.folder({f"s{n}.ipynb": desk.notebook(why=n) for n in range(3)})
    desk.write("out/marks.csv", "id,question,points\ns0,why,2\n")
    writes = iter([True] * room)
    with monkeypatch.context() as patch:
        patch.setattr(
            files,
            "open",
            lambda path, mode, opener: open(path if next(writes, 0) else "/dev/full", mode),  # noqa: SIM115
            raising=False,
        )
        assert desk.run(folder) == 2
    assert "The disk is full" in capsys.readouterr().err
    finished = len(stored(desk))
    assert [row["total"] for row in desk.grade(folder).values()] == ["10", "", ""]
    assert f"{finished} unchanged" in capsys.readouterr().err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(cold_desk, stop):
    desk, slow = cold_desk, "__import__('time').sleep(0.1) or 2 * x"
    folder = desk.folder({f"s{n:02}.ipynb": desk.notebook(slow, why=n) for n in range(16)})
    first = subprocess.Popen(command(desk, folder, jobs=2), start_new_session=True)
    while len(stored(desk)) < 2:
        assert first.poll() is None
        time.sleep(0.01)
    (os.killpg if stop == signal.SIGINT else os.kill)(first.pid, stop)
    assert first.wait() in (130, -signal.SIGKILL)
    finished = len(stored(desk))
    again = subprocess.run(
        command(desk, folder, jobs=2), capture_output=True, text=True, check=True
    )
    assert f"{16 - finished} graded, {finished} unchanged" in again.stderr
    assert [row["score"] for row in desk.table("grades.csv")] == ["8"] * 16


def test_a_folder_serves_one_run_and_one_homework(desk, monkeypatch, capsys):
    monkeypatch.setattr(output, "LOCK_SECONDS", 0)
    folder = desk.folder({"ada.ipynb": desk.FIVE})
    with output.OutputFolder.opened(desk.out, "hw1_other"):
        assert desk.run(folder) == 2
        assert "Another run" in capsys.readouterr().err
    assert desk.run(folder) == 2
    assert "holds the grades of hw1_other" in capsys.readouterr().err


def test_student_code_cannot_read_what_the_ta_passes(cold_desk):
    desk = cold_desk
    roster = desk.write("roster.csv", "id\nada\n")
    targets = [roster, desk.out / "seed", desk.root / "in/0.ipynb"]
    contents = {
        f"{n}.ipynb": desk.notebook(f"open({str(path)!r}).read() and 2 * x")
        for n, path in enumerate(targets)
    }
    assert desk.scores(desk.folder(contents), roster=roster) == {
        **dict.fromkeys("012", "3"),
        "ada": "",
    }


def test_a_rerun_and_help_import_no_engine(cold_desk):
    arguments = command(cold_desk, cold_desk.folder({"ada.ipynb": cold_desk.FIVE}))
    subprocess.run(arguments, check=True)
    traced = [sys.executable, "-X", "importtime", *arguments[1:]]
    imports = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    assert "autograder.engine.grader" not in imports and " torch" not in imports
    imports = subprocess.run([*traced[:5], "--help"], capture_output=True, text=True).stderr
    assert "argparse" in imports and "numpy" not in imports


def test_a_given_file_is_never_overwritten(desk, capsys):
    roster = desk.write("out/grades.csv", "id\nada\n")
    assert desk.run(desk.folder({"ada.ipynb": desk.FIVE}), roster=roster) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert roster.read_text() == "id\nada\n"


def test_a_first_run_leaves_the_folders_own_files_alone(desk, capsys):
    own = desk.write("out/upload.csv", "mine")
    assert desk.run(desk.folder({"ada.ipynb": desk.FIVE})) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert own.read_text() == "mine"


def test_no_seed_is_lost(desk, capsys):
    folder = desk.folder({"ada.ipynb": desk.FIVE})
    desk.grade(folder, seed="first")
    assert desk.run(folder, seed="second", marks="nope.csv") == 2
    assert "nope.csv: No such file" in capsys.readouterr().err
    assert desk.text("seed") == "first\n"
    desk.grade(folder, seed="second")
    assert desk.text(".bellmark/earlier-seeds") == "first\n"


def test_an_edited_data_file_of_the_homework_regrades(cold_desk):
    desk = cold_desk
    source = desk.homework / "homework.py"
    read = 'float((Path(__file__).parent / "data/x.txt").read_text())'
    cases = f'{{"x": {read}}}\n    yield {{"x": float(rng.uniform(3, 9))}}'
    source.write_text(source.read_text().replace('{"x": float(rng.uniform(3, 9))}', cases))
    desk.out = desk.homework / "graded"
    folder = desk.folder({"ada.ipynb": desk.notebook(negate="-abs(x)")}, "hw7_sums/in")

    def run(x):
        desk.write("hw7_sums/data/x.txt", x)
        said = subprocess.run(command(desk, folder), capture_output=True, text=True, check=True)
        return desk.table("grades.csv")[0]["score"], "1 unchanged" in said.stderr

    assert run("4") == ("8", False)
    desk.folder({"gus.ipynb": desk.FIVE}, "hw7_sums/in")
    assert run("4") == ("8", True)
    assert run("-4") == ("5", False)


def test_a_module_beside_the_notebook_is_part_of_what_is_graded(desk):
    notebook = desk.notebook(negate="minus(x)", extra="from mine import minus")
    for body, score in (("-x", "8"), ("x", "5")):
        module = f"def minus(x):\n    return {body}\n"
        folder = desk.folder({"ada/hw7.ipynb": notebook, "ada/mine.py": module})
        assert desk.scores(folder) == {"ada": score}
        assert module.strip() in desk.text("students/ada/code.html")
