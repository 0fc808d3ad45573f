import json
import re

import pytest

from autograder.marking import pile

ITEMS = [("Names the cause", 1.5), ("Gives an example", 0.5), ("Wrong sign", -1)]


def hand_in(desk, answers):
    files = {f"student{n}.ipynb": desk.notebook(why=text) for n, text in enumerate(answers)}
    return desk.grade(desk.folder(files))


def numbered(count):
    return [f"Reason number {n}." for n in range(count)]


def totals(desk):
    return {row["id"]: row["total"] and float(row["total"]) for row in desk.table("grades.csv")}


class Marker:
    """A browser tab."""

    def __init__(self, browser, link, who):
        self.page, self.errors, self.requests = browser.new_page(), [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda sent: self.requests.append(sent.url))
        self.page.goto(link)
        self.type(f"{who}\n")

    def type(self, keys):
        self.page.keyboard.type(keys)
        self.page.wait_for_selector("body[aria-busy=false]")

    def text(self, id):
        return self.page.inner_text(f"#{id}")

    @property
    def number(self):
        return int(re.search(r"\d+", self.text("answer"))[0])

    def save_item(self, button, text, points):
        self.page.click(button)
        self.type(f"{text}")
        self.page.fill("#item-points", str(points))
        self.type("\n")


@pytest.fixture
def marker(browser):
    opened = []
    yield lambda *of: opened.append(Marker(browser, *of)) or opened[-1]
    for each in opened:
        each.page.close()
        assert each.errors == []


def test_forty_answers_typed_without_a_pause_survive_a_kill(desk, serving, marker):
    hand_in(desk, numbered(40))
    served = serving(desk.out)
    ann = marker(served.link, "Ann")
    for item in ITEMS:
        ann.save_item("#add", *item)
    ann.save_item("#add", "Full marks", 2)
    ann.type("14")
    assert ann.page.is_visible("#too-much")
    ann.type("uu")
    ann.page.evaluate("""() => {
        const answer = document.getElementById("answer");
        window.seen = [answer.innerText];
        new MutationObserver(() => seen.push(answer.innerText)).observe(answer, {childList: true});
    }""")
    ways = {"1": 1.5, "12": 2, "13": 0.5, "3": 0, "p1,25\n": 1.25, "121": 0.5, "hcSo 1 f\n": 1}
    typed = [list(ways)[n % len(ways)] for n in range(40)]
    ann.type("".join(f"{keys}\n" for keys in typed))
    assert (ann.text("progress"), ann.text("names")) == (
        "40 of 40 marked",
        "Every answer is marked",
    )
    order = [int(n) for n in re.findall(r"\d+", " ".join(ann.page.evaluate("seen")))]
    assert order not in (sorted(order), sorted(order, key=str))
    served.kill()
    serving(desk.out)
    assert totals(desk) == {f"student{n}": 8 + ways[k] for n, k in zip(order, typed, strict=True)}


def test_one_level_replaces_another_and_keeps_a_deduction(desk, serving, marker):
    hand_in(desk, numbered(1))
    ann = marker(serving(desk.out).link, "Ann")
    for item in [("Nearly", 1.5), ("Half", 1), ("A slip", -0.25)]:
        ann.save_item("#add", *item)
    ann.type("132")
    assert ann.text("score") == "0.75 of 2 points"


def test_two_markers_share_the_pile_and_an_edit_reaches_every_total(desk, serving, marker):
    hand_in(desk, numbered(8))
    served = serving(desk.out)
    ann, bo = marker(served.link, "Ann"), marker(served.link, "Bo")
    ann.save_item("#add", *ITEMS[0])
    ann.save_item("#add", *ITEMS[1])
    bo.page.check("#show-names")
    bo.type("")
    assert f"student{bo.number}" in bo.text("names")
    expected = {}
    for _ in range(4):
        expected |= {f"student{ann.number}": 9.25, f"student{bo.number}": 9.75}
        ann.page.keyboard.type("1\n")
        bo.type("12\n")
        ann.type("")
    assert len(expected) == 8
    ann.page.keyboard.press("ArrowLeft")
    ann.type("cSee the notes.\n")
    assert "Saved by Ann, 20" in ann.text("by")
    assert ann.text("usual") == "See the notes."
    ann.type("0")
    assert ann.text("score") == "0 of 2 points"
    ann.type("uu")
    assert (ann.text("score"), ann.text("usual")) == ("1.5 of 2 points", "")
    bo.save_item(".edit >> nth=0", "", 1.25)
    served.stop()
    assert totals(desk) == expected


def test_an_answer_runs_nothing_and_a_refusal_stops_the_keys_after_it(desk, serving, marker):
    hostile = (
        "**Bold** <script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>\n\n"
        "![a](/fetched.png) <style>@import '/fetched.css'; #marks { display: none }</style>\n\n"
        "<iframe src='/fetched'></iframe> <meta http-equiv=refresh content='0;/fetched'>\n\n"
        "<button data-key=f>x</button> <p id=score>9</p> [link](javascript:window.ran=1)"
    )
    hand_in(desk, [hostile, f"{hostile} Again."])
    ann = marker(serving(desk.out).link, "Ann")
    assert ann.text("answer strong") == "Bold"
    active = "script, style, iframe, meta, button, [id], [onerror], [href^=javascript]"
    assert ann.page.locator("#answer").locator(active).count() == 0
    first = ann.text("answer")
    ann.page.evaluate("""() => ["7", "Enter", "f"].forEach(key =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""")
    ann.type("")
    assert "no item with that number. What you typed after that was ignored" in ann.text("problem")
    assert (ann.text("answer"), ann.text("progress")) == (first, "0 of 2 marked")
    assert ann.page.evaluate("window.ran") is None
    assert [url for url in ann.requests if "fetched" in url or url.endswith("/x")] == []


