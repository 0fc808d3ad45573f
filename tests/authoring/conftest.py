import pytest

from autograder.cli import main


@pytest.fixture
def bellmark(tmp_path, monkeypatch, capfd):
    """Run the command in a folder outside the checkout. Returns its status and all it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([*map(str, arguments)])
        return status, "".join(capfd.readouterr())

    return run


@pytest.fixture
def mine(bellmark, tmp_path):
    """A new homework. Calling the result edits one of its files."""
    assert bellmark("new", "mine")[0] == 0

    def edit(old, new, file="homework.py"):
        path = tmp_path / "mine" / file
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), encoding="utf-8")

    return edit
