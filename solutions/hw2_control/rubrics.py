"""The rubrics of the written questions. Students are shown the items that they are given."""

from autograder.authoring import Item

CLIFF_ROUTES = [
    Item(
        "full",
        "Full marks: Q-learning's target assumes greedy play, so it learns the optimal path along "
        "the edge and falls while exploring. SARSA's includes its exploration, so it keeps away "
        "and earns more. As ε falls slowly to zero, both reach the optimal path.",
        3,
    ),
    Item(
        "no-limit",
        "Both learners are explained from their targets. Missing or wrong: as ε falls slowly to "
        "zero, SARSA too reaches the optimal path.",
        2,
    ),
    Item(
        "no-targets",
        "The outcomes and the effect of a falling ε are right, but the targets are not used: "
        "Q-learning's takes the best next action, and SARSA's the one really taken, which may "
        "explore.",
        2,
    ),
    Item(
        "plot-only",
        "Q-learning does find the better policy, and SARSA earns more while learning. The reason "
        "in their targets, and the effect of a falling ε, are missing.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "swapped",
        "The learners are swapped: Q-learning takes the edge, and SARSA the safe route.",
        -1,
    ),
    Item(
        "explores-more",
        "Both explore with the same ε. They differ in whether the target counts that exploration.",
        -0.5,
    ),
]

MAXIMISATION_BIAS = [
    Item(
        "full",
        "Full marks: the maximum of noisy estimates is too high on average. Tables that learn "
        "from the same samples share their errors, so the one that values an action is as wrong "
        "as the one that chose it.",
        3,
    ),
    Item(
        "vague-tables",
        "The bias of the maximum is right. You say that updating both tables is worse, but not "
        "why: the same samples give them the same errors, so they act as one table.",
        2,
    ),
    Item(
        "maximum-only",
        "The maximum of noisy estimates is indeed too high on average. Missing: tables that learn "
        "from the same samples share their errors.",
        1.5,
    ),
    Item(
        "tables-only",
        "Tables that learn from the same samples do share their errors. Missing: the maximum of "
        "noisy estimates is too high on average.",
        1.5,
    ),
    Item(
        "noise-only",
        "The rewards at B are noisy, but noise alone averages out. It is taking the maximum that "
        "makes the value too high.",
        0.5,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "exploration",
        "The overestimate comes from the maximum in the target, not from ε-greedy exploration.",
        -0.5,
    ),
]
