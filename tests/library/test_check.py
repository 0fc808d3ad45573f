"""`check`, from the built folder, in a Python that cannot import the kit."""

import subprocess
import sys
import sysconfig

import pytest

from autograder.cli import main
from autograder.homework.lesson import solutions
from autograder.loading.load import load_homework

HOMEWORK = load_homework("hw2")
SET_UP = "import numpy as np\nfrom bellmark import *\n"


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    assert main(["build", "hw2", "-o", str(folder)]) == 0

    def run(code):
        (folder / "work.py").write_text(SET_UP + code, encoding="utf-8")
        # Without `site`, the libraries are there but the editable kit is not.
        environment = {"PYTHONPATH": sysconfig.get_path("purelib"), "PYTHONUTF8": "1"}
        command = [sys.executable, "-S", "work.py"]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def with_mistake(name, mistake_id):
    question = HOMEWORK.by_id[name]
    mistake = next(m for m in question.mistakes if m.id == mistake_id)
    right = "\n".join(solutions(HOMEWORK).values())
    return f"{right}\n{mistake.source(question.definition)}\ncheck({name})", mistake.hint


def test_the_solution_passes_with_public_libraries_alone(student):
    checks = "\n".join(f"assert check({name})" for name in HOMEWORK.by_id)
    printed = student(
        "\n".join(solutions(HOMEWORK).values())
        + f"\n{checks}\nimport importlib.util, sys\n"
        + "assert not importlib.util.find_spec('reference_impl')\n"
        + "assert not {'torch', 'autograder', 'resource', 'psutil'} & set(sys.modules)"
    )
    assert printed.count("passes the public checks") == len(HOMEWORK.questions)


def test_a_loop_is_shown_its_first_wrong_step_and_the_hint(student):
    code, hint = with_mistake("q_learning", "bootstraps-from-terminal")
    printed = student(code)
    assert "terminated=True" in printed
    assert "is expected" in printed
    assert hint in printed


def test_a_wrong_answer_on_paper_is_not_given_away(student):
    printed = student("def with_no_exploration(): return 'A'\ncheck(with_no_exploration)")
    assert "Only its form" in printed
    printed = student("def with_no_exploration(): return 2\ncheck(with_no_exploration)")
    assert "one of ['a', 'b', 'c', 'd']" in printed


def test_an_error_points_at_the_students_line(student):
    printed = student(
        "def glie_epsilon(k, e):\n    return np.reshape(k, (2, 2))\ncheck(glie_epsilon)"
    )
    assert "ValueError" in printed
    assert "return np.reshape(k, (2, 2))" in printed


def test_a_hang_is_stopped_and_the_process_lives_on(student):
    printed = student(
        "import bellmark.checking\nbellmark.checking.TIME_LIMIT = 0.5\n"
        "def glie_epsilon(k, e):\n    while True: pass\ncheck(glie_epsilon)\nprint('still here')"
    )
    assert "Does every loop in it end?" in printed
    assert printed.endswith("still here\n")


def test_check_leaves_the_global_generators_alone(student):
    printed = student(
        "def glie_epsilon(k, e): return np.random.rand()\n"
        "np.random.seed(1); check(glie_epsilon); after = np.random.rand()\n"
        "np.random.seed(1); print(after == np.random.rand())"
    )
    assert printed.endswith("True\n")
