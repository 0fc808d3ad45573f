"""The pages, in a real browser."""

import shutil

import pytest

OFFLINE = ["gpu", "quic", "background-networking", "component-update", "sync"]
MARKUP = "<img src=x onerror=alert(1)></pre><script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in OFFLINE)]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda sent: sent.url.startswith("file:") or complaints.append(sent.url))
    yield page
    page.close()
    assert complaints == []


def listed(page):
    return page.locator("#students tbody tr:visible td:first-child a").all_inner_texts()


def test_the_report_leads_from_a_misconception_to_a_students_code(desk, page):
    contents = {f"s{n:03}.ipynb": desk.EIGHT for n in range(110)}
    contents |= {"zoé #1.ipynb": desk.THREE, "ada.ipynb": desk.THREE, "cut.ipynb": "{"}
    contents |= {"gus.ipynb": desk.FIVE, "eve.ipynb": desk.notebook(negate="1 - abs(x)")}
    desk.grade(desk.folder(contents))
    page.goto((desk.out / "index.html").as_uri())
    assert len(listed(page)) == 100
    assert "cut" in page.inner_text("#attention")
    assert page.locator("#unrecognised summary").all_inner_texts() == ["2 students in negate"]
    assert page.locator("#questions code").all_inner_texts() == ["double", "negate"]
    page.click("#more")
    page.click("th >> text=Code of")
    assert listed(page)[:3] == ["cut", "ada", "zoé #1"]

    page.click("#misconceptions >> text=2 of 114")
    assert listed(page) == ["ada", "zoé #1"]
    page.click("#filter")
    page.fill("#search", "ZOE")
    assert listed(page) == ["zoé #1"]
    page.click("#students tbody tr:visible >> text=code")
    assert "return x * x" in page.inner_text("body")
    page.click("text=Feedback")
    assert page.inner_text("#total") == "3 of 10 points so far"
    assert "Twice is not squared." in page.inner_text("#double")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_student_text_stays_text_and_with_its_author(desk, page):
    name = "=1+1;@A1 <img src=x>"
    hostile = desk.notebook(f"int({MARKUP!r})", why=MARKUP)
    [id, _] = desk.grade(desk.folder({f"{name}.ipynb": hostile, "quillada.ipynb": desk.THREE}))
    assert id == "'=1+1;'@A1 <img src=x>" == desk.table("marks.csv")[0]["id"]
    own = [f"students/{name}/{each}.html" for each in ("code", "feedback")]
    for each in ["index.html", "written/why.html", *own]:
        page.goto((desk.out / each).as_uri())
        assert MARKUP in page.text_content("body")
        assert page.locator("img").count() == 0
    assert "quillada" not in page.content() and desk.text("seed").strip() not in page.content()

    desk.write("out/marks.csv", desk.text("marks.csv").replace(",why,,", ",why,2,"))
    assert desk.grade(desk.root / "in")[id]["total"] == "5"


def test_an_overridden_question_shows_the_staffs_points(desk, page):
    desk.write("out/marks.csv", "id,question,points,comment\nada,double,5,A fair reading\n")
    desk.grade(desk.folder({"ada.ipynb": desk.THREE}))
    for name in ("index.html", "students/ada/code.html", "students/ada/feedback.html"):
        page.goto((desk.out / name).as_uri())
        assert page.locator(".question.wrong, .bar .wrong").count() == 0
        assert "0 / 5" not in page.inner_text("body") and "Twice" not in page.inner_text("body")
    assert "5 / 5" in page.inner_text("#double") and "A fair reading" in page.inner_text("#double")


def test_a_written_answers_own_pictures_are_shown(desk, page):
    dot = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
    why = f'See ![a plot]({dot}) and <img src="{dot}" onload="alert(1)"> but ![b](b.png) {MARKUP}'
    desk.grade(desk.folder({"ada.ipynb": desk.notebook(why=why)}))
    for name in ("written/why.html", "students/ada/feedback.html"):
        page.goto((desk.out / name).as_uri())
        assert page.evaluate("[...document.images].map(each => each.naturalWidth)") == [1, 1]
        assert MARKUP in page.inner_text("body") and "base64" not in page.inner_text("body")


def test_a_misconception_has_a_statement_its_question_and_a_sample(desk, page):
    desk.grade(desk.folder({"ada.ipynb": desk.THREE, "bo.ipynb": desk.EIGHT}))
    page.goto((desk.out / "index.html").as_uri())
    assert page.inner_text(".misconception h3") == "1 of 2 makes this mistake: D1"
    for text in ("Twice is not squared.", "Return twice x.", "return x * x"):
        assert text in page.inner_text(".misconception")
    assert "bellmark mark OUT" in page.inner_text("#next")


def test_a_link_lands_on_the_graded_code_and_back_keeps_the_view(desk, page):
    padding = "".join(f"def helper_{n}():\n    pass\n\n" for n in range(60))
    script = f"def negate(x):\n    return 0\n\n{padding}def negate(x):\n    return 1 - x\n"
    long = desk.notebook(extra=script)
    desk.grade(desk.folder({"ada.ipynb": long, "al.ipynb": long, "abe.ipynb": desk.EIGHT}))
    page.goto((desk.out / "index.html").as_uri())
    page.click("#questions >> text=negate")
    page.click("th >> text=Student", click_count=2)
    page.fill("#search", "a")
    page.click("#students tbody tr:visible >> text=code")
    page.wait_for_url("**/al/code.html#negate")
    assert page.inner_text(":target pre") == "def negate(x):\n    return 1 - x"
    assert page.locator(":target").bounding_box()["y"] < page.viewport_size["height"]
    page.go_back()
    assert listed(page) == ["al", "ada"] and page.input_value("#search") == "a"
    assert "negate" in page.inner_text("#filter")


def test_search_finds_names_from_plain_typing(desk, page):
    names = {"soren": "Søren", "lukasz": "Łukasz", "o'brien": "O’Brien", "obrien": "O’Brien"}
    desk.grade(desk.folder({f"{name}.ipynb": desk.EIGHT for name in names.values()}))
    page.goto((desk.out / "index.html").as_uri())
    for typed, name in [*names.items(), ("SØREN", "Søren")]:
        page.fill("#search", typed)
        assert listed(page) == [name]


def test_the_report_shows_deadlines_and_overrides(desk, page):
    rules = "[homework.hw7]\ndue = 2026-03-01T12:00:00Z\nextensions = { bo = 2026-03-05T12:00:00Z }"
    rows = "ada,double,4,A fair reading\ncy,days_late,2,Came by email\n"
    desk.write("out/marks.csv", f"id,question,points,comment\n{rows}")
    files = desk.folder({f"{id}.ipynb": desk.THREE for id in ("ada", "bo", "cy")})
    desk.grade(files, course=desk.write("course.toml", rules))
    page.goto((desk.out / "index.html").as_uri())
    for text in ("Due 2026-03-01 12:00", "until 2026-03-05 12:00", "2 days late"):
        assert text in page.inner_text("#deadlines")
    assert "double\t0 → 4\tA fair reading" in page.inner_text("#overrides")
    for tag, ids in {"late": ["cy"], "extended": ["bo"], "overridden": ["ada", "cy"]}.items():
        page.click(f"[data-tag={tag}]")
        assert listed(page) == ids
    assert page.locator("#students tbody td").nth(1).inner_text() == "7"
