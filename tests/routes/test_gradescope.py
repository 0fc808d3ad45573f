import csv
import errno
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from autograder.cli import main
from autograder.common.results import Hold
from autograder.course.downloads.choosing import choose_in
from autograder.course.rules.file import parse_course
from autograder.course.rules.lateness import Lateness
from autograder.engine.hidden_tests import HiddenTests
from autograder.homework.lesson import solutions
from autograder.loading.load import load_homework
from autograder.routes.gradescope.lateness import lateness
from autograder.routes.gradescope.run import DEADLINE_SECONDS, NO_SCORE
from autograder.routes.gradescope.scoresheet import HELD, STILL_LATE, Scoresheet
from autograder.routes.staff.settings import Settings
from autograder.routes.staff.wording import written_text
from bellmark.judging.public import Verdict

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def root(tools, built, tmp_path):
    return tools.unpack(built("hw2", "gradescope"), tmp_path / "root")


@pytest.fixture
def one_answer(hw2):
    return {"greedy_policy": solutions(hw2)["greedy_policy"]}


def visible(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return results | {"tests": tests}


def test_the_zip_has_both_scripts_at_its_root_and_no_torch(built):
    with zipfile.ZipFile(built("hw2", "gradescope") / "autograder.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
        _, *requirements = archive.read("requirements.txt").decode().splitlines()
    assert all("==" in line and "torch" not in line for line in requirements)


def test_nothing_visible_tells_how_the_hidden_tests_went(tools, root, blank, hw2, tmp_path):
    right = {"glie_schedules": solutions(hw2)["glie_schedules"], "cliff_routes": "<b>Mine</b>"}
    wrong = right | {"glie_schedules": "def glie_schedules(): return {'a'}"}
    first, second = (
        tools.gradescope(root, tools.fill(blank, tmp_path / "work.ipynb", answers))
        for answers in (right, wrong)
    )
    assert (tools.scores(first)["glie_schedules"], tools.scores(second)["glie_schedules"]) == (2, 0)
    assert visible(first) == visible(second)
    assert {t["visibility"] for t in first["tests"] if "score" in t} == {"after_published"}
    # A test that is hidden for good would keep the total from students.
    assert {t["visibility"] for t in first["tests"]} == {"visible", "after_published"}
    assert [t["output"] for t in first["tests"] if "by hand" in t["name"]] == [
        "<b>Mine</b>",
        "No answer.",
    ]
    assert first["test_output_format"] == first["output_format"] == "text"


def test_running_out_of_time_leaves_no_score(tools, root, blank, one_answer):
    hang = {"glie_schedules": "def glie_schedules():\n    sum(range(10**13))"}
    tools.fill(blank, root / "submission" / "work.ipynb", one_answer | hang)
    script = (
        "import pathlib, sys; from autograder.routes.gradescope import run\n"
        "run.DEADLINE_SECONDS = 3; sys.exit(run.main(pathlib.Path.cwd(), False))"
    )
    (root / "results").mkdir()
    done = tools.run(sys.executable, "-c", script, cwd=root, status=1, timeout=30)
    assert f"stopped after 3 seconds. {NO_SCORE}" in done.stderr
    assert not list((root / "results").iterdir())
    assert DEADLINE_SECONDS <= 600 - 20


@pytest.mark.parametrize(
    "damaged",
    [
        "source/public-cases.json",
        "source/bellmark-settings.json",
        "source/kit/autograder/engine/grader.py",
        "submission_metadata.json",
    ],
)
def test_a_fault_of_the_grader_leaves_no_score(damaged, tools, root, blank):
    tools.fill(blank, root / "submission" / "work.ipynb", {})
    (root / "results").mkdir()
    (root / "results" / "results.json").write_text('{"score": 0}')
    (root / damaged).write_text("damaged")
    done = tools.run(root / "run_autograder", env={"AUTOGRADER_ROOT": str(root)}, status=1)
    assert "Traceback" in done.stderr
    assert not list((root / "results").iterdir())


@pytest.mark.parametrize(
    ("files", "said", "points", "held"),
    [
        ({}, ["Nothing was graded", "Save your hw2_control.ipynb"], 0, False),
        (
            {"a/Copy (1).ipynb": "done", "__MACOSX/._x.ipynb": "cut"},
            ["Graded a/Copy (1)"],
            4,
            False,
        ),
        (
            {"hw2_control.ipynb": "blank", "mine.ipynb": "done"},
            ["Graded mine.ipynb.", "Not graded: hw2_control.ipynb", "upload only it"],
            4,
            False,
        ),
        ({"work.ipynb": "importer", "mine.py": "script"}, ["Graded work.ipynb."], 4, False),
        ({"b.ipynb": "done", "a.py": "wrong"}, ["a.py was not graded, and has its own"], 4, False),
        ({"work.zip": "zip"}, ["Graded work.zip/folder/work.ipynb."], 4, False),
        ({"hw1.py": "other"}, ["Graded hw1.py", "Is it your finished hw2_control"], 0, None),
        ({"work.ipynb": "cut"}, ["work.ipynb: ", "cut short", "Save your"], 0, True),
        ({"work.pdf": "pdf"}, ["Nothing was graded. work.pdf", "Save your"], 0, True),
        ({"work.ipynb": "link"}, ["Nothing was graded"], 0, None),
    ],
)
def test_an_upload_is_graded_or_explained(
    files, said, points, held, tools, root, blank, one_answer, tmp_path
):
    done = tools.fill(blank, tmp_path / "done.ipynb", one_answer)
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.write(done, "folder/work.ipynb")
    imports = "from __future__ import annotations\nimport numpy as np"
    importer = {"greedy_policy": "from mine import greedy_policy"}
    contents = {
        "done": done.read_bytes(),
        "blank": blank.read_bytes(),
        "cut": done.read_bytes()[:500],
        "zip": (tmp_path / "made.zip").read_bytes(),
        "importer": tools.fill(blank, tmp_path / "importer.ipynb", importer).read_bytes(),
        "script": f"{imports}\n{one_answer['greedy_policy']}".encode(),
        "wrong": b"def greedy_policy(Q): return 0",
        "other": b"def td0_update(): return 0",
        "pdf": b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n",
    }
    (tmp_path / "upload").mkdir()
    for name, kind in files.items():
        path = tmp_path / "upload" / name
        path.parent.mkdir(exist_ok=True)
        path.symlink_to(done) if kind == "link" else path.write_bytes(contents[kind])

    results = tools.gradescope(root, tmp_path / "upload")
    assert [words for words in said if words not in results["output"]] == []
    assert sum(tools.scores(results).values()) == points
    assert held in (None, results["tests"][0]["name"] == HELD)


def test_students_see_cautions_first_and_only_staff_see_holds(hw2, tmp_path):
    (tmp_path / "work.py").write_text("def greedy_policy(Q): return 0")
    choice = choose_in(tmp_path, list(hw2.by_id))
    verdicts = [Verdict("greedy_policy", "failed", caution="It uses np.mat.")]
    plain, held = (HiddenTests(hw2, "seed").unreadable("", empty=True) for _ in range(2))
    held.holds, held.flags = [Hold("a secret cause", ("greedy_policy",))], ["a secret flag"]
    first, second = (
        Scoresheet(Settings(hw2.folder, "seed"), Lateness(), choice, result, verdicts)
        for result in (plain, held)
    )
    results = second.results()
    assert results["output"].splitlines()[1] == "- greedy_policy: It uses np.mat."
    assert visible(first.results()) == visible(results)
    assert results["tests"][0]["name"] == HELD and "greedy_policy" in results["tests"][0]["output"]
    assert "secret" not in json.dumps(results) and results["stdout_visibility"] == "hidden"
    assert "a secret cause" in second.for_staff() and "a secret flag" in second.for_staff()


def test_a_cause_on_the_graders_side_is_told_at_once_and_held(tools, root, blank, hw2, tmp_path):
    answer = solutions(hw2)["greedy_policy"] + "\n"
    answer = re.sub(r"(?m)^    return", "    import a_library_of_mine\n    return", answer)
    upload = tools.fill(blank, tmp_path / "work.ipynb", {"greedy_policy": answer})
    results = tools.gradescope(root, upload)
    assert results["output"].splitlines()[1].startswith("- greedy_policy: ")
    assert results["tests"][0]["name"] == HELD


def test_a_written_answer_is_shown_without_its_pictures():
    picture = f"![plot](data:image/png;base64,{'A' * 10**6})"
    assert written_text(f"See {picture} here.") == "See [A picture: see the notebook.] here."
    assert written_text("word " * 10**5).endswith("[The answer goes on: see the notebook.]")


def as_staff_are_told(task, marks):
    """Return the written points that a person enters after reading the task."""
    if found := re.search(r"Take ([\d.]+)% off each", task):
        return sum(marks) * (1 - float(found[1]) / 100)
    if found := re.search(r"Take ([\d.]+) points in all", task):
        return max(0, sum(marks) - float(found[1]))
    return 0 if "Give each written answer 0" in task else sum(marks)


@pytest.mark.parametrize(
    ("late", "has_task"),
    [
        ("percent_per_day = 10", True),
        ("percent_per_day = 10\nmax_days = 1", True),
        ('percent_per_day = 1\npercent_of = "maximum"', False),
        ('percent_per_day = 3\npercent_of = "maximum"', True),
    ],
)
def test_a_late_total_is_the_one_that_grading_the_export_gives(
    late, has_task, tools, blank, hw2, one_answer, tmp_path
):
    course = tmp_path / "course.toml"
    course.write_text(f'seed = "s"\n[late]\n{late}\n[homework.hw2]\ndue = 2026-03-01T23:59:00Z')
    written = {question.id: "My answer." for question in hw2.written}
    export = tmp_path / "export"
    upload = tools.fill(blank, export / "submission_1" / "work.ipynb", one_answer | written)
    build = tools.build("hw2", "gradescope", tmp_path / "build", "--course", course)
    metadata = {"created_at": "2026-03-03T08:00:00.000000-08:00", "users": [{"sid": "7"}]}
    results = tools.gradescope(tools.unpack(build, tmp_path / "root"), upload, metadata)
    task = "".join(test["output"] for test in results["tests"] if test["name"] == STILL_LATE)
    total = sum(tools.scores(results).values()) + as_staff_are_told(task, [3] * len(written))

    (export / "submission_metadata.yml").write_text(
        "submission_1:\n  :submitters:\n  - :name: Ada\n    :sid: '7'\n"
        "  :created_at: 2026-03-03 16:00:00.000000000 Z\n"
    )
    marks = tmp_path / "marks.csv"
    marks.write_text("id,question,points\n" + "".join(f"7,{id},3\n" for id in written))
    options = ["--course", course, "--marks", marks, "-o", tmp_path / "graded"]
    assert main(["grade", "hw2", *map(str, [export, *options])]) == 0
    with open(tmp_path / "graded" / "grades.csv", encoding="utf-8-sig") as sheet:
        (row,) = csv.DictReader(sheet)
    assert (bool(task), float(row["total"])) == (has_task, pytest.approx(total))


def test_the_course_file_sets_points_hints_and_lateness(tools, course_file, blank, hw2, tmp_path):
    build = tools.build("hw2", "gradescope", tmp_path / "build", "--course", course_file)
    question = hw2.by_id["sarsa_update"]
    mistake = question.mistakes[0]
    answers = {"greedy_policy": solutions(hw2)["greedy_policy"]}
    upload = tools.fill(
        blank, tmp_path / "work.ipynb", answers | {question.id: mistake.source(question.definition)}
    )
    metadata = {"created_at": "2026-03-03T08:00:00.123456-08:00", "users": [{"email": "a@b.edu"}]}
    results = tools.gradescope(tools.unpack(build, tmp_path / "root"), upload, metadata)

    scores = tools.scores(results)
    assert scores["greedy_policy"] == 10
    assert scores.pop("Late penalty") == pytest.approx(-0.2 * sum(scores.values()))
    assert "2 days late" in results["output"]
    assert results["extra_data"] == {"bellmark_due": "2026-03-01T23:59:00-08:00"}
    assert not any(mistake.hint in test["output"] for test in results["tests"])


@pytest.mark.parametrize(
    ("due", "user", "days"),
    [
        ("due = 2026-03-01T23:59:00Z", {}, 3),
        ("due = 2026-03-01T23:59:00Z", {"assignment": {"due_date": "2026-03-03T00:00:00Z"}}, 3),
        ("due = 2026-03-01T23:59:00Z", {"assignment": {"due_date": "2026-03-05T00:00:00Z"}}, 0),
        ("due = 2026-03-01T23:59:00Z", {"sid": "007", "assignment": None}, 1),
        ("", {}, 2),
    ],
)
def test_lateness_follows_the_students_own_deadline(due, user, days):
    course = parse_course(f'[homework.hw2]\n{due}\nextensions = {{"007" = 2}}')
    metadata = {
        "created_at": "2026-03-04T12:00:00Z",
        "assignment": {"due_date": "2026-03-03T00:00:00Z"},
        "users": [user],
    }
    assert lateness(metadata, course.policy("hw2", {}, {})).days == days


def without_landlock():
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()


@pytest.fixture
def open_folder():
    """A folder that any user may enter, as / is. pytest's own are private."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.mark.parametrize("kernel", [None, without_landlock], ids=["Landlock", "no Landlock"])
def test_student_code_cannot_read_the_secrets(kernel, tools, built, blank, one_answer, open_folder):
    root = tools.unpack(built("hw2", "gradescope"), open_folder)
    if kernel:
        system = Path(f"/usr/bin/python3.{sys.version_info.minor}")
        libraries = Path(sysconfig.get_path("purelib"))
        is_open = all(folder.stat().st_mode & 1 for folder in libraries.parents)
        if os.geteuid() or not system.exists() or not is_open:
            pytest.skip("needs root, and a Python with libraries that every user can read")
        tools.run(system, "-m", "venv", "--without-pip", root / "venv")
        (next(root.glob("venv/lib/*/site-packages")) / "shared.pth").write_text(str(libraries))
    names = [
        "source/bellmark-settings.json",
        "source/kit/reference_impl/control.py",
        "results",
        "submission_metadata.json",
        "library/bellmark/types.py",
    ]
    curious = f"""def glie_epsilon(k, scale):
        import os
        opened = []
        for name in {names}:
            try:
                os.open("{root}/" + name, os.O_RDONLY)
                opened.append(name)
            except PermissionError:
                pass
        raise ValueError(f"as {{'root' if os.getuid() == 0 else 'a user'}} it opened {{opened}}")"""
    upload = tools.fill(blank, open_folder / "work.ipynb", one_answer | {"glie_epsilon": curious})
    results = tools.gradescope(root, upload, preexec_fn=kernel)

    told = next(test["output"] for test in results["tests"] if "glie_epsilon" in test["name"])
    assert f"{'a user ' * bool(kernel)}it opened ['library/bellmark/types.py']" in told
    assert tools.scores(results)["greedy_policy"] == 4


@pytest.fixture
def python_310(open_folder):
    """The system's Python on Gradescope's default image."""
    if found := os.environ.get("PYTHON_310"):
        return Path(found)
    if not shutil.which("micromamba"):
        pytest.skip("set PYTHON_310 to a Python 3.10, or install micromamba")
    prefix = open_folder / "system"
    command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "python=3.10"]
    subprocess.run(command, check=True)
    return prefix / "bin" / "python3"


def peak_megabytes(process):
    """Add up the process and its descendants, counting each shared page once."""
    peak = 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
            process.wait(0.02)
        except psutil.Error:
            continue
    return peak / 1e6


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["hw2", "hw4"])
def test_rehearsal_from_unzip_to_results(name, python_310, tools, built, open_folder):
    """Without PyTorch's own index, a CPU build may be at hand only for this Python."""
    own = f"3.{sys.version_info.minor}"
    version = own if name == "hw4" and not os.environ.get("TORCH_INDEX_URL") else "3.13"
    homework, root = load_homework(name), open_folder
    tools.run("unzip", "-q", built(name, "gradescope") / "autograder.zip", "-d", root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    environment = {key: value for key, value in os.environ.items() if "PYTHON" not in key}
    environment |= {"AUTOGRADER_ROOT": str(root), "PATH": f"{python_310.parent}:/usr/bin:/bin"}
    environment |= {"GRADER_PYTHON": version} if version != "3.13" else {}
    environment.setdefault("TORCH_INDEX_URL", "")
    hide = ["unshare", "--mount", "sh", "-c", f'mount -t tmpfs none {CHECKOUT} && exec "$@"', "-"]
    hide *= subprocess.run([*hide, "true"], capture_output=True).returncode == 0
    subprocess.run([*hide, root / "source" / "setup.sh"], cwd=root, env=environment, check=True)
    asked = tools.run(root / "venv/bin/python", "-I", "-c", "import autograder", status=1)
    assert "No module named 'autograder'" in asked.stderr
    asked = tools.run(root / "venv/bin/python", "-c", "import libcst, sys; print(sys.version)")
    assert asked.stdout.startswith(version)

    blank = built(name, "students") / f"{homework.name}.ipynb"
    # A magic makes the engine import IPython too.
    answers = solutions(homework)
    if version == "3.13":  # syntax that the system's Python cannot read
        answers = {id: code.replace(f"def {id}(", f"def {id}[T](") for id, code in answers.items()}
    tools.fill(blank, root / "submission" / "work.ipynb", answers, ["%pip list"])
    for kernel in [None, without_landlock][: 1 + (os.geteuid() == 0)]:
        process = psutil.Popen([*hide, root / "run_autograder"], env=environment, preexec_fn=kernel)
        peak = peak_megabytes(process)
        print(f"{name} on {version}, checkout hidden: {bool(hide)}, at most {peak:.0f} MB")
        results = json.loads((root / "results" / "results.json").read_bytes())
        (root / "results" / "results.json").unlink()
        assert tools.scores(results) == {q.id: q.points for q in homework.questions}
        assert {test["status"] for test in visible(results)["tests"]} == {"passed"}
        assert 0 < peak < 700
