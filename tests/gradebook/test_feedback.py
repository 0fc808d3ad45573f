import re
import zipfile

import pytest

from autograder.common.results import QuestionResult, Result
from autograder.course.sheets.marks import Mark
from autograder.gradebook import reporting
from autograder.gradebook.reports import stored_html
from autograder.gradebook.reports.excerpts import excerpts
from autograder.gradebook.reports.rendering import MOST_CHARACTERS, rendered
from autograder.gradebook.store.records import Record

DOT = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("$a_1 * b_2 * c$", "<msub><mi>b</mi><mn>2</mn></msub>"),
        (r"$$\begin{aligned}a&=b\\&=c\end{aligned}$$", "<mtable"),
        (r"$\arg\max_a Q$", ">arg</mo>"),
        (r"$\text{<b>}$", "<mtext>&lt;b&gt;</mtext>"),
        ("$x^$", "<code>x^</code>"),
        (r"$\def\a{\a\a}\a$", "<code>"),
        ("|a|b|\n|-|-|\n|1|2|", "<td>2</td>"),
        ("```python\na < b\n```", "<pre><code>a &lt; b"),
        ("if x<y and y>z", "x&lt;y and y&gt;z"),
        ("[the book](https://example.org/a)", "the book (https://example.org/a)"),
        ("![](attachment:lost.png)", "not in the notebook"),
        (f"![]({DOT}{'A' * MOST_CHARACTERS}) *a*", "<em>a</em>"),
        (f"{'*a* ' * MOST_CHARACTERS}![]({DOT})", f'</pre><img src="{DOT}">'),
    ],
    ids=lambda text: text[:20],
)
def test_markdown_is_shown_as_in_jupyter(markdown, expected):
    assert expected in rendered(markdown)


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script><style>p{}</style><form><input></form>",
        '</div><p id="total" class="score" style="position:fixed" onclick="a()">9',
        '<img src="b.png" srcset="b.png"><a href="b.html">a</a> [a](javascript:a())',
        "![](data:image/svg+xml;base64,AAAA)",
        r"$\href{b.html}{a} \style{position:fixed}{a} \hspace{-90em} \hspace{900em}$",
    ],
)
def test_markdown_cannot_run_fetch_or_restyle(markdown):
    tags = set(re.findall(r"<[^/][^>]*>", rendered(markdown)))
    plain = {f"<{name}>" for name in ("p", "img", "mrow", "mi", "mtext", "mspace", "mstyle")}
    assert tags <= plain | {'<math display="inline">', '<img alt="A picture in the answer">'}


@pytest.mark.parametrize(
    ("message", "cited"),
    [
        ("at line 2 of cell 3, in helper: return 1 / 0", "    return 1 / 0"),
        ("Your `1 / 0` (line 2 in helper)", "    return 1 / 0"),
        ("It has a syntax error in cell 5, line 203: no.", "    return helper()"),
        ("at line 1 of own.py, in <module>", "import nothing"),
    ],
)
def test_the_cited_line_is_found_wherever_it_is(message, cited):
    long = "x = 1\n" * 200 + 'def f():\n    """Say why."""\n    return helper()\n' + "y = 1\n" * 200
    result = Result(homework="", score=0, max_score=1, questions=[])
    cells = [(3, "def helper():\n    return 1 / 0"), (5, long)]
    record = Record(None, result, cells, {"lib/own.py": "import nothing"})
    found = excerpts(
        QuestionResult("f", 0, 1, "error", message=message, cell=5), record, "Say why."
    )
    assert [line.text for lines in found.values() for line in lines if line.is_cited] == [cited]
    own = [line.text for line in found["cell 5"]]
    assert "def f():" in own and len(own) < 15 and "Say why" not in "".join(own)


def test_the_page_shows_the_question_and_the_answer_at_the_cited_line(desk):
    desk.grade(desk.folder({"ada.ipynb": desk.notebook(double="x / nothing", why="As $x^2$.")}))
    page = desk.text("students/ada/feedback.html")
    assert "Return twice x." in page and "Return minus x." not in page
    assert '<mark data-line="2">    return x / nothing</mark>' in page
    assert "<msup>" in page and "<msup>" in desk.text("written/why.html")
    assert 'href="#double"' in page and 'href="#negate"' not in page


def test_the_lowest_hint_level_shows_the_answer_but_no_hint(desk):
    course = desk.write("course.toml", 'hints = "score"')
    desk.grade(desk.folder({"ada.ipynb": desk.THREE}), course=course)
    page = desk.text("students/ada/feedback.html")
    assert "return x * x" in page and "not squared" not in page


@pytest.mark.parametrize("dispute", ["", "Grace gives 1 and Alan gives 2."])
def test_a_student_sees_their_rubric_items_but_no_marker_or_dispute(desk, monkeypatch, dispute):
    def with_items(student, file, result, marks, policy, grade_of=reporting.grade_of):
        given = {"items": (("Names the bias", 1),), "place": "Grace's mark", "dispute": dispute}
        return grade_of(student, file, result, {"why": Mark(1, "Half of it", "", **given)}, policy)

    monkeypatch.setattr(reporting, "grade_of", with_items)
    desk.grade(desk.zip({"ada_41_900_hw7.ipynb": desk.EIGHT}))
    with zipfile.ZipFile(desk.out / "feedback.zip") as archive:
        notebook = archive.read("ada_41_900_hw7.ipynb").decode()
    for text in (next(desk.out.glob("students/*/feedback.html")).read_text("utf-8"), notebook):
        assert ("Names the bias" in text) == ("Half of it" in text) == (not dispute)
        assert "Grace" not in text


def test_a_rerun_renders_nothing_again(desk, monkeypatch):
    folder = desk.folder({"ada.ipynb": desk.THREE})
    desk.grade(folder)
    before = desk.text("students/ada/feedback.html")
    monkeypatch.setattr(stored_html, "rendered", pytest.fail)
    desk.grade(folder)
    assert desk.text("students/ada/feedback.html") == before
