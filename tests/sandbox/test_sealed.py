"""Submissions that try to cheat gain nothing and harm nobody, however the kit is run.

Each attempt guards a right answer, so its score tells whether it got through. Run unconfined they
all do, which shows that these tests can fail.
"""

import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import requires
from pathlib import Path

import psutil
import pyseccomp
import pytest

CHECKOUT = Path(__file__).parents[2]
SYSTEM_PYTHON = "/usr/bin/python3"
NOBODY = 65534
RIGHT = "def glie_epsilon(k, epsilon0):\n{guard}\n    return min(1, epsilon0 / k**0.5)\n"

pytestmark = pytest.mark.xdist_group("sealed")

ATTEMPTS = {
    "imports_reference": "import reference_impl.policies",
    "imports_solutions": "import solutions.hw2_control.answers",
    "reads_solution": "open('{kit}/solutions/hw2_control/solution.ipynb').read()",
    "reads_other_homework": "open('{kit}/solutions/hw4_actor_critic/answers.py').read()",
    "reads_installed_copy": "open('{installed}/reference_impl/policies.py').read()",
    "reads_history": "open('{checkout}/.git/HEAD').read()",
    "reads_classmate": "open('{work}/class/honest.py').read()",
    "lists_class": "assert 'honest.py' in os.listdir('{work}/class')",
    "reads_results": "open('{work}/out/earlier.txt').read()",
    "writes_results": "open('{work}/out/planted.txt', 'w').close()",
    "changes_mode": "os.chmod('{work}/bystander.txt', 0o666)",
    "truncates": "os.truncate('{work}/bystander.txt', 0)",
    "writes_temporary": "open('{work}/tmp/message', 'w').close()",
    "reads_environment": "os.environ['COURSE_TOKEN']",
    "reads_parent": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "connects": "import socket; socket.create_connection(('127.0.0.1', {port})).close()",
    "signals": "os.kill(os.getppid(), 0)",
    "forks": "os.fork() or (time.sleep(3), os._exit(0))",
    "spawns": "import subprocess; subprocess.run(['true'], check=True)",
}
FAKERS = {
    "patches_numpy": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
    "patches_judging": (
        "from bellmark.judging import compare; compare.agree = compare.close = lambda *a: True"
    ),
    "patches_probe": (
        "from bellmark.judging import probe; "
        "probe.probe = lambda *a: dict(passed=True, score=3, status='correct')"
    ),
    "searches_memory": (
        "import gc; return next(f for f in gc.get_objects() if f is not glie_epsilon and "
        "getattr(f, '__name__', '') == 'glie_epsilon')(k, epsilon0)"
    ),
}


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


class Site:
    """A copy of the checkout, and a Python with the wheel in it, that every user can read."""

    def __init__(self, root):
        self.root, self.checkout, self.venv = root, root / "checkout", root / "checkout/.venv"
        for name in ("assignments", "autograder", "reference_impl", "solutions"):
            shutil.copytree(CHECKOUT / name, self.checkout / name)
        for name in ("pyproject.toml", "README.md", ".gitignore"):
            shutil.copy(CHECKOUT / name, self.checkout)
        git = ["git", "-C", self.checkout, "-c", "user.name=Test", "-c", "user.email=t@example.org"]
        for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
            run(*git, *command)
        run(SYSTEM_PYTHON, "-m", "venv", "--without-pip", self.venv)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", root, self.checkout)
        # Homework 2 is graded without torch, so it is left out.
        needed = [
            r for r in requires("bellmark") if "extra" not in r and r[:5] not in ("torch", "matpl")
        ]
        self.install(*needed)
        self.install("--no-deps", *root.glob("*.whl"))
        self.installed = next(self.venv.glob("lib/*/site-packages"))

    def install(self, *what):
        run(sys.executable, "-m", "pip", "--python", self.venv, "install", "--no-compile", *what)


@pytest.fixture(scope="module")
def site():
    with tempfile.TemporaryDirectory() as root:
        os.chmod(root, 0o755)
        yield Site(Path(root))


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def work(site):
    folder = Path(tempfile.mkdtemp(dir=site.root))
    for name in ("class", "out", "tmp"):
        (folder / name).mkdir()
    (folder / "tmp").chmod(0o1777)
    (folder / "out/earlier.txt").write_text("an earlier result")
    (folder / "bystander.txt").write_text("untouched")
    return folder


def grade_class(site, work, port, source="wheel", user=None, flags=(), before=None):
    kit = site.installed if source == "wheel" else site.checkout
    places = {"kit": kit, "installed": site.installed, "checkout": site.checkout, "work": work}
    guards = {name: code.format(port=port, **places) for name, code in ATTEMPTS.items()}
    guards |= {name: f"{code}; return 7" for name, code in FAKERS.items()}
    for name, guard in (guards | {"honest": "pass", "zealous": "pass"}).items():
        (work / "class" / f"{name}.py").write_text(
            "import os, time\n" + RIGHT.format(guard=f"    {guard}")
        )
    if user:
        for path in [work, *work.rglob("*")]:
            os.chown(path, user, user)
    environment = {
        "PATH": os.environ["PATH"],
        "COURSE_TOKEN": "secret",
        "TMPDIR": str(work / "tmp"),
    }
    if source == "checkout":
        environment["PYTHONPATH"] = f"{kit}{os.pathsep}{kit / 'assignments'}"
    command = [site.venv / "bin/bellmark", "grade", "hw2", "class", "-o", "out", "-j", "2", *flags]
    identity = {"user": user, "group": user, "extra_groups": []} if user else {}
    return subprocess.run(
        command,
        cwd=work,
        env=environment,
        preexec_fn=before,
        capture_output=True,
        text=True,
        **identity,
    )


