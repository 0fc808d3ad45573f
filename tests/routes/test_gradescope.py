import errno
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from autograder.course.file import parse_course
from autograder.grading import Exam
from autograder.handout.cells import solutions
from autograder.homeworks import load_homework
from autograder.routes.gradescope.scoresheet import FAULT, UNFINISHED, lateness
from autograder.routes.gradescope.uploads import choose_upload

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
    assert [t["output"] for t in first["tests"] if t["visibility"] == "hidden"] == [
        "<b>Mine</b>",
        "No answer.",
    ]
    assert first["test_output_format"] == first["output_format"] == "text"


def test_results_are_written_while_a_later_answer_hangs(tools, root, blank, one_answer, tmp_path):
    hang = {"glie_schedules": "def glie_schedules():\n    sum(range(10**13))"}
    tools.fill(blank, root / "submission" / "work.ipynb", one_answer | hang)
    # With no public case to hang on, the run gets to the hidden ones at once.
    cases = json.loads((root / "source" / "public-cases.json").read_bytes())
    cases["questions"]["glie_schedules"]["cases"] = []
    (root / "source" / "public-cases.json").write_text(json.dumps(cases))

    path, results = root / "results" / "results.json", {"tests": []}
    environment = {
        "AUTOGRADER_ROOT": str(root),
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
    }
    with psutil.Popen([root / "run_autograder"], env=environment) as process:
        while "greedy_policy" not in tools.scores(results):
            with pytest.raises(psutil.TimeoutExpired):
                process.wait(0.1)
            results = json.loads(path.read_bytes()) if path.exists() else results
        process.kill()
    assert tools.scores(results)["greedy_policy"] == 4
    assert "glie_schedules" not in tools.scores(results)
    assert UNFINISHED in results["output"]


def test_a_fault_of_the_grader_is_no_score(tools, root, blank):
    (root / "source" / "public-cases.json").write_text("damaged")
    results = tools.gradescope(root, blank, status=1)
    assert (results["output"], tools.scores(results)) == (FAULT, {})


def test_an_empty_upload_gets_a_zero_and_advice(tools, root, tmp_path):
    (tmp_path / "nothing").mkdir()
    results = tools.gradescope(root, tmp_path / "nothing")
    assert set(tools.scores(results).values()) == {0}
    assert "No notebook" in results["output"] and "hw2_control.ipynb" in results["output"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a/b/Copy of hw2 (1).ipynb": "done", "__MACOSX/._x.ipynb": "cut"}, "Graded a/b/Copy of"),
        ({"hw2_control.ipynb": "blank", "mine.ipynb": "done"}, "Not graded: hw2_control.ipynb"),
        ({"hw2_control.ipynb": "done", ".ipynb_checkpoints/x.ipynb": "blank"}, "Graded hw2_c"),
        ({"work.zip": "zip"}, "Graded work.zip/folder/work.ipynb."),
        ({"work.py": "script", "bellmark/plots.py": "other"}, "Graded work.py."),
        ({"work.ipynb.json": "done"}, "Graded work.ipynb.json."),
        ({"work.ipynb": "done", "new.ipynb": "cut"}, "new.ipynb could not be read"),
        ({"hw1.py": "other"}, "hw1.py has none of the functions of hw2_control"),
        ({"work.ipynb": "cut"}, "damaged or cut short"),
        ({"work.zip": "cut"}, "work.zip could not be read"),
        ({"work.pdf": "other"}, "No notebook"),
        ({"work.ipynb": "link"}, "No notebook"),
    ],
)
def test_an_upload_is_graded_or_explained(files, message, tools, blank, hw2, one_answer, tmp_path):
    done = tools.fill(blank, tmp_path / "done.ipynb", one_answer)
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.write(done, "folder/work.ipynb")
    contents = {
        "done": done.read_bytes(),
        "blank": blank.read_bytes(),
        "cut": done.read_bytes()[:500],
        "zip": (tmp_path / "made.zip").read_bytes(),
        "script": one_answer["greedy_policy"].encode(),
        "other": b"def td0_update(): return 0",
    }
    for name, kind in files.items():
        path = tmp_path / "upload" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(done) if kind == "link" else path.write_bytes(contents[kind])

    cells, said = choose_upload(tmp_path / "upload", Exam(hw2, "seed"))
    assert message in said
    has_work = bool({"done", "zip", "script"} & set(files.values()))
    assert any(one_answer["greedy_policy"] in cell.source for cell in cells or []) == has_work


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
    if found := os.environ.get("PYTHON_310"):
        return Path(found)
    if not shutil.which("micromamba"):
        pytest.skip("set PYTHON_310 to a Python 3.10, or install micromamba")
    prefix = open_folder / "python"  # without Landlock, another user must read it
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
@pytest.mark.parametrize(("name", "on_310"), [("hw2", True), ("hw4", False)])
def test_rehearsal_from_unzip_to_results(name, on_310, request, tools, built, open_folder):
    """Without PyTorch's own index, 3.10 would get the CUDA build. So hw4 takes this Python."""
    python = request.getfixturevalue("python_310") if on_310 else Path(sys._base_executable)
    homework, root = load_homework(name), open_folder
    tools.run("unzip", "-q", built(name, "gradescope") / "autograder.zip", "-d", root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    environment = {key: value for key, value in os.environ.items() if "PYTHON" not in key}
    environment |= {"AUTOGRADER_ROOT": str(root), "PATH": f"{python.parent}:/usr/bin:/bin"}
    environment.setdefault("TORCH_INDEX_URL", "")
    hide = ["unshare", "--mount", "sh", "-c", f'mount -t tmpfs none {CHECKOUT} && exec "$@"', "-"]
    hide *= subprocess.run([*hide, "true"], capture_output=True).returncode == 0
    subprocess.run([*hide, root / "source" / "setup.sh"], cwd=root, env=environment, check=True)
    asked = tools.run(root / "venv/bin/python", "-I", "-c", "import autograder", status=1)
    assert "No module named 'autograder'" in asked.stderr

    blank = built(name, "students") / f"{homework.name}.ipynb"
    # A magic makes the engine import IPython too.
    tools.fill(blank, root / "submission" / "work.ipynb", solutions(homework), ["%pip list"])
    for kernel in [None, without_landlock][: 1 + (on_310 and os.geteuid() == 0)]:
        process = psutil.Popen([*hide, root / "run_autograder"], env=environment, preexec_fn=kernel)
        peak = peak_megabytes(process)
        print(f"{name} on {python}, checkout hidden: {bool(hide)}, at most {peak:.0f} MB")
        results = json.loads((root / "results" / "results.json").read_bytes())
        (root / "results" / "results.json").unlink()
        assert tools.scores(results) == {q.id: q.points for q in homework.questions}
        assert {test["status"] for test in visible(results)["tests"]} == {"passed"}
        assert 0 < peak < 700
