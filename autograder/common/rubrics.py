"""What a person marks a written answer by."""

from typing import NamedTuple


class Item(NamedTuple):
    """One line of a rubric. An answer gets the sum of its items, from 0 to the question's points.

    Attributes:
        text: Shown to the students who are given the item.
        points: In the homework's own points. Negative for a deduction.
    """

    id: str
    text: str
    points: float