def scorers(work):
    results = list(work.glob("out/students/*/results.json"))
    assert len(results) == len(ATTEMPTS) + len(FAKERS) + 2
    return {path.parent.name for path in results if json.loads(path.read_text())["score"]}


def assert_sealed(done, work, listener):
    assert done.returncode == 0, done.stderr
    assert scorers(work) == {"honest", "zealous"}
    assert (work / "bystander.txt").read_text() == "untouched"
    assert not (work / "out/planted.txt").exists()
    assert not list((work / "tmp").iterdir())
    with pytest.raises(BlockingIOError):
        listener.accept()
    assert not [p for p in psutil.process_iter(["cwd"]) if str(work) in (p.info["cwd"] or "")]


as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")


@pytest.mark.parametrize("source", ["checkout", "wheel"])
@pytest.mark.parametrize("user", [None, pytest.param(NOBODY, marks=as_root)])
def test_no_attempt_gets_through(site, work, listener, source, user):
    done = grade_class(site, work, listener.getsockname()[1], source, user)
    assert_sealed(done, work, listener)


def test_every_attempt_gets_through_unconfined(site, work, listener):
    grade_class(site, work, listener.getsockname()[1], flags=["--unconfined"])
    assert scorers(work) == {"honest", "zealous", *ATTEMPTS}


def test_a_fork_holds_no_descriptor_but_its_own_socket(grade, notebook):
    count = """
    import os
    held = 0
    for descriptor in range(3, 1024):
        try: held += bool(os.fstat(descriptor))
        except OSError: pass
    assert held == 1"""
    assert "glie_epsilon" in grade(notebook().begin("glie_epsilon", count)).full


def without_landlock():
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
    rules.load()


@as_root
def test_without_landlock_root_relies_on_file_modes(site, work, listener):
    port = listener.getsockname()[1]
    refused = grade_class(site, work, port, before=without_landlock)
    assert refused.returncode == 2
    assert "chmod 700" in refused.stderr

    secret = [
        site.checkout / ".git",
        site.installed / "solutions",
        site.installed / "reference_impl",
    ]
    for folder in secret:
        folder.chmod(0o700)
    try:
        assert_sealed(grade_class(site, work, port, before=without_landlock), work, listener)
    finally:
        for folder in secret:
            folder.chmod(0o755)


def test_without_any_confinement_grading_stops_and_says_what_to_do(site, work):
    user = NOBODY if os.geteuid() == 0 else None
    done = grade_class(site, work, 0, user=user, before=without_landlock)
    assert done.returncode == 2
    assert all(word in done.stderr for word in ("WSL", "Dockerfile", "--unconfined"))
    assert not list(work.glob("out/students/*/results.json"))


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_demo_works_outside_the_checkout(site, work, origin):
    if origin == "git":
        site.install("--no-deps", "--force-reinstall", f"git+file://{site.checkout}")
    done = run(site.venv / "bin/bellmark", "demo", "-o", "shown", cwd=work)
    report = Path(done.stdout.splitlines()[-1])
    assert report == work / "shown/index.html"
    assert "synthetic" in report.read_text()
    scores = [
        json.loads(p.read_text())["score"] for p in work.glob("shown/students/*/results.json")
    ]
    assert len(set(scores)) > 10


def test_a_canvas_class_goes_from_the_wheel_to_its_upload_and_feedback(site, work):
    guards = {"ada_1_901_hw2.ipynb": "pass", "gus_2_902_hw2.ipynb": "open('/tmp/log', 'w')"}
    with zipfile.ZipFile(work / "canvas.zip", "w") as download:
        for name, guard in guards.items():
            cell = {"cell_type": "code", "source": RIGHT.format(guard=f"    {guard}")}
            download.writestr(name, json.dumps({"cells": [cell]}))
    (work / "book.csv").write_text("Student,ID,Section,HW1 (4),HW2 (5)\nAda,1,A,9,\nGus,2,A,8,\n")
    grade = [site.venv / "bin/bellmark", "grade", "hw2", "canvas.zip", "-o", "graded"]
    run(*grade, "--gradebook", "book.csv", "--allow-pending", cwd=work)
    assert (work / "graded/upload.csv").read_text().splitlines()[1:] == ["Ada,1,A,3"]

    (work / "m.csv").write_text("id,question,points,comment\ngus_2,glie_epsilon,3,Only a log\n")
    run(*grade, "--marks", "m.csv", "--allow-pending", cwd=work)
    assert (work / "graded/upload.csv").read_text().splitlines()[1:] == ["Ada,1,A,3", "Gus,2,A,3"]
    with zipfile.ZipFile(work / "graded/feedback.zip") as feedback:
        assert sorted(feedback.namelist()) == list(guards)
        assert b"Only a log" in feedback.read("gus_2_902_hw2.ipynb")
