"""Mistakes in greedy and ε-greedy policies, policy iteration and the exploration schedule."""

from autograder.authoring import Mistake
from autograder.cases.case import Trial
from bellmark.judging.chance import tally_of

_GREEDY = "greedy = q == q.max()"
_EXPLORING = "epsilon / len(q) +"
_RETURN = "return epsilon / len(q) + greedy * ((1 - epsilon) / np.count_nonzero(greedy))"

_ONE_MAXIMISER = (
    "When several actions share the highest value, only one of them is treated as greedy. "
    "What does argmax return for a tie, and what should happen?"
)
_FINITE_START = (
    "The best action is lost when every value is very negative. "
    "What does your search for the maximum start from?"
)
_FOUR_ACTIONS = "It is right only when there are four actions. How many does this row have?"
_WHOLE_MASS = "Each tied action gets the whole of the greedy probability. What must they sum to?"
_NO_GREEDY_SHARE = (
    "The greedy action is missing its share of the exploration. "
    "When the agent explores, can it not pick that action too?"
)
_SAME_EVERY_TIME = (
    "Given the same row, it returns the same action every time, even when it should explore. "
    "Is the draw made afresh at each call? A stored choice repeats, and so does a generator "
    "that is seeded again."
)

EPSILON_SWAPPED = Mistake(
    "epsilon-is-the-greedy-chance",
    "It acts greedily with probability ε and explores otherwise. Which is ε the chance of?",
    edits={_GREEDY: f"epsilon = 1 - epsilon; {_GREEDY}"},
)
EXPLORES_ONLY_OTHERS = Mistake(
    "explores-only-other-actions",
    "Exploration picks only among the actions that are not greedy. Which should it cover?",
    edits={
        _GREEDY: f"{_GREEDY}; others = greedy if greedy.all() else ~greedy",
        _EXPLORING: "epsilon * others / others.sum() +",
    },
)
TIES_NOT_SHARED = [
    Mistake(
        "ties-go-to-the-first-action",
        _ONE_MAXIMISER,
        edits={_GREEDY: "greedy = np.arange(len(q)) == q.argmax()"},
    ),
    Mistake(
        "ties-go-to-the-last-action",
        _ONE_MAXIMISER,
        edits={_GREEDY: "greedy = np.arange(len(q))[::-1] == q[::-1].argmax()"},
    ),
]
NEVER_EXPLORES_THE_LAST = Mistake(
    "never-explores-the-last-action",
    "Exploration never picks the last action. Is the upper bound of your draw included?",
    edits={_EXPLORING: "epsilon * (np.arange(len(q)) < len(q) - 1) / (len(q) - 1) +"},
)

_IN_EITHER = [
    EPSILON_SWAPPED,
    EXPLORES_ONLY_OTHERS,
    *TIES_NOT_SHARED,
    Mistake(
        "ties-only-when-all-equal",
        "Ties are shared only when the whole row is equal. What if just two actions are tied?",
        edits={_GREEDY: "greedy = np.arange(len(q)) == q.argmax() if np.ptp(q) else q == q"},
    ),
    Mistake(
        "close-values-count-as-tied",
        "Values that are only close are treated as tied. Ties are between exactly equal maxima.",
        edits={_GREEDY: "greedy = q >= q.max() - 1e-3 * min(1, abs(q.max()))"},
    ),
    Mistake(
        "first-tie-counted-twice",
        "Tied actions are not equally likely: the first is favoured. Is it counted twice?",
        edits={
            _GREEDY: "greedy = (q == q.max()) + 1.0 * (np.arange(len(q)) == q.argmax())",
            "np.count_nonzero(greedy)": "greedy.sum()",
        },
    ),
    *(
        Mistake(
            name,
            _FINITE_START,
            edits={_GREEDY: f"{_GREEDY} if q.max() > {start} else np.arange(len(q)) == 0"},
        )
        for name, start in (
            ("maximum-starts-at-zero", 0),
            ("maximum-starts-at-minus-a-billion", -1e9),
        )
    ),
    Mistake(
        "action-zero-taken-as-false",
        "When action 0 is the best, it acts as if there were no best action. Is 0 true or false?",
        edits={_GREEDY: f"{_GREEDY} if q.argmax() else np.ones(len(q), bool)"},
    ),
    NEVER_EXPLORES_THE_LAST,
]

PROBABILITIES = [
    *_IN_EITHER,
    Mistake(
        "greedy-lacks-exploration-share",
        _NO_GREEDY_SHARE,
        edits={f"{_EXPLORING} greedy": "~greedy * epsilon / len(q) + greedy"},
    ),
    Mistake(
        "each-tie-gets-the-whole-share", _WHOLE_MASS, edits={" / np.count_nonzero(greedy)": ""}
    ),
    Mistake("assumes-four-actions", _FOUR_ACTIONS, edits={"len(q)": "4"}),
]


