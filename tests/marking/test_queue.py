import html
import re
from urllib.parse import urlencode

import pytest


class Page:
    """Fills in and sends the forms that the server draws."""

    def __init__(self, client, prefix):
        self.client, self.prefix = client, f"{prefix}queue/"

    def get(self, part, **query):
        reply = self.client.get(f"{self.prefix}{part}?{urlencode(query)}")
        assert reply.status_code == 200, reply.text
        return reply.json["html"]

    def send(self, shown, to, **typed):
        form = re.search(rf'<form data-to="{to}".*?</form>', shown, re.S)[0]
        body = {"who": "Kim", "reason": "Looked.", "causes": [], "entries": []}
        for name, value in re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form):
            value = html.unescape(value)
            body[name] = [*body[name], value] if name in ("causes", "entries") else value
        return self.client.post(self.prefix + to, json=body | typed)

    def act(self, owner, to, **typed):
        reply = self.send(self.get("student", owner=owner), to, **typed)
        assert reply.status_code == 200, reply.text

    def take_back(self):
        assert self.send(self.get("list"), "take-back").status_code == 200

    @property
    def waiting(self):
        return int(re.search(r"Needs a person: (\d+)", self.get("list"))[1])


@pytest.fixture
def opened(desk, client_of):
    """Grades the files. Everyone has 2 for the written answer, so only a hold keeps a total."""

    def start(files, rows=""):
        ids = {re.split("[/.]", name)[0] for name in files}
        sheet = "id,question,points,comment\n" + "".join(f"{id},why,2,\n" for id in ids) + rows
        folder, marks = desk.folder(files), desk.write("given.csv", sheet)
        desk.totals = lambda: {id: r["total"] for id, r in desk.grade(folder, marks=marks).items()}
        desk.totals()
        return Page(*client_of(desk.out))

    return start


def script(negate):
    return f"def double(x):\n    return 2 * x\n\ndef negate(x):\n    return {negate}\n"


def two_files(desk):
    return {"ann/hw7.ipynb": desk.THREE, "ann/b.py": script("1 - x"), "bo/hw7.ipynb": desk.EIGHT}


def test_accepting_empties_the_queue_and_can_be_taken_back(desk, opened):
    page = opened(two_files(desk))
    shown = page.get("student", owner="ann")
    assert page.waiting == 1 and "x * x" in shown and "1 - x" in shown
    assert len(list((desk.out / ".bellmark/evidence").iterdir())) == 1
    page.act("ann", "accept")
    assert page.waiting == 0
    assert desk.totals() == {"ann": "5", "bo": "10"}
    page.take_back()
    assert desk.totals()["ann"] == "" and page.waiting == 1


def test_accepting_does_not_vouch_for_a_new_version_of_the_other_file(desk, opened):
    opened(two_files(desk)).act("ann", "accept")
    assert desk.totals()["ann"] == "5"
    desk.write("in/ann/b.py", script("2 - x"))
    assert desk.totals()["ann"] == ""


def test_accepting_clears_no_hold_that_comes_later(desk, opened):
    page = opened(two_files(desk))
    page.act("ann", "accept")
    desk.write("in/ann/hw7 (2).ipynb", '{"cells": [<script>cut short')
    assert desk.totals()["ann"] == "" and page.waiting == 1
    shown = page.get("student", owner="ann")
    assert "&lt;script&gt;cut short" in shown and "<script" not in shown
    page.act("ann", "accept")
    assert desk.totals()["ann"] == "5"


def test_a_chosen_file_counts_until_the_files_change(desk, opened):
    page = opened(two_files(desk))
    earlier = page.get("student", owner="ann")
    page.act("ann", "choose", file="ann/b.py")
    assert desk.totals()["ann"] == "7" and page.waiting == 0
    assert page.send(earlier, "accept").status_code == 409
    desk.write("in/ann/b.py", script("-x"))
    assert desk.totals()["ann"] == ""
    assert "the files have changed since" in page.get("student", owner="ann")
    page.act("ann", "choose", file="ann/b.py")
    assert desk.totals()["ann"] == "10"


def test_lateness_follows_the_chosen_attempt(desk, client_of):
    course = 'timezone = "UTC"\n[late]\npercent_per_day = 10\n'
    course += "[homework.hw7]\ndue = 2026-03-02T12:00:00\n"
    files = {
        "12-34 - Ann Lee - Mar 1, 2026 1000 AM/a.ipynb": desk.THREE,
        "12-34 - Ann Lee - Mar 3, 2026 1000 AM/a.ipynb": desk.EIGHT,
        "12-34 - Ann Lee - Mar 3, 2026 1100 AM/b.ipynb": '{"cells": [',
    }
    download, course = desk.zip(files), desk.write("course.toml", course)
    [(id, row)] = desk.grade(download, course=course).items()
    assert (row["score"], row["days_late"]) == ("8", "1")
    page = Page(*client_of(desk.out))
    [name] = re.findall(r'name="file" value="([^"]*attempt 1[^"]*)"', page.get("student", owner=id))
    page.act(id, "choose", file=name)
    row = desk.grade(download, course=course)[id]
    assert row["score"] == "3" and row["days_late"] in ("", "0")


