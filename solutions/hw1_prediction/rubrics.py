"""The rubrics of the written questions. Students are shown the items that they are given."""

from autograder.authoring import Item

MISLEADING_BOOTSTRAP = [
    Item(
        "full",
        "Full marks: TD assumes that blue is Markov, so that its future does not depend on how it "
        "was reached, and you give a task in which the way there matters but blue does not show "
        "it.",
        5,
    ),
    Item(
        "vague-task",
        "The assumption is right: blue is Markov. Your task does not make clear what differs "
        "between the two ways into blue, such as something that pink breaks and blue does not "
        "show.",
        4,
    ),
    Item(
        "assumption-only",
        "The assumption is right: blue is Markov. No task is given in which it fails, as it does "
        "when two different situations both look like blue.",
        3,
    ),
    Item(
        "task-only",
        "Your task works, but the assumption is not stated: that what follows blue does not "
        "depend on how blue was reached (the Markov property).",
        3,
    ),
    Item(
        "bootstraps",
        "TD does update pink from its estimate of blue. The question is what that assumes: that "
        "what follows blue does not depend on how blue was reached.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "noise",
        "Random rewards or a poor first estimate do not break the assumption. Something hidden "
        "that depends on the path does.",
        -1,
    ),
    Item(
        "swapped",
        "It is TD that relies on the Markov property. Monte Carlo uses only the returns that "
        "really followed pink.",
        -1,
    ),
]

BEST_N = [
    Item(
        "full",
        "Full marks: a middle n, about 4, does best. n = 1 leans on wrong estimates and spreads "
        "news slowly (bias). n = 64 sums many random steps (variance), which takes a smaller α to "
        "average out.",
        5,
    ),
    Item(
        "no-step-size",
        "The best n, the bias and the variance are right. Missing: a larger n has noisier "
        "targets, and a smaller α averages over more of them.",
        4,
    ),
    Item(
        "one-side",
        "Only one end is explained. n = 1 is biased by the wrong estimates that it leans on, and "
        "n = 64 has the variance of many random steps, which a smaller α averages out.",
        3,
    ),
    Item(
        "no-causes",
        "Bias and variance are named, but not their causes: wrong estimates in a short target, "
        "and many random steps in a long one.",
        2,
    ),
    Item(
        "plot-only", "The best n is read from the plot, but not explained by bias and variance.", 1
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item("best-n", "The best n is missing or misread. It is about 4.", -1),
    Item(
        "swapped",
        "Bias and variance are swapped: a small n has the bias, and a large n the variance.",
        -2,
    ),
]
