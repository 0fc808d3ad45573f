"""One class through the real tools. Each student starts from that route's own handout."""

import itertools
import json
import shutil

import pytest

from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from autograder.routes.staff.leaks import find_leaks


def scores_by_route(homework, students, tools, folder):
    name, file = homework.name, f"{homework.name}.ipynb"
    seed = "the seed of this course"
    course_file = folder / "course.toml"
    course_file.write_text(f'seed = "{seed}"')
    handout, gradescope, course, otter, hidden = (
        tools.build(homework.folder, route, folder / route, "--course", course_file)
        for route in ("students", "gradescope", "nbgrader", "otter", "pytest")
    )
    root = tools.unpack(gradescope, folder / "root")
    tools.run("nbgrader", "generate_assignment", name, cwd=course)

    routes = {route: {} for route in ("grade", "gradescope", "nbgrader", "otter", "pytest")}
    shown = {}
    for student, answers in students.items():
        plain = tools.fill(handout / file, folder / "class" / f"{student}.ipynb", answers)
        upload = shutil.copy(plain, folder / f"{student}.ipynb")
        exported = tools.fill(otter / "student" / file, folder / student / file, answers)
        submitted = course / "submitted" / student / name / file
        tools.fill(course / "release" / name / file, submitted, answers)
        results = {
            "gradescope": tools.gradescope(root, upload),
            "otter": tools.otter(otter, exported),
        }
        for route, result in results.items():
            routes[route][student] = tools.scores(result)
            shown[f"{route} {student}"] = "\n".join(t["output"] for t in result["tests"]).encode()
        routes["pytest"][student] = tools.hidden_pytest(hidden, upload)

    tools.run("nbgrader", "autograde", name, cwd=course)
    out = folder / "out"
    tools.run(
        "bellmark", "grade", homework.folder, folder / "class", "-o", out, "--course", course_file
    )
    for student in students:
        routes["nbgrader"][student] = tools.gradebook_scores(course, name, student)
        result = json.loads((out / "students" / student / "results.json").read_bytes())
        routes["grade"][student] = {q["id"]: q["score"] for q in result["questions"]}
    assert list(find_leaks(homework, seed, shown)) == []
    return routes


def test_one_notebook_of_mixed_answers_gets_the_same_scores_everywhere(hw2, tools, tmp_path):
    students = list(tools.mixed_class(hw2).values())
    turns = zip(hw2.by_id, itertools.cycle(students))
    answers = {name: student[name] for name, student in turns if name in student}
    routes = scores_by_route(hw2, {"ada": answers}, tools, tmp_path)

    assert routes == dict.fromkeys(routes, routes["grade"])
    assert 0 < sum(routes["grade"]["ada"].values()) < hw2.points


@pytest.mark.sweep
@pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)
def test_a_mixed_class_gets_the_same_scores_on_every_route(folder, tools, tmp_path):
    homework = load_homework(folder)
    routes = scores_by_route(homework, tools.mixed_class(homework), tools, tmp_path)

    expected = routes["grade"]
    assert routes == dict.fromkeys(routes, expected)
    points = {question.id: question.points for question in homework.questions}
    assert expected["right"] == points
    assert expected["blank"] == expected["importer"] == dict.fromkeys(points, 0)
    assert 0 < sum(expected["partly"].values()) < homework.points
    assert any(0 < score < points[name] for name, score in expected["wrong"].items())


@pytest.mark.sweep
def test_an_instructors_own_homework_works_on_every_route(own_homework, tools, tmp_path):
    answers = tools.mixed_class(own_homework)["partly"]
    routes = scores_by_route(own_homework, {"ada": answers}, tools, tmp_path)

    expected = {q.id: q.points * (q.id in answers) for q in own_homework.questions}
    assert routes == {route: {"ada": expected} for route in routes}