class Tab:
    """The page's requests, without a browser."""

    def __init__(self, served, name="Ann"):
        (self.client, self.prefix), self.name, self.answer = served, name, None

    def ask(self, path, **more):
        handle = self.answer["handle"] if self.answer else ""
        asked = {"question": "why", "tab": self.name, "who": self.name, "handle": handle, **more}
        url = f"{self.prefix}written/{path}"
        if path in ("open", "leave"):
            view = self.client.get(url, query_string={"asked": json.dumps(asked)}).json
        else:
            view = self.client.post(url, json=asked).json
        self.answer = view.get("answer", self.answer)
        return view

    def next(self, **more):
        return self.ask("open", next=True, **more)

    def mark(self, **change):
        return self.ask("mark", **self.answer["draft"] | change)


def test_no_name_is_sent_until_it_is_asked_for(desk, client_of):
    hand_in(desk, numbered(1))
    ann = Tab(client_of(desk.out))
    assert "student0" not in json.dumps([ann.next(), ann.mark(points=1)])
    assert "student0" not in ann.client.get(ann.prefix).text
    assert "student0" in ann.ask("open", names=True)["answer"]["names"]


def test_a_lease_ends_when_its_tab_leaves_or_falls_silent(desk, client_of, monkeypatch):
    hand_in(desk, numbered(1))
    served = client_of(desk.out)
    ann, bo = Tab(served), Tab(served, "Bo")
    assert ann.next()["answer"]
    assert not bo.next()["answer"]
    ann.ask("leave")
    with monkeypatch.context() as patch:
        patch.setattr(pile, "LEASE_SECONDS", 0)
        assert bo.next()["answer"]
    assert ann.next()["answer"]
    assert "Another marker" in bo.mark(points=1)["error"]
    ann.mark(points=2)
    ann.next()
    assert "Ann has just changed" in bo.mark(points=1)["error"]
    assert bo.ask("open")["answer"]["points"] == 2
    bo.mark(points=1)
    assert "Bo has just changed" in ann.ask("undo")["error"]


def test_blank_answers_take_one_action_unless_held(desk, client_of):
    desk.write("in/damaged.ipynb", desk.notebook()[:-30])
    desk.write("in/moved.ipynb", desk.notebook().replace("## Written: why", "My thoughts"))
    hand_in(desk, ["", "", "Because."])
    ann = Tab(client_of(desk.out))
    assert ann.next()["blanks"] == 2
    assert ann.ask("blanks")["done"] == 2
    assert ann.ask("undo")["done"] == 0
    ann.ask("blanks")
    marks = {id: row["why"] for id, row in desk.grade(desk.root / "in").items()}
    assert {id: mark for id, mark in marks.items() if mark} == {"student0": "0", "student1": "0"}


def test_a_sheets_mark_is_kept_by_a_comment_and_a_dispute_comes_up_again(desk, client_of):
    hand_in(desk, numbered(1))
    desk.write("out/marks.csv", "id,question,points\nstudent0,why,1\n")
    hand_in(desk, numbered(1))
    ann = Tab(client_of(desk.out))
    assert not ann.next()["answer"]
    assert "marks.csv" in ann.next(marked_too=True)["answer"]["by"][0]
    assert ann.mark(comment="Good.")["answer"]["points"] == 1
    desk.write("out/marks.csv", "id,question,points\nstudent0,why,2\n")
    hand_in(desk, numbered(1))
    assert "gives 2" in ann.next()["answer"]["notices"][0]
    assert "disagree" in ann.mark(comment="Hm.")["error"]
    assert ann.mark(points=1.5)["done"] == 1
    assert "gives 2" in ann.ask("undo")["answer"]["notices"][0]


def test_a_changed_answer_needs_another_look(desk, client_of):
    hand_in(desk, ["First."])
    ann = Tab(client_of(desk.out))
    ann.next()
    ann.mark(points=1)
    hand_in(desk, ["Second."])
    assert "another answer" in ann.mark(points=2)["error"]
    view = ann.next()
    assert view["done"] == 0
    assert "has changed" in view["answer"]["notices"][0]
    assert (ann.mark()["done"], ann.answer["points"]) == (1, 1)


def test_item_edits_are_checked_and_undone(desk, client_of):
    hand_in(desk, numbered(1))
    ann = Tab(client_of(desk.out))
    ann.next()
    assert "from -2 to 2" in ann.ask("item", text="Much", points=3)["error"]
    assert "from 0 to 2" in ann.mark(points=3)["error"]
    (item,) = ann.ask("item", text="Right", points=2)["rubric"]
    ann.mark(items=[item["id"]])
    edit = {"item": item["id"], "replaces": item["replaces"], "text": "Nearly", "points": 1}
    assert ann.ask("item", **edit)["answer"]["points"] == 1
    assert "just changed" in ann.ask("item", **edit)["error"]
    assert [ann.ask("undo")["answer"]["points"] for _ in range(2)] == [2, None]
