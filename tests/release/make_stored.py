"""Make `stored/`: the files that a course would have after using release 7590198.

Every command below is the release's own. The students and their answers are made up. To run it:

    git archive --prefix=release/ 7590198 | tar -x -C SOMEWHERE
    python tests/release/make_stored.py SOMEWHERE/release

To keep `stored/` small, pages, zips and the copies of the students' library are left out, and
nbgrader's database is kept as SQL.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

STORED = Path(__file__).with_name("stored")
LEFT_OUT = ("*.html", "*.zip", "*.xml", "*.db", "test_*.py", "pytest.ini", "__pycache__")
COURSE = 'seed = "the seed of a made-up course"\n[homework.hw2]\npoints = { greedy_policy = 10 }\n'
MARKS = """\
id,question,points,comment
ada,cliff_routes,2,Say why SARSA keeps away from the edge.
ada,maximisation_bias,1,
ben,sarsa_update,1,Right but for the last step.
cy,total,30,Agreed with the lecturer.
"""
WRITTEN = "\n## Why it settles\n\nWhy do the steps shrink?\n\n```python\n# written: why\n```\n"


def run(*command, cwd="."):
    subprocess.run([sys.executable, "-m", *command], cwd=cwd, check=True)


def bellmark(command):
    run("autograder", *command.split())


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def read(path):
    return Path(path).read_text(encoding="utf-8")


def fill(handout, path, answers):
    notebook = json.loads(read(handout))
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    write(path, json.dumps(notebook, indent=1, ensure_ascii=False))


def graded_folder(release):
    solved = json.loads(read(release / "solutions/hw2_control/solution.ipynb"))["cells"]
    right = {cell["id"]: "".join(cell["source"]) for cell in solved if "answer-" in cell["id"]}
    bootstraps = {id: code.replace("0.0 if terminated else ", "") for id, code in right.items()}
    ada = right | {
        "answer-q_learning_update": bootstraps["answer-q_learning_update"],
        "written-cliff_routes": "SARSA learns the value of the policy that explores.",
        "written-maximisation_bias": "The largest of several noisy estimates is too high.",
    }
    bellmark("build hw2 -o handout")
    fill("handout/hw2_control.ipynb", "submissions/ada.ipynb", ada)
    shutil.rmtree("handout")
    top = "import numpy as np\n\n"
    write("submissions/ben.py", top + bootstraps["answer-sarsa_update"])
    write("submissions/cy.py", top + right["answer-greedy_policy"])
    write("course.toml", COURSE.replace("10", "8"))
    write("roster.csv", "id,name\nada,Ada Quill\nben,Ben Fern\ncy,Cy Moss\n007,Zoë Ünal\n")
    bellmark("grade hw2 submissions -o graded -j 1 --course course.toml --roster roster.csv")
    write("ta.csv", MARKS)
    write("graded/marks.csv", read("graded/marks.csv") + "ben,cliff_routes,1,Told me in class.\n")
    bellmark("grade hw2 submissions -o graded -j 1 --marks ta.csv")
    write("course.toml", COURSE)  # the new points go into the history
    bellmark("grade hw2 submissions -o graded -j 1")


def quiz_folder():
    bellmark("quiz hw2 --roster roster.csv --seed the-seed-of-a-made-up-quiz -o quiz")
    header, *rows = read("quiz/staff/responses.csv").splitlines()
    n = header.count(",q")
    rows = [row.rstrip(",") + f",{letter}" * n for row, letter in zip(rows, "abcd", strict=True)]
    write("quiz/staff/responses.csv", "\n".join([header, *rows, ""]).replace("007", "7"))
    bellmark("quiz --score quiz/staff/responses.csv -o quiz")


def own_homeworks(release):
    shutil.copytree(release / "examples/sarsa_lambda", "sarsa_lambda")
    bellmark("build ./sarsa_lambda -o handout")
    shutil.move("handout/sarsa_lambda.ipynb", ".")
    shutil.rmtree("handout")
    bellmark("new means")
    text = read("means/homework.py").replace("Variant, between", "Variant, Written, between")
    written = '[UPDATE_MEAN], written=[Written("why", "Why it settles", 3)]'
    write("means/homework.py", text.replace("[UPDATE_MEAN]", written))
    write("means/lesson.md", read("means/lesson.md") + WRITTEN)


def nbgrader_course():
    from nbgrader.api import Gradebook

    bellmark("build ./means --for nbgrader -o course")
    run("nbgrader", "generate_assignment", "means", cwd="course")
    for student, divisor in {"ada": "n", "ben": "(n + 1)"}.items():
        code = f"def update_mean(mean, x, n):\n    return mean + (x - mean) / {divisor}"
        answers = {"answer-update_mean": code, "written-why": "Each sample is one of more."}
        path = f"course/submitted/{student}/means/means.ipynb"
        fill("course/release/means/means.ipynb", path, answers)
    run("nbgrader", "autograde", "means", cwd="course")
    with Gradebook("sqlite:///course/gradebook.db") as gradebook:  # as formgrader does
        grade = gradebook.find_grade("written-why", "means", "means", "ada")
        grade.manual_score, grade.needs_manual_grade = 2.5, False
        comment = gradebook.find_comment("written-why", "means", "means", "ada")
        comment.manual_comment = "Mention the variance."
        gradebook.db.commit()
    run("nbgrader", "export", cwd="course")
    write("course/gradebook.sql", "\n".join(sqlite3.connect("course/gradebook.db").iterdump()))


def main(release):
    os.environ["PYTHONPATH"] = f"{release}:{release / 'assignments'}"
    stored = STORED.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        graded_folder(release)
        quiz_folder()
        own_homeworks(release)
        nbgrader_course()
        shutil.rmtree(stored, ignore_errors=True)
        shutil.copytree(scratch, stored, ignore=shutil.ignore_patterns(*LEFT_OUT, "bellmark"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
