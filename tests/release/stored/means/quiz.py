"""Problems for `bellmark quiz`. Delete this file if you want none."""

from numpy.random import RandomState

from autograder.authoring import Draft, Step, pick, problem, wholes


@problem("A running mean", "update_mean", ["off-by-one", "backwards", "no-error"])
def running_mean(rng: RandomState) -> Draft:
    (mean, sample), n = wholes(rng, 2, 1, 30), pick(rng, 3, 4, 5)
    return Draft(
        given=f"The mean of {n - 1} samples is {mean}. The next sample is {sample}.",
        ask="What is the mean now?",
        solve=lambda update_mean: update_mean(mean, sample, n),
        working=[Step("m + (x − m) / n", f"{mean} + ({sample} - {mean}) / {n}")],
    )
