import json
from itertools import pairwise

import pytest

from autograder.homework.finding import kit_folders
from autograder.homework.lesson import pieces
from autograder.loading.load import load_homework
from autograder.routes.handout.students import student_pieces
from autograder.routes.staff.settings import Settings
from bellmark.reading.written import written_answers


@pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)
def test_the_courses_points_are_no_part_of_a_written_answer(folder):
    homework = load_homework(folder)
    points = {each.id: 3.5 * each.points for each in (*homework.questions, *homework.written)}
    given = {question.id: f"My {question.id}." for question in homework.written}
    default = [piece.cell for piece in pieces(homework)]
    for answers in (given, {}):
        cells = [piece.cell for piece in pieces(homework, answers, points)]
        found = written_answers(cells, homework.written, default)
        assert found == dict.fromkeys(given, "") | answers


def test_without_a_course_file_the_text_is_the_lessons(hw2):
    assert student_pieces(hw2, Settings(hw2.folder, "seed").policy) == pieces(hw2)


@pytest.mark.parametrize(
    ("route", "place"),
    [("students", "."), ("otter", "student"), ("nbgrader", "source/hw2_control")],
)
def test_points_stand_beside_their_question(route, place, tools, tmp_path):
    course = tmp_path / "course.toml"
    course.write_text("[homework.hw2]\npoints = { greedy_policy = 11, cliff_routes = 7 }")
    out = tools.build("hw2", route, tmp_path / "out", "--course", course)
    cells = json.loads((out / place / "hw2_control.ipynb").read_bytes())["cells"]
    above = {cell["id"]: "".join(last["source"]) for last, cell in pairwise(cells)}
    assert above["answer-greedy_policy"].startswith("*11 points")
    assert "(7 points, marked by the staff)" in above["written-cliff_routes"]
