"""An author's slip is a message that says where it is, never a traceback."""

import pytest

DOCSTRING = (
    '"""Return the mean of n samples, given the mean of the first n − 1 and the last sample."""'
)
CASE = '{"mean": between(rng, 1, 3), "sample": between(rng, 5, 9), "n": n}'
CRITERIA = '[Criterion("The new mean is right", 2, samples)]'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-> Cases:", "-> Cases", "homework.py, line 15: SyntaxError"),
        ("between(rng, 1, 3)", "betwixt(rng, 1, 3)", "homework.py, line 17: NameError"),
        ("variants=", "variant=", "unexpected keyword argument 'variant'"),
        ("from pathlib", "import quiz\nfrom pathlib", "write `from .quiz import ...`"),
        ("HOMEWORK =", "HW =", "must set HOMEWORK"),
        ("Path(__file__).parent", '"mine"', "must be Path(__file__).parent"),
        ("[UPDATE_MEAN]", "UPDATE_MEAN", "must be a list of one or more Question"),
        ("[UPDATE_MEAN]", "[UPDATE_MEAN] * 2", "update_mean is declared 2 times"),
        ("    update_mean,", '    "update_mean",', "must be its reference function"),
        ("    update_mean,", "    lambda mean: mean,", "at the top level"),
        ("n: int)", "n: int, rng)", "kind=Sample() or kind=Replay()"),
        (DOCSTRING, "", "needs a docstring"),
        (CRITERIA, "[]", "must be a list of one or more Criterion"),
        ("2, samples", "-2, samples", "positive number of points"),
        ("2, samples", "2, [{'n': 1}]", "must be a function of rng"),
        ("2, samples", "2, samples(None)", "must be a function of rng"),
        ("2, samples", "2, samples, parts='value'", "parts=['value']"),
        ("2, samples", "2, samples, parts=['changed']", "returns nothing earns the points"),
        ('"n": n}', '"n": 1}', "returns sample unchanged earns the points"),
        ("return mean + (sample - mean) / n", "return mean + (sample - mean) / n > 0", "the same"),
        ("2, samples", "2, samples, parts=['valeu']", "has no part"),
        ("samples(rng: RandomState)", "samples()", "samples must take rng"),
        (f"yield {CASE}", f"return {CASE}", "each a dict of arguments"),
        (', "n": n}', "}", "on a case that gives mean, sample"),
        ("2, samples", "2, lambda rng: [dict(mean=1, sample=2, n=3)]", "no case depends on rng"),
        ('{"/ n":', '{"// n":', "off-by-one: '// n' must occur exactly once"),
        ('"/ (n + 1)"', '"/ (n + 1"', "off-by-one is not valid Python"),
        ('"/ (n + 1)"', '"/ (m + 1)"', "off-by-one does not run"),
        ('"/ (n + 1)"', '"/ (m if n > 10**6 else n + 1)"', "name 'm' is not defined"),
        ('"/ (n + 1)"', '"/ (np.sqr(n) if n > 1 else 2)"', "off-by-one does not run"),
        ('"backwards"', '"off-by-one"', "off-by-one is declared 2 times"),
        ("    mistakes=[", "    kind=Variant,\n    mistakes=[", "with the brackets"),
    ],
)
def test_in_the_questions(bellmark, mine, old, new, message):
    mine(old, new)
    status, printed = bellmark("quiz", "mine", "--list")
    assert status == 2 and message in printed and "homework.py" in printed, printed


@pytest.mark.parametrize(
    ("new", "message"),
    [("# question: mean", "nothing is declared for"), ("pass", "must place update_mean")],
)
def test_in_the_lesson(bellmark, mine, new, message):
    mine("# question: update_mean", new, "lesson.md")
    status, printed = bellmark("verify", "mine")
    assert status == 2 and message in printed, printed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("/ {n}", "/ {n + 1}", "but the reference gives"),
        ("/ {n}", "/ n", "each Step must give one number"),
        ('"backwards"', '"sideways"', "which are ['off-by-one', 'backwards', 'no-error']"),
        ('"update_mean"', '"mean"', "has no question 'mean'"),
        ("3, 4, 5", "97, 101", "exact to 2 decimal"),
        ("update_mean(mean, sample, n)", "update_mean(mean)", "quiz.py, line 14: TypeError"),
    ],
)
def test_in_the_quiz(bellmark, mine, old, new, message):
    mine(old, new, "quiz.py")
    status, printed = bellmark("quiz", "mine", "-o", "out")
    assert status == 2 and message in printed and "quiz.py" in printed, printed