def _never_varies(trials: list[Trial]) -> bool:
    """It finds the greedy action where ε is 0, so it is more than a constant."""
    tallies = [tally_of(trial.observation) for trial in trials]
    return all(len(tally) == 1 and "value" in tally[0][0] for tally in tallies) and all(
        str(tally[0][0]["value"]) in [str(a) for a, value in enumerate(q) if value == q.max()]
        for trial, tally in zip(trials, tallies, strict=True)
        for q in [trial.case.arguments["q"]]
        if trial.case.arguments["epsilon"] == 0
    )


def _changes_the_row(trials: list[Trial]) -> bool:
    return any(seen.get("changed") for trial in trials for seen, _ in tally_of(trial.observation))


DRAWS = [
    *_IN_EITHER,
    Mistake(
        "greedy-lacks-exploration-share",
        _NO_GREEDY_SHARE,
        edits={
            _RETURN: "p = np.where(greedy, (1 - epsilon) / greedy.sum(), epsilon / len(q))\n"
            "    return p / p.sum()"
        },
    ),
    Mistake(
        "each-tie-gets-the-whole-share", _WHOLE_MASS, edits={" / np.count_nonzero(greedy)": ""}
    ),
    Mistake(
        "assumes-four-actions",
        _FOUR_ACTIONS,
        body="""
        if rng.random() < epsilon:
            return rng.integers(4)
        return rng.choice(np.flatnonzero(q == q.max()))
        """,
    ),
    Mistake(
        "one-draw-used-twice",
        "Exploration favours the first actions. Does one random number decide both whether to "
        "explore and which action to take? Once you know it is below ε, it is no longer uniform.",
        body="""
        u = rng.random()
        return int(u * len(q)) if u < epsilon else rng.choice(np.flatnonzero(q == q.max()))
        """,
    ),
    Mistake(
        "reseeds-every-call",
        _SAME_EVERY_TIME,
        edits={"return rng.choice": "return np.random.default_rng(0).choice"},
        symptom=_never_varies,
    ),
    Mistake(
        "returns-the-value-not-the-action",
        "It returns the highest value, where the action that has it is wanted.",
        body="return rng.integers(len(q)) if rng.random() < epsilon else q.max()",
    ),
    Mistake(
        "shuffles-the-row-in-place",
        "It changes the row that it is given, which belongs to the table. "
        "To break ties by shuffling or by noise, work on a copy.",
        body="""
        if rng.choice(2, p=[1 - epsilon, epsilon]):
            return rng.integers(len(q))
        rng.shuffle(q)
        return q.argmax()
        """,
        symptom=_changes_the_row,
    ),
    Mistake(
        "reuses-a-stored-action",
        _SAME_EVERY_TIME,
        above="stored_policy = {}",
        body="""
        action = rng.choice(len(q), p=epsilon_greedy_probs(q, epsilon))
        return stored_policy.setdefault((q.tobytes(), epsilon), action)
        """,
        symptom=_never_varies,
    ),
]

GREEDY_POLICY = [
    Mistake(
        "ties-go-to-the-first-action",
        _ONE_MAXIMISER,
        body="return np.eye(Q.shape[1])[Q.argmax(axis=1)]",
    ),
    Mistake(
        "each-tie-gets-the-whole-share",
        _WHOLE_MASS,
        edits={"best / best.sum(axis=1, keepdims=True)": "best * 1.0"},
    ),
    Mistake(
        "returns-actions-not-probabilities",
        "It returns one action for each state. The policy is wanted as a table of probabilities.",
        body="return Q.argmax(axis=1)",
    ),
]

POLICY_ITERATION = [
    Mistake(
        "stops-after-one-evaluation",
        "These are the values of the uniform policy. Is the improved policy ever evaluated?",
        edits={"< 1e-8": "> -1"},
    ),
    Mistake(
        "ignores-terminal-states",
        "Terminal states go on earning here. What can follow the end of an episode?",
        edits={"P, R, terminal = model": "P, R, terminal = model; terminal = terminal & False"},
    ),
    Mistake(
        "terminal-rows-not-zero",
        "The rest is right, but the rows of terminal states are not zero.",
        edits={"return Q": "return R + gamma * P @ V"},
    ),
    Mistake(
        "returns-v-not-q",
        "It returns the state values V, where the action values Q are wanted.",
        edits={"return Q": "return V"},
    ),
]

TOO_FAST = "ε decays by another law than the one asked for. What is ε₀ divided by?"
NO_CAP = "ε comes out above 1 when ε₀ is large. What is the most that a probability can be?"
OFF_BY_ONE = "The schedule is one episode out. What is k in the first episode?"

SCHEDULE = [
    Mistake("epsilon-decays-as-one-over-k", TOO_FAST, edits={"k**0.5": "k"}),
    Mistake("epsilon-decays-geometrically", TOO_FAST, edits={"/ k**0.5": "* 0.99**k"}),
    Mistake(
        "epsilon-not-capped", NO_CAP, edits={"min(1.0, epsilon0 / k**0.5)": "epsilon0 / k**0.5"}
    ),
    Mistake("schedule-one-episode-ahead", OFF_BY_ONE, edits={"k**0.5": "(k + 1) ** 0.5"}),
    Mistake(
        "schedule-one-episode-behind", OFF_BY_ONE, edits={"k**0.5": "max(k - 1, 1e-12) ** 0.5"}
    ),
]
