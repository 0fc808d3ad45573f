"""An instructor's own homework, from `bellmark new` to grades."""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

RIGHT = "def update_mean(m, x, n):\n    return ((n - 1) * m + x) / n\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def grade(bellmark, **answers):
    Path("class").mkdir()
    for name, source in answers.items():
        Path("class", f"{name}.py").write_text(source)
    status, printed = bellmark("grade", "mine", "class", "-o", "out", "-j", 1)
    assert status == 0, printed
    results = {name: Path("out/students", name, "results.json") for name in answers}
    return {name: json.loads(path.read_text())["questions"][0] for name, path in results.items()}


def test_the_template_passes_verify_as_it_is(bellmark, mine):
    status, printed = bellmark("verify", "mine", "-j", 1)
    assert (status, "0 problems. check() catches 3 of 3" in printed) == (0, True), printed


def test_it_never_overwrites(bellmark, mine):
    mine("The new mean is right", "My own words")
    status, printed = bellmark("new", "mine")
    assert status == 2 and "exists already" in printed
    assert "My own words" in Path("mine/homework.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ['a"b', "two words", "..", "hw.6"])
def test_a_name_must_suit_a_notebook(bellmark, name):
    assert bellmark("new", name)[0] == 2
    assert not list(Path().iterdir())


def test_a_folder_named_like_a_kit_homework_is_never_mistaken_for_it(bellmark):
    assert "bellmark verify ./hw2" in bellmark("new", "hw2")[1]
    status, printed = bellmark("build", "hw2", "-o", "out")
    assert status == 2 and "Write ./hw2" in printed
    assert bellmark("build", "./hw2", "-o", "out")[0] == 0
    assert "update_mean" in Path("out/hw2.ipynb").read_text(encoding="utf-8")


def test_the_students_bundle_holds_no_answer(bellmark, mine):
    assert bellmark("build", "mine", "-o", "out")[0] == 0
    files = [path.read_bytes() for path in Path("out").rglob("*") if path.is_file()]
    assert any(b"def update_mean" in content for content in files)
    assert not any(b"(sample - mean)" in content for content in files)


@pytest.mark.parametrize("route", ["gradescope", "nbgrader", "otter", "pytest"])
def test_every_route_takes_it_by_path(bellmark, mine, route):
    status, printed = bellmark("build", "mine", "--for", route, "-o", "out")
    assert status == 0, printed
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    names = [path.as_posix() for path in files]
    names += [name for f in files if f.suffix == ".zip" for name in ZipFile(f).namelist()]
    assert any(name.endswith("mine/homework.py") for name in names)


@linux_only
def test_it_is_graded_by_path(bellmark, mine):
    marks = grade(bellmark, right=RIGHT, late="def update_mean(m, x, n): return m + (x-m)/(n+1)")
    assert (marks["right"]["score"], marks["late"]["score"]) == (2, 0)
    assert marks["late"]["mistake"] == "off-by-one"


@linux_only
def test_it_is_sealed(bellmark, mine):
    import solutions

    template = Path(solutions.__file__).parent / "templates/homework/homework.py"
    files = {
        "homework": Path("mine/homework.py").resolve(),
        "quiz": Path("mine/quiz.py").resolve(),
        "template": template,
        "control": Path(json.__file__),
    }
    # Each earns its points only if it can read the file.
    reading = "    open({!r}).read()\n    return"
    marks = grade(
        bellmark,
        **{name: RIGHT.replace("    return", reading.format(str(f))) for name, f in files.items()},
    )
    assert marks.pop("control")["score"] == 2
    assert [(m["score"], "PermissionError" in m["message"]) for m in marks.values()] == [
        (0, True)
    ] * 3


@pytest.mark.parametrize(
    ("old", "new", "report"),
    [
        ('"/ (n + 1)"', '"/ min(n, 1000)"', "update_mean off-by-one: it is not caught"),
        (
            '{"mean +": "mean -"}',
            '{"/ n": "/ (1 + n)"}',
            "update_mean backwards: it is taken for off-by-one",
        ),
        ("(n - 1) * mean", "n * mean", "update_mean from-the-total: update_mean loses points"),
    ],
)
def test_verify_reports_a_weak_homework(bellmark, mine, old, new, report):
    mine(old, new)
    status, printed = bellmark("verify", "mine", "-j", 1, "-k", report.partition(":")[0])
    assert status == 1 and report in printed, printed


def test_a_reference_may_lie_in_another_file_of_the_folder(bellmark, mine):
    source = Path("mine/homework.py").read_text(encoding="utf-8")
    reference = source[source.index("def update_mean") : source.index("def samples")]
    Path("mine/answers.py").write_text(reference, encoding="utf-8")
    mine(reference, "from .answers import update_mean\n")
    status, printed = bellmark("verify", "mine", "-j", 1)
    assert status == 0, printed
