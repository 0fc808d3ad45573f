"""The rubrics of the written questions. Students are shown the items that they are given."""

from autograder.authoring import Item

CHOOSING_LAMBDA = [
    Item(
        "full",
        "Full marks: the best λ is about 0 for one episode, 0.8 to 0.9 for ten, and 1 for a "
        "hundred. Averaging shrinks variance but not bias, and a larger λ trades bias for "
        "variance. An exact critic has no bias, so λ = 0 is best.",
        3,
    ),
    Item(
        "no-exact-critic",
        "The readings and the reason are right. Missing or wrong: an exact critic has no bias, so "
        "λ = 0, with the least variance, is best.",
        2,
    ),
    Item(
        "no-reason",
        "The readings and the exact critic are right. Missing: a larger batch shrinks variance "
        "but not bias, so it can afford a larger λ.",
        2,
    ),
    Item(
        "plot-only",
        "The best λ does grow with the batch. Missing: averaging shrinks variance but not bias, "
        "and with an exact critic λ = 0 is best.",
        1,
    ),
    Item(
        "trade-only",
        "λ does trade bias for variance. Missing: a larger batch shrinks only the variance, so "
        "the best λ grows with it, and with an exact critic λ = 0 is best.",
        0.5,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "readings",
        "The best λ is missing or misread. It is about 0 for one episode, 0.8 to 0.9 for ten, and "
        "1 for a hundred.",
        -1,
    ),
    Item(
        "swapped",
        "Bias and variance are swapped: a small λ has the critic's bias, and a large λ the "
        "variance of the return.",
        -1,
    ),
]

LEARNING_FROM_FAILURE = [
    Item(
        "full",
        "Full marks: reward-to-go gives every step the weight 0, so there is no gradient. The "
        "critic remembers earlier successes, so climbing has a positive advantage and falling a "
        "negative one. Before the first success a critic of zeros does not help.",
        3,
    ),
    Item(
        "no-first-success",
        "Both gradients are right. Missing or wrong: before the first success a critic of zeros "
        "has only zero errors, so it does not help.",
        2,
    ),
    Item(
        "no-source",
        "The zero gradient and the critic of zeros are right. Missing: the critic's values come "
        "from earlier successes, so climbing has a positive advantage and falling a negative one.",
        2,
    ),
    Item(
        "zero-only",
        "Reward-to-go does give no gradient. Missing: the critic remembers earlier successes, and "
        "a critic of zeros does not help before the first one.",
        1,
    ),
    Item(
        "critic-only",
        "The critic does remember earlier successes. Missing: reward-to-go gives no gradient, and "
        "a critic of zeros does not help before the first success.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "negative",
        "With reward-to-go, failed episodes are not pushed down. Every weight is 0, so the "
        "gradient is zero.",
        -1,
    ),
]
