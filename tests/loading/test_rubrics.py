import io
import json
import zipfile

import pytest

from autograder.cli import main
from autograder.common.errors import InputError
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.records import Outline, Record
from autograder.homework.finding import kit_folders
from autograder.homework.lesson import pieces, solutions
from autograder.homework.plots import MAX_CHARACTERS, MAX_PLOTS, plots_of
from autograder.homework.prompts import prompts_of
from autograder.loading.load import load_homework
from autograder.loading.proofreading import _check_plots, _check_rubric
from autograder.routes.building import ROUTES
from autograder.routes.staff.settings import Settings
from bellmark.reading.notebooks import Cell, Work

SECRET = "Full marks: the zebra is doubled first and only then negated, so its sign flips."
RUBRIC = f'[Item("full", "{SECRET}", 2), Item("slip", "A slip.", -0.5)]'
EXPERIMENT = "sums = [double(x) for x in range(9)]\ndraw(sums)"
PNG = "data:image/png;base64,"


def give_rubric(folder, rubric=RUBRIC):
    file, lesson = folder / "homework.py", folder / "lesson.md"
    text = file.read_text().replace("import Criterion,", "import Item, Criterion,")
    file.write_text(text.replace('why", 2)', f'why", 2, rubric={rubric})'))
    asking = f"```python\n{EXPERIMENT}\n```\n\n## Written: why\n\nWhy is $2x$ even?\n"
    lesson.write_text(lesson.read_text().replace("## Written: why\n", asking))
    return folder


@pytest.mark.parametrize(
    ("rubric", "cause"),
    [
        ('[Item("a", "A", 2), Item("a", "B", 1)]', "a is declared 2 times"),
        ('[Item("a", "A", 1.5), Item("b", "B", -1)]', "at most 1.5 of its 2 points"),
        ('[Item("a", "A", 2), Item("b", "B", float("nan"))]', "b must be a finite number"),
        ('[Item("a", "A", "2")]', "a must be a finite number"),
        ('[Item("a", 2, "A")]', "with an id and a text"),
        ('Item("a", "A", 2)', "must be a list of Item"),
        ('[], plots="paint("', "no code cell above it"),
    ],
)
def test_a_bad_rubric_is_refused(cold_desk, rubric, cause):
    with pytest.raises(InputError, match=f"question why: .*{cause}"):
        load_homework(give_rubric(cold_desk.homework, rubric))


def unpacked(files):
    for content in files:
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from unpacked(map(archive.read, archive.namelist()))
        else:
            yield content


def test_no_route_hands_out_the_rubric(cold_desk):
    settings = Settings(give_rubric(cold_desk.homework), "a seed for tests", "")
    for route in ("students", "gradescope", "nbgrader", "otter"):
        handed_out = b"".join(unpacked(ROUTES[route](settings).handed_out.values()))
        assert b"Why is $2x$ even?" in handed_out and b"zebra" not in handed_out, route


def test_a_rubric_in_the_lesson_stops_the_build(cold_desk, capsys):
    with (give_rubric(cold_desk.homework) / "lesson.md").open("a") as lesson:
        lesson.write("\n" + SECRET.replace(" first ", "\nfirst "))
    assert main(["build", str(cold_desk.homework), "-o", str(cold_desk.out)]) == 2
    assert "holds an item of the rubric of why" in capsys.readouterr().err


def test_grading_keeps_the_rubric_prompts_and_plots_and_no_worker_has_the_rubric(cold_desk):
    folder = give_rubric(cold_desk.homework)
    # It earns its points only if no rubric is among its objects and the file does not open.
    curious = f"""def negate(x):
    import gc
    held = [o for o in gc.get_objects() if type(o).__name__ in ("Item", "Homework")]
    assert not [o for o in held if type(o).__module__.startswith("autograder")]
    try:
        open({str(folder / "homework.py")!r})
    except PermissionError:
        return -x"""
    notebook = json.loads(cold_desk.notebook(negate=None, extra=curious))
    drawn = [{"output_type": "display_data", "data": {"image/png": "AAAA\n"}}]
    notebook["cells"].insert(2, {"cell_type": "code", "source": EXPERIMENT, "outputs": drawn})
    assert cold_desk.scores(cold_desk.folder({"ada.ipynb": json.dumps(notebook)})) == {"ada": "8"}

    out = OutputFolder(cold_desk.out)
    outline = out.cached("outline", Outline)
    assert outline.rubrics == {"why": [("full", SECRET, 2), ("slip", "A slip.", -0.5)]}
    assert outline.prompts == {
        "double": "Return twice x.",
        "negate": "Return minus x.",
        "why": "Why is $2x$ even?",
    }
    (stored,) = cold_desk.out.glob(".bellmark/results/*")
    assert out.cached(f"results/{stored.stem}", Record).plots == {"why": [PNG + "AAAA"]}
    pages = [path.read_bytes() for path in cold_desk.out.glob("students/ada/*")]
    assert pages and not any(b"zebra" in page for page in pages)


@pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)
def test_each_kit_question_has_a_prompt_and_each_written_one_a_rubric_and_plots(folder):
    homework = load_homework(folder)
    prompts = prompts_of(homework)
    assert all(prompts[each.id] for each in (*homework.questions, *homework.written))
    handout = pieces(homework, solutions(homework))
    drawn = {at: [f"{PNG}{at}"] for at, piece in enumerate(handout) if piece.cell.kind == "code"}
    plots = plots_of(Work([piece.cell for piece in handout], pictures=drawn), homework)
    for question in homework.written:
        _check_rubric(question)
        _check_plots(question, homework)
        points = [item.points for item in question.rubric]
        assert points[0] == question.points and 0 in points and len(points) <= 9
        assert len(plots[question.id]) == (2 if question.id == "broken_buffer" else 1)


def test_a_paper_questions_prompt_lists_its_options():
    prompt = prompts_of(load_homework("hw2"))["glie_schedules"]
    assert "infinitely often?\n\n- (a) ε = 1 / k\n- (b) ε = 0.05\n" in prompt


def test_plots_follow_an_edited_experiment_and_stay_within_limits(cold_desk):
    homework = load_homework(give_rubric(cold_desk.homework))
    cells = [Cell("code", "draw( sums )\nprint(len(sums))"), Cell("code", "draw(other)")]
    many = [f"{PNG}{n}" for n in range(20)]
    unfit = [PNG + "A" * MAX_CHARACTERS, PNG + '"><script>']
    work = Work(cells, pictures={1: [PNG + "other"], 0: unfit + many})
    assert plots_of(work, homework) == {"why": many[:MAX_PLOTS]}
