"""No bytes from a worker can crash, hang or bloat the judge."""

import json
import socket

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.homework.case_sets import CaseSet
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from autograder.sandbox import wire
from autograder.sandbox.forks import Fork, Stopped
from autograder.scoring.naming import name_mistakes
from autograder.scoring.public_cases import publish
from autograder.scoring.scorer import Scorer
from bellmark.judging.plain import dumps, loads
from bellmark.judging.probe import run_calls
from bellmark.judging.public import judge_publicly

ODD = st.sampled_from(
    [
        10**400,
        float("nan"),
        np.zeros((2, 2)),
        np.zeros(0),
        np.ones(3, int),
        np.zeros((0, 3)),
        [],
        {},
    ]
)
PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.floats() | st.text(max_size=2) | ODD,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["value", "type", "changed", "error"]), inner, max_size=2)
    ),
    max_leaves=6,
)


def corrupted(value, path, replacement):
    """Replace whatever lies at the end of a path through the data."""
    if path and isinstance(value, dict) and value:
        key = list(value)[path[0] % len(value)]
        return value | {key: corrupted(value[key], path[1:], replacement)}
    if path and isinstance(value, list) and value:
        at = path[0] % len(value)
        return [*value[:at], corrupted(value[at], path[1:], replacement), *value[at + 1 :]]
    return replacement


def one_of_each_kind(folder):
    kinds = {(type(q.kind), q.kind.harness): q for q in reversed(load_homework(folder).questions)}
    return list(kinds.values())


def marks_any_reply_to(question):
    paper, honest = CaseSet(question, "seed"), {}

    @settings(derandomize=True, deadline=None, max_examples=25, database=None)
    @given(st.lists(st.integers(0, 9), min_size=1, max_size=5), PLAIN, st.booleans())
    def attempt(path, replacement, as_error):
        def run(calls):
            key = repr(calls)
            if key not in honest:
                honest[key] = loads(dumps(run_calls(question.function(), calls)))
            if as_error:
                return [{"error": replacement}] * len(calls)
            return [corrupted(seen, path, replacement) for seen in honest[key]]

        result = (scorer := Scorer(paper, run)).score()
        name_mistakes(result, scorer, run)
        assert 0 <= result.score <= question.points
        assert judge_publicly(question.id, publish(question), run).status in ("passed", "failed")

    attempt()


@pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)
def test_any_plain_reply_gets_a_mark(folder):
    for question in one_of_each_kind(folder):
        marks_any_reply_to(question)


@pytest.mark.parametrize(
    "payload",
    [
        b"\xff",
        b"[]",
        b"[" * 100_000,
        b'{"a":' + b"9" * 10_000 + b"}",
        json.dumps({"$array": "|O", "shape": [1], "bytes": "AAAAAAAAAAA="}).encode(),
        json.dumps({"$array": "<f8", "shape": [10**12, 0], "items": []}).encode(),
        json.dumps({"$array": "<f8", "shape": [10**5] * 3 + [0], "items": []}).encode(),
        json.dumps({"$record": "eval", "items": ["1"]}).encode(),
    ],
    ids=range(8),
)
def test_malformed_message_ends_the_fork(payload):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        wire.send(theirs, b'{"done":' + payload + b"}" if payload[:3] == b'{"$' else payload)
        with pytest.raises(Stopped):
            Fork(ours, 0, "", lambda: None).receive(1)


@pytest.mark.parametrize(
    "send",
    [
        "os.write(fd, b'\\x7f\\xff\\xff\\xff')",
        "os.write(fd, b'\\0\\0\\1\\0{'); time.sleep(10**6)",
        "while True: os.write(fd, b'\\0\\0\\0\\x0e{\"starting\":0}')",
    ],
    ids=["huge", "unfinished", "endless"],
)
def test_writing_to_the_judges_socket_costs_only_that_question(grade, notebook, short_limits, send):
    find = """import gc, os, socket, time
fd = next(thing.fileno() for thing in gc.get_objects() if isinstance(thing, socket.socket))"""
    cells = notebook().begin("greedy_policy", f"{find}\n{send}")
    assert grade(cells).full == cells.solved - {"greedy_policy"}
