"""The questions, with their answers: keep this folder from students."""

from pathlib import Path

from numpy.random import RandomState

from autograder.authoring import Cases, Criterion, Homework, Mistake, Question, Variant, Written, between


def update_mean(mean: float, sample: float, n: int) -> float:
    """Return the mean of n samples, given the mean of the first n − 1 and the last sample."""
    return mean + (sample - mean) / n


def samples(rng: RandomState) -> Cases:
    for n in (1, 3, rng.randint(4, 50)):
        yield {"mean": between(rng, 1, 3), "sample": between(rng, 5, 9), "n": n}


UPDATE_MEAN = Question(
    update_mean,
    [Criterion("The new mean is right", 2, samples)],
    mistakes=[
        Mistake("off-by-one", "Does n count the new sample already?", edits={"/ n": "/ (n + 1)"}),
        Mistake("backwards", "Which way should the mean move?", edits={"mean +": "mean -"}),
        Mistake(
            "no-error",
            "A share of the whole sample is added. What if it equals the mean?",
            edits={"(sample - mean)": "sample"},
        ),
    ],
    variants=[Variant("from-the-total", body="return ((n - 1) * mean + sample) / n")],
)

HOMEWORK = Homework("Means", Path(__file__).parent, [UPDATE_MEAN], written=[Written("why", "Why it settles", 3)])
