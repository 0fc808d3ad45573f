"""Who the server answers."""

import pytest

from autograder.cli import main
from autograder.common.errors import InputError
from autograder.gradebook.by_hand.journal import Marked
from autograder.marking.session import Overtaken, Session


@pytest.fixture
def out(desk):
    desk.grade(desk.folder({"ada.ipynb": desk.EIGHT}))
    return desk.out


def test_only_its_own_pages_with_the_secret_are_answered(out, client_of):
    client, prefix = client_of(out)

    def status(path=f"{prefix}totals", method="GET", **headers):
        given = {key.replace("_", "-"): value for key, value in headers.items()}
        with client.open(path, method=method, headers=given) as reply:
            return reply.status_code

    assert status() == status(f"{prefix}static/page.css") == 200
    assert status(Host="127.0.0.1:8000", Origin="http://127.0.0.1:8000") == 200
    for path in ("/", "/totals", "/secre/totals", "/static/page.css", "/é/"):
        assert status(path) == 403
    assert status(Host="elsewhere.example") == status(Host="localhost.example") == 403
    assert status(Origin="http://localhost:1") == status(method="POST", Origin="null") == 403
    assert status(Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="script") == 403
    assert "default-src 'none'" in client.get(f"{prefix}totals").headers["Content-Security-Policy"]


@pytest.mark.usefixtures("client_of")
def test_a_save_needs_sight_of_the_last_mark_and_points_in_range(out):
    one, other = Session(out), Session(out)
    one.save("Kim", Marked(owner="ada", question="why", points=1))
    other.catch_up()
    with pytest.raises(Overtaken, match="Kim"):
        other.save("Lee", Marked(owner="ada", question="why", points=2))
    for points in (-1, 6, float("nan")):
        with pytest.raises(InputError, match="0 to 5"):
            other.save("Lee", Marked(owner="ada", question="double", points=points))
    assert other.current("ada", "why").mark.points == 1


@pytest.mark.usefixtures("client_of")
def test_totals_import_nothing_from_the_folder_that_the_marker_is_in(desk, out, monkeypatch):
    monkeypatch.chdir(desk.write("unpacked/msgspec.py", "raise SystemExit('It ran.')").parent)
    session = Session(out)
    session.save("Kim", Marked(owner="ada", question="why", points=1))
    session.totals.update()
    assert (session.totals.problem, desk.table("grades.csv")[0]["total"]) == ("", "9")


def test_a_folder_that_was_not_graded_is_refused(tmp_path, capsys):
    assert main(["mark", str(tmp_path), "--no-browser"]) == 2
    assert "not an output folder" in capsys.readouterr().err
