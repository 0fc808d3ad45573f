"""feedback.zip, as the platforms take it back."""

import ast
import io
import json
import zipfile

import pytest

nbformat = pytest.importorskip("nbformat")
HEADER = "id,question,points,comment\n"


def returned(desk):
    with zipfile.ZipFile(desk.out / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sources(data):
    notebook = nbformat.reads(data.decode(), nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def saved_by_jupyter(minor=5):
    make = nbformat.v4
    cells = [
        make.new_code_cell("def double(x):\n    return x * x"),
        make.new_code_cell("def negate(x):\n    return -x"),
        make.new_markdown_cell("## Written: why"),
        make.new_markdown_cell("Because."),
    ]
    cells = [{k: v for k, v in cell.items() if k != "id" or minor == 5} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": minor, "metadata": {}, "cells": cells})


@pytest.mark.parametrize("minor", [0, 5])
def test_canvas_gets_the_students_notebook_with_feedback_beside_each_answer(desk, minor):
    name, own = "quillada_41_900_hw7-1.ipynb", saved_by_jupyter(minor)
    download = desk.zip({name: own})
    desk.write("out/marks.csv", HEADER + "quillada_41,why,1,Say <b>more</b>\n")
    desk.grade(download)
    [(path, data)] = returned(desk).items()
    top, double, on_double, negate, on_negate, heading, why, on_why = sources(data)
    assert path == name and [double, negate, heading, why] == sources(own.encode())
    assert "4 of 10 points" in top and "3 / 3" in on_negate
    assert "0 / 5" in on_double and "Twice is not squared." in on_double
    assert "1 / 2" in on_why and r"Say \<b\>more" in on_why

    written = (desk.out / "feedback.zip").stat().st_ino
    desk.grade(download)
    assert (desk.out / "feedback.zip").stat().st_ino == written
    desk.grade(download, course=desk.write("c.toml", "hints = 'score'"))
    assert b"Twice" not in returned(desk)[name]


def test_canvas_gets_each_kind_of_file_back_as_that_kind(desk, capsys):
    script = "import functools\n@functools.cache\ndef double(x):\n    return x * x\n"
    packed = desk.zip({"hw/hw7.ipynb": saved_by_jupyter()}, "own.zip").read_bytes()
    files = {"a_1_901_hw7.py": script, "b_2_902_hw7.zip": packed, "c_3_903_hw7.ipynb": "{"}
    desk.grade(desk.zip(files | {"d_4_904_hw7.pdf": "%PDF-1.7"}))
    back = returned(desk)
    assert back.keys() == files.keys()
    assert "has none for d_4" in capsys.readouterr().err
    assert ast.dump(ast.parse(back["a_1_901_hw7.py"])) == ast.dump(ast.parse(script))
    assert b"Twice is not squared.\ndef double" in back["a_1_901_hw7.py"]
    with zipfile.ZipFile(io.BytesIO(back["b_2_902_hw7.zip"])) as inner:
        assert inner.namelist() == ["feedback.html", "hw7.ipynb"]
        assert "Twice" in sources(inner.read("hw7.ipynb"))[2]
    [held] = sources(back["c_3_903_hw7.ipynb"])
    assert "Not final yet" in held and "0 / " not in held


@pytest.mark.parametrize(
    ("name", "back"),
    [
        ("owls_41_900_hw7.ipynb", "owls_41_900_hw7.ipynb"),
        ("Owls_41_assignsubmission_file/hw7.ipynb", "Owls_41_assignsubmission_file_/feedback.html"),
    ],
)
def test_a_team_gets_one_file_without_a_members_own_marks(desk, name, back):
    roster = desk.write("r.csv", "username,name,group\nada,Ada Quill,Owls\ngus,Gus Fern,Owls\n")
    marks = f"{name[:7]},why,2,Well argued\nada,total,3,Absent all week\n"
    desk.write("out/marks.csv", HEADER + marks)
    rows = desk.grade(desk.zip({name: desk.EIGHT}), roster=roster)
    assert [row["total"] for row in rows.values()] == ["3", "10"]
    [(path, data)] = returned(desk).items()
    assert path == back
    assert b"Well argued" in data and b"may differ" in data and b"Absent" not in data
