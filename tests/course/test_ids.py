import pytest

from autograder.common.names import id_key
from autograder.course.sheets.marks import Mark, by_owner
from autograder.course.sheets.tables import as_text


@pytest.mark.parametrize(
    ("id", "saved"),
    [("007", "7"), ("007", "'007"), ("000", "0"), ("Zoë", "ZOE\u0308")]
    + [(id, as_text(id)) for id in ("-12", "@ada", "a;=b")],
)
def test_an_id_survives_a_spreadsheet(id, saved):
    assert id_key(id) == id_key(saved)


@pytest.mark.parametrize(("id", "other"), [("70", "7"), ("0ab", "ab"), ("0", "")])
def test_different_ids_stay_different(id, other):
    assert id_key(id) != id_key(other)


@pytest.mark.parametrize(("id", "written", "owners"), [("007", "7", ["007"]), ("7", "007", [])])
def test_a_mark_may_lose_leading_zeros_but_not_gain_them(id, written, owners):
    marks, _ = by_owner([(written, "why", Mark(1, "", "", "marks.csv, line 2"))], [id])
    assert list(marks) == owners
