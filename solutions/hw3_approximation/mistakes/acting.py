"""Mistakes in DQN's choice of action."""

from autograder.authoring import HALF, SLIP, Mistake

_EXPLORE = "int(rng.integers(len(q)))"
_GREEDY = "int(q.argmax())"
_NO_EXPLORING = (
    "In a given state you always return the same action. Is ε used, and does each call draw new "
    "random numbers, with no seed of its own?"
)
DQN_ACTION = [
    Mistake(
        "epsilon-is-the-greedy-chance",
        "You act greedily with probability ε. That is the chance of exploring.",
        edits={"< epsilon": "> epsilon"},
        keeps=HALF,
    ),
    Mistake(
        "assumes-two-actions",
        "You explore among two actions. CartPole has two; how many has this network?",
        edits={"len(q)": "2"},
        keeps=SLIP,
    ),
    Mistake(
        "never-explores-the-last-action",
        "You never explore the last action. Is the upper bound of your draw already excluded?",
        edits={"len(q)": "len(q) - 1"},
        keeps=SLIP,
    ),
    Mistake(
        "explores-past-the-last-action",
        "You sometimes return an action past the last one. Is your draw's upper bound included?",
        edits={"len(q)": "len(q) + 1"},
        keeps=SLIP,
    ),
    Mistake(
        "explores-only-other-actions",
        "You never explore with the greedy action. Exploring is uniform over all of them.",
        edits={_EXPLORE: "int(q.argmax() + 1 + rng.integers(len(q) - 1)) % len(q)"},
        keeps=SLIP,
    ),
    Mistake(
        "explores-only-action-zero",
        "You always explore with action 0. Which axis of the network's output holds the actions?",
        edits={"len(q)": "1"},
        keeps=HALF,
    ),
    Mistake(
        "counts-features-as-actions",
        "You explore among only the first few actions, as many as the state has features. How "
        "many values does the network give?",
        edits={"len(q)": "len(state)"},
        keeps=HALF,
    ),
    Mistake(
        "normal-draw-against-epsilon",
        "You explore too often: half of the time when ε is 0. Is the number that you compare with "
        "ε uniform on [0, 1)?",
        above="from statistics import NormalDist",
        edits={"epsilon:\n": "NormalDist().cdf(epsilon):\n"},
        keeps=HALF,
    ),
    Mistake(
        "one-draw-used-twice",
        "Your exploring favours the first actions. Does one random number both decide and choose? "
        "Once it is known to be below ε, it is no longer uniform.",
        edits={"rng.random()": "(u := rng.random())", _EXPLORE: "int(u * len(q))"},
        keeps=HALF,
    ),
    Mistake(
        "returns-the-value-not-the-action",
        "You return the largest value. The action is its index.",
        edits={_GREEDY: "q.max().item()"},
        keeps=HALF,
    ),
    Mistake(
        "greedy-action-is-an-array",
        "Your greedy action is not a single integer. Is it still inside an array?",
        edits={_GREEDY: "q[None].numpy().argmax(axis=1)"},
        keeps=HALF,
    ),
    Mistake(
        "greedy-action-is-always-zero",
        "Your greedy action is always 0. Along which axis do you look, and what if every value "
        "is negative?",
        edits={_GREEDY: "0"},
    ),
    Mistake(
        "takes-the-worst-action",
        "Your greedy action is the one with the smallest value.",
        edits={"argmax": "argmin"},
        keeps=HALF,
    ),
    Mistake("never-explores", _NO_EXPLORING, edits={"rng.random() < epsilon": "False"}),
    Mistake(
        "reseeds-every-call",
        _NO_EXPLORING,
        edits={"    if rng": "    rng = np.random.default_rng(0)\n    if rng"},
    ),
    # Another seed may leave the answer stuck on any of the five actions.
    *(
        Mistake(
            f"stuck-on-action-{a}", _NO_EXPLORING, edits={"rng.random() < ": "", _EXPLORE: str(a)}
        )
        for a in range(5)
    ),
]
