"""A loop is stopped early only if it could never have ended."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.sandbox import endless
from autograder.sandbox.forks import ENDLESS

STUCK = {
    "delta is never reset": """
        V, delta = np.zeros(3), 1.0
        while delta > 1e-8:
            for s in range(3):
                old, V[s] = V[s], 1 + 0.5 * V[s]
                delta = max(delta, abs(old - V[s]))
    """,
    "two actions swap": "a = np.arange(2)\nwhile a[0] != a[1]:\n    a = a[::-1].copy()",
    "through helpers": """
        def last(n): return n and last(n - 1)
        while not last(2): epsilon_greedy_probs(np.zeros(2), 0.5)
    """,
    "under a bare except": "while True:\n    try:\n        while 1: pass\n    except: pass",
}
# Each goes round thousands of times with no change in its own variables.
ENDING = {
    "a global": "global G\nG = 0\nwhile G < 5000: G += 1",
    "a helper's global": "def up():\n    global G\n    return (G := G + 1)\nwhile up() % 5000: 0",
    "a closure": "def make(n): return lambda: n.pop()\nf = make([0] + [1] * 5000)\nwhile f(): 0",
    "a default": "def f(n=[0] + [1] * 5000): return n.pop()\nwhile f(): pass",
    "a function's attribute": "def f(): pass\nf.n = 0\nwhile f.n < 5000: f.n += 1",
    "a module's attribute": "np.n = 0\nwhile np.n < 5000: np.n += 1",
    "a class's attribute": "C = type('C', (), {'n': [0] + [1] * 5000})\nwhile C.n.pop(): pass",
    "an array's base": "a = np.zeros(2)[:1]\nwhile a.base[1] < 5000: a.base[1] += 1",
    "a huge array's end": "a = np.zeros(10**6)\nwhile a[-1] < 5000: a[-1] += 1",
    "an array of objects": "a = np.array([None, [1] * 5000], object)\nwhile a[1]: a[1].pop()",
    "an iterator": "it = iter([1] * 5000)\nwhile next(it, 0): pass",
    "an outer loop": "for _ in [0] * 5000:\n    while True: break",
    "np.random": "while np.random.rand() > 1e-4: pass",
    "np.matlib": "while np.matlib.rand(1)[0, 0] > 1e-4: pass",
    "a generator": "g = np.random.default_rng()\nwhile g.integers(10**4): pass",
    "a clock": "end = time.time() + 0.01\nwhile time.time() < end: pass",
    "a helper's import": """
        def now():
            from time import time
            return time()
        end = now() + 0.02
        while now() < end: pass
    """,
    "a yield": "def ones():\n    while True: yield 1\nsum(x for x, _ in zip(ones(), range(5000)))",
    "another thread": "flag = []\nstart_timer(flag)\nwhile not flag: pass",
}
UNDISTURBED = {
    "resize": "a = np.zeros(0)\nwhile len(a) < 500: a.resize(len(a) + 1)",
    "locals": "n = 0\nwas = locals()\nwhile n < 500: n += 1\nassert was['n'] == 0",
    "deep nesting": "sys.setrecursionlimit(10**6)\na, n = (), 0\nwhile n < 3e5: a, n = (a,), n + 1",
    "many short loops beside a long list": """
        values = list(np.ones(10**4))
        for _ in range(1000):
            n = 0
            while n < 70: n += 1
    """,
}
SET_UP = """
    import sys, threading, time, numpy.matlib
    G = 0
    def start_timer(flag): threading.Timer(0.02, flag.append, [1]).start()
"""


@pytest.mark.parametrize("loop", STUCK.values(), ids=STUCK)
def test_a_loop_that_repeats_itself_is_stopped_and_explained(grade, notebook, loop):
    cells = notebook().begin("glie_epsilon", loop)
    graded = grade(cells)
    assert graded.full == cells.solved - {"glie_epsilon"}
    assert graded.of["glie_epsilon"].message == f"It {ENDLESS}."


@pytest.mark.parametrize("loop", ENDING.values(), ids=ENDING)
def test_a_loop_whose_progress_is_out_of_sight_is_left_to_end(grade, notebook, loop):
    cells = notebook().scratch(SET_UP, at=2).begin("glie_epsilon", loop)
    assert grade(cells).full == cells.solved


@pytest.mark.parametrize("loop", UNDISTURBED.values(), ids=UNDISTURBED)
def test_looking_at_a_loop_does_not_disturb_it(grade, notebook, loop):
    cells = notebook().scratch(SET_UP, at=2).begin("glie_epsilon", loop)
    assert grade(cells).full == cells.solved


def test_loops_are_left_as_they_are_for_numba(grade, notebook):
    numba = "%%writefile numba.py\ndef njit(f): return None if f.__code__.co_names else f"
    cells = notebook().scratch(numba).scratch("from numba import njit")
    cells.scratch("@njit\ndef down(k):\n    while k > 0: k -= 1")
    assert grade(cells.begin("glie_epsilon", "down(3)")).full == cells.solved


def nested(blocks):
    def under(*heads):
        return st.tuples(*[blocks] * len(heads)).map(
            lambda bodies: [
                line
                for head, body in zip(heads, bodies, strict=True)
                for line in (head, *(f"    {inner}" for inner in body))
            ]
        )

    loop = "while (x := tick()) % 5:"
    compound = st.one_of(
        under(loop),
        under(loop, "else:"),
        under("if tick() % 2:", "else:"),
        under("try:", "except ZeroDivisionError:", "finally:"),
    )
    return compound | st.builds(list.__add__, blocks, compound | blocks)


LINES = st.sampled_from(["tick(x)", "break", "continue", "1 / (x % 3)", "return x"])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.recursive(LINES.map(lambda line: [line]), nested, max_leaves=12))
def test_a_watched_loop_does_what_the_loop_did(lines):
    def trace(node):
        calls = []
        namespace = {"tick": lambda *noted: calls.append(noted) or max(0, 99 - len(calls))}
        exec(compile(ast.Module([node], []), "cell", "exec"), namespace)
        try:
            return calls, namespace["f"]()
        except ZeroDivisionError as error:
            return calls, "error", error.__traceback__.tb_next.tb_lineno

    endless.watch_loops(pytest.fail)
    body = "\n        ".join(lines)
    (node,) = ast.parse(f"def f():\n    while (x := tick()) % 7:\n        {body}").body
    watched = endless.with_loops_watched(node)
    assert isinstance(node.body[0], ast.While) and isinstance(watched.body[0], ast.For)
    assert trace(watched) == trace(node)
