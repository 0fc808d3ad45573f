"""The rubrics of the written questions. Students are shown the items that they are given."""

from autograder.authoring import Item

FEATURES_OR_TABLE = [
    Item(
        "full",
        "Full marks: each update teaches a whole group of states, so far fewer visits are needed. "
        "The table ends up exact. The other two cannot represent the true values.",
        5,
    ),
    Item(
        "no-limit",
        "The sharing is right, and the table does end up the most accurate. Missing: the other "
        "two cannot represent the true values, however long they learn.",
        4,
    ),
    Item(
        "sharing-only",
        "Each update does teach a whole group of states. Missing or wrong: in the end the table "
        "is exact, while the other two cannot represent the true values.",
        2,
    ),
    Item(
        "limit-only",
        "The table does end up exact, and the other two cannot represent the true values. "
        "Missing: few weights learn faster because each update teaches many states.",
        3,
    ),
    Item(
        "plot-only",
        "The curves are described, but not explained by what the states share and what the "
        "features can represent.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "fewer-weights",
        "Having fewer weights is not the whole reason for the speed: a visit to one state also "
        "teaches its neighbours.",
        -1,
    ),
    Item(
        "more-data",
        "More episodes or smaller steps would not remove the error that is left. It comes from "
        "the features.",
        -1,
    ),
]

TARGET_NETWORK = [
    Item(
        "full",
        "Full marks: without a target network, raising Q(s, a) raises its own target, and the "
        "values pass the bound of 100. With one, each copy allows one more backup, worth about "
        "one reward. The returns can look healthy either way.",
        5,
    ),
    Item(
        "no-returns",
        "Both value curves are explained. Missing or wrong: the returns can look healthy while "
        "the values are far too high, since acting needs only the order of the actions.",
        4,
    ),
    Item(
        "no-climb",
        "The runaway values and the returns are right. Missing: each copy allows one more backup, "
        "which adds about one step's reward of 1.",
        3.5,
    ),
    Item(
        "runaway-only",
        "The runaway is right: an update raises its own target. Missing: each copy adds one "
        "backup, worth about 1, and the returns can hide the trouble.",
        2.5,
    ),
    Item(
        "plot-only",
        "The curves are described, but not explained. Without a target network an update raises "
        "its own target, and with one each copy allows one more backup.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "no-cause",
        "Calling it unstable does not give the cause: states share weights, so raising Q(s, a) "
        "also raises the value in its target.",
        -1,
    ),
    Item(
        "no-values",
        "Say what the values did without a target network: they passed 100, which no true value "
        "can.",
        -0.5,
    ),
]
