"""Running only the chosen statements leaves an answer as running all of them does."""

import contextlib

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from bellmark.reading.notebooks import Cell
from bellmark.reading.program import KitCells, Program

TEMPLATES = [
    "{a} = [{n}]",
    "{a} = {n}",
    "{a} = {b}",
    "{a} = {b} = [{n}]",
    "{a} = [{b}]",
    "{a}.append({n})",
    "{a}.append({b})",
    "{a}[0] = {n}",
    "{a}[-1].append({n})",
    "{a} += [{n}]",
    "del {a}[0]",
    "for {a} in [{b}]: {a}.append({n})",
    "[{a}.append(i) for i in range({n})]",
    "print(({a} := [{n}]))",
    "def {f}(): {a}.append({n})",
    "def {f}(): return {a}",
    "def {f}(x={a}): x.append({n})",
    "def {f}():\n    global {a}\n    {a} = [{n}]",
    "def {f}(x=[]):\n    x.append({n})\n    return x",
    "def {f}(x={a}.append({n})): return x",
    "def {f}(): return {g}()",
    "{f} = {a}.pop",
    "{f} = lambda: {a}.append({n})",
    "{f}()",
    "{f}()",
    "{a} = {f}()",
    "{f}().append({n})",
    "class K:\n    kept = {a}\n    kept.append({n})",
    "globals()['{a}'] = [{n}]",
]
DATA, FUNCTIONS = st.sampled_from("abc"), st.sampled_from("fg")
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(TEMPLATES),
    **{"a": DATA, "b": DATA, "f": FUNCTIONS, "g": FUNCTIONS, "n": st.integers(1, 9)},
)


def outcome(codes):
    namespace = {"print": id}
    for code in codes:
        with contextlib.suppress(Exception):
            exec(code, namespace)
    try:
        return repr(namespace["answer"]())
    except Exception:
        return None


@settings(derandomize=True, deadline=None, max_examples=800, database=None, phases=[Phase.generate])
@given(st.lists(STATEMENTS, min_size=3, max_size=9), st.sampled_from(["a", "f()"]))
def test_skipped_statements_make_no_difference(statements, result):
    sources = ["a = []", "b = []", f"def answer(): return {result}", *statements]
    program = Program([Cell("code", source) for source in sources], ["answer"], KitCells([]))
    everything = outcome(sources)
    if everything is not None:
        assert outcome(s.code for s in program.statements) == everything, "; ".join(sources)