def test_a_regrade_needs_a_reason_and_is_undone_step_by_step(desk, opened):
    page = opened({"ann.ipynb": desk.FIVE})
    shown = page.get("student", owner="ann")
    for bad in ({"reason": " "}, {"points": 4}, {"points": None}, {"question": "other"}):
        reply = page.send(shown, "override", **{"question": "negate", "points": 1} | bad)
        assert reply.status_code == 400
    page.act("ann", "override", question="why", points=1)
    page.act("ann", "override", question="negate", points=1)
    assert page.send(shown, "override", question="negate", points=3).status_code == 409
    page.act("ann", "override", question="negate", points=2)
    assert desk.totals()["ann"] == "8"
    for total in ("7", "6"):
        page.take_back()
        assert desk.totals()["ann"] == total


def test_marks_that_differ_are_settled_only_by_a_mark(desk, opened):
    page = opened({"ann.ipynb": desk.FIVE})
    page.act("ann", "override", question="negate", points=1)
    desk.write("given.csv", "id,question,points,comment\nann,why,2,\nann,negate,2,Close.\n")
    assert desk.totals()["ann"] == "" and page.waiting == 1
    assert "Accept the score" not in page.get("student", owner="ann")
    page.act("ann", "override", question="negate", points=1.5)
    assert page.waiting == 0 and desk.totals()["ann"] == "8.5"


def test_a_group_is_marked_once_and_keeps_existing_marks(desk, opened):
    bodies = {"a": "1 - x", "b": "-x + 1", "c": "1 - x", "d": "x[0]", "e": "x / 0"}
    files = {f"{id}.ipynb": desk.notebook(negate=body) for id, body in bodies.items()}
    page = opened(files, "c,negate,2,Seen.\n")
    [behaviour] = re.findall(r'behaviour=([^"&]+)', page.get("list"))
    shown = page.get("group", question="negate", behaviour=behaviour)
    assert "-x + 1" in shown and "These keep the marks" in shown
    assert page.send(shown, "group", points=1).status_code == 200
    assert page.send(shown, "group", points=0).status_code == 409
    assert desk.totals() == {"a": "8", "b": "8", "c": "9", "d": "7", "e": "7"}
    assert "behaviour=" not in page.get("list")
    page.take_back()
    assert desk.totals() == {"a": "7", "b": "7", "c": "9", "d": "7", "e": "7"}


def test_a_group_leaves_out_an_answer_that_is_held(desk, opened):
    files = {f"{id}/hw7.ipynb": desk.FIVE for id in ("ann", "bo", "cy")}
    page = opened(files | {"ann/b.py": "def negate(x):\n    return -x\n"})
    [behaviour] = re.findall(r'behaviour=([^"&]+)', page.get("list"))
    page.send(page.get("group", question="negate", behaviour=behaviour), "group", points=1)
    assert desk.totals() == {"ann": "", "bo": "8", "cy": "8"}


def test_plain_typing_finds_a_student(desk, opened):
    names = {"soren": "Søren", "LUKASZ": "Łukasz", "o'brien": "O\u2019Brien", "jose": "José"}
    page = opened({f"{name}.ipynb": desk.EIGHT for name in names.values()})
    for typed, name in names.items():
        assert re.findall(r">([^<]+)</a>", page.get("find", typed=typed)) == [name]


def test_evidence_is_bounded_and_written_once(desk, opened):
    opened({"ann.ipynb": '{"cells": [' + "a word\n" * 400_000})
    [path] = (desk.out / ".bellmark/evidence").iterdir()
    before = path.stat()
    desk.totals()
    assert before.st_size < 1.3 * 2**20 and path.stat().st_mtime_ns == before.st_mtime_ns


@pytest.mark.sweep
def test_the_queue_empties_in_a_browser(cold_desk, serving, browser):
    desk = cold_desk
    hostile = desk.notebook(double="x * x", why='$x^2$ <img src=x onerror="document.title=1">')
    files = {
        "ann/hw7.ipynb": hostile,
        "ann/b.py": script("1 - x"),
        "Søren.ipynb": "{ cut short",
    }
    desk.grade(desk.folder(files))
    served, page = serving(desk.out), browser.new_page()
    page.set_default_timeout(15_000)
    page.goto(f"{served.link}queue")
    page.fill("#who", "Kim")
    page.click(".open a:text('Søren')")
    page.wait_for_selector("pre:text('cut short')")
    page.click("text=Accept the score")
    page.get_by_label("Reason for choosing ann/b.py").fill("She asked for this one.")
    assert page.title().startswith("Needs a person")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Needs a person: 0")
    page.fill("#find", "soren")
    page.click("#found a")
    page.wait_for_selector("#entry h2:has-text('Søren')")
    page.select_option("[name=question]", "total")
    page.get_by_label("Points or days").fill("4")
    page.get_by_label("Reason for the change").fill("Sent by mail.")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Settled: 3")
    page.close()
    served.stop()
    rows = {row["id"]: row for row in desk.table("grades.csv")}
    assert (rows["ann"]["score"], rows["Søren"]["total"]) == ("5", "4")
