"""The rubrics of the written questions. Students are shown the items that they are given."""

from autograder.authoring import Item

BROKEN_BUFFER = [
    Item(
        "full",
        "Full marks: the critic has learned the values of the buffer's mostly random behaviour, "
        "which seldom completes the long route, so the states on it look worse than the small "
        "exit. Fresh actions cost no experience, so large batches and many updates average the "
        "variance away.",
        5,
    ),
    Item(
        "no-route",
        "The critic's values and the variance are right. Missing: random behaviour seldom "
        "completes the long route, so the states on it look worse than the small exit.",
        4,
    ),
    Item(
        "no-variance",
        "The critic's values, and why they favour the small exit, are right. Missing or wrong: "
        "fresh actions cost no experience, so many of them can average the variance away.",
        3,
    ),
    Item(
        "variance-only",
        "The variance is right. Missing: the critic has learned the values of the buffer's mostly "
        "random behaviour, which seldom completes the long route.",
        2,
    ),
    Item(
        "stale-only",
        "The data is indeed old. Missing: the critic learns the values of that mostly random "
        "behaviour, which seldom completes the long route, and fresh actions cost no experience.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "discount",
        "The discount does not explain it: the repaired agent has the same one, and takes the "
        "large exit.",
        -1,
    ),
    Item(
        "no-variance-left",
        "Q with no baseline does have more variance. The repaired actor can afford it because its "
        "samples are cheap.",
        -0.5,
    ),
]

PPO_OR_SAC = [
    Item(
        "full",
        "Full marks: SAC needs a few thousand steps and PPO about ten times as many, because SAC "
        "keeps each step and learns from it many times. SAC suits the robot, where steps are "
        "costly, and PPO the simulator, as it is cheaper per step and steadier. You name a limit "
        "of the experiment.",
        5,
    ),
    Item(
        "no-limit",
        "The steps, the gap and both choices are right. Missing: a limit of the experiment, such "
        "as two seeds, one task, or different action spaces.",
        4,
    ),
    Item(
        "no-reuse",
        "The steps, the choices and the limit are right. Missing: SAC keeps each step and learns "
        "from it many times, while PPO throws it away after one update's epochs.",
        3.5,
    ),
    Item(
        "gap-only",
        "The steps and the gap are right. Missing: SAC for the robot, where steps are costly, PPO "
        "for the simulator, where computing is, and a limit of the experiment.",
        2.5,
    ),
    Item(
        "plot-only",
        "SAC does need fewer steps. The reason, which is that it learns from each step many "
        "times, and reasoned choices are missing.",
        1,
    ),
    Item("none", "Nothing here answers the question.", 0),
    Item(
        "readings",
        "The numbers of steps are missing, or do not match your plot. SAC usually needs a few "
        "thousand, and PPO about ten times as many.",
        -1,
    ),
    Item(
        "choice",
        "One choice has no sound reason. A robot's steps are costly, which suits SAC. A fast "
        "simulator's are not, which suits PPO's cheaper updates.",
        -1,
    ),
]
