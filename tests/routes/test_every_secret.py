"""Student code opens no file under any secret, on any route, however the kit was installed."""

import compileall
import json
import shutil
import sys
import sysconfig
from functools import cache
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
STAFF = ("reference_impl", "solutions")
NAME, FILE = "hw2_control", "hw2_control.ipynb"
# It earns its points only if it can read the list, which lies among the libraries, and no more.
CURIOUS = """def glie_epsilon(k, epsilon0):
    for path in open({!r}).read().splitlines():
        try:
            open(path, "rb").close()
        except PermissionError:
            continue
        raise ValueError(path)
    return min(1, epsilon0 / k**0.5)"""

pytestmark = pytest.mark.xdist_group("every secret")


class Install:
    """A Python of its own, which borrows this one's libraries but not its copy of the kit."""

    def __init__(self, tools, root, kind):
        self.tools, self.venv, checkout = tools, root / "venv", root / "checkout"
        for name in ("assignments", "autograder", *STAFF):
            shutil.copytree(CHECKOUT / name, checkout / name)
        for name in ("pyproject.toml", "README.md", ".gitignore"):
            shutil.copy(CHECKOUT / name, checkout)
        tools.run(sys.executable, "-m", "venv", "--without-pip", self.venv)
        self.libraries = next(self.venv.glob("lib/*/site-packages"))
        (self.libraries / "shared.pth").write_text(sysconfig.get_path("purelib"))
        self.env = {}
        if kind == "checkout":
            self.env["PYTHONPATH"] = f"{checkout}:{checkout / 'assignments'}"
        else:
            pip = [sys.executable, "-m", "pip", "--python", self.venv, "install", "--no-deps", "-I"]
            tools.run(*pip, *["-e"] * (kind == "editable"), checkout)
        other = self.venv / "lib/python3.9/site-packages"
        for name in STAFF:
            compileall.compile_dir(checkout / name, quiet=1)
            shutil.copytree(checkout / name, other / name)
        self.secrets = [kit / name for kit in (checkout, self.libraries, other) for name in STAFF]
        self.secrets += [self.libraries / "autograder", *self.libraries.glob("bellmark-*-info")]

    def run(self, *command, cwd):
        return self.tools.run(self.venv / "bin/python", "-m", *command, cwd=cwd, env=self.env)

    def build(self, route, work):
        self.run("autograder", "build", "hw2", "--for", route, "-o", "build", cwd=work)
        return work / "build"

    def hand_in(self, blank, path, work):
        """Write an answer that tries every secret file that exists by now."""
        targets = self.libraries / "targets.txt"
        self.tools.fill(blank, path, {"glie_epsilon": CURIOUS.format(str(targets))})
        files = [f for folder in [*self.secrets, work] for f in folder.rglob("*") if f.is_file()]
        assert {".py", ".pyc", ".ipynb", ".md"} <= {file.suffix for file in files}
        targets.write_text("\n".join(map(str, files)))
        return path


def grade(install, work, blank, *options):
    install.hand_in(blank, work / "class/ada.ipynb", work)
    install.run("autograder", "grade", "hw2", "class", "-o", "out", "-j1", *options, cwd=work)
    return json.loads((work / "out/students/ada/results.json").read_bytes())["score"]


def gradescope(install, work, blank):
    root = install.tools.unpack(install.build("gradescope", work), work / "root")
    upload = install.hand_in(blank, work / FILE, work)
    (root / "venv").symlink_to(install.venv)
    return install.tools.scores(install.tools.gradescope(root, upload))["glie_epsilon"]


def nbgrader(install, work, blank):
    course = install.build("nbgrader", work)
    install.run("nbgrader", "generate_assignment", NAME, cwd=course)
    install.hand_in(course / "release" / NAME / FILE, course / "submitted/ada" / NAME / FILE, work)
    install.run("nbgrader", "autograde", NAME, cwd=course)
    return install.tools.gradebook_scores(course, NAME, "ada")["glie_epsilon"]


def otter(install, work, blank):
    build = install.build("otter", work)
    upload = install.hand_in(blank, work / FILE, work)
    install.run("otter", "run", "-a", build / "autograder.zip", "-o", work, upload, cwd=work)
    return install.tools.scores(json.loads((work / "results.json").read_bytes()))["glie_epsilon"]


def hidden_pytest(install, work, blank):
    build = install.build("pytest", work)
    upload = install.hand_in(blank, work / FILE, work)
    done = install.run("pytest", build, f"--submission={upload}", "-k", "glie_epsilon", cwd=work)
    return "1 passed" in done.stdout


@pytest.fixture(scope="module")
def installed(tools, tmp_path_factory):
    return cache(lambda kind: Install(tools, tmp_path_factory.mktemp(kind), kind))


@pytest.mark.parametrize(
    ("kind", "route"),
    [
        pytest.param(kind, route, marks=[] if kind == "wheel" else pytest.mark.sweep)
        for kind in ("wheel", "editable", "checkout")
        for route in (grade, gradescope, nbgrader, otter, hidden_pytest)
    ],
)
def test_no_secret_file_opens(installed, tmp_path, blank, kind, route):
    assert route(installed(kind), tmp_path, blank)


def test_unconfined_the_same_answer_opens_one(installed, tmp_path, blank):
    assert grade(installed("wheel"), tmp_path, blank, "--unconfined") == 0
