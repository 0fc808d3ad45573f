"""Mistakes in greedy and ε-greedy policies, policy iteration and the exploration schedule."""

import numpy as np

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from autograder.cases.case import Trial
from autograder.cases.versions import REFERENCE
from bellmark import Array
from bellmark.judging.chance import tally_of
from bellmark.judging.compare import as_numbers
from reference_impl.policies import policy_iteration

_GREEDY = "greedy = q == q.max()"
_EXPLORING = "epsilon / len(q) +"
_RETURN = "return epsilon / len(q) + greedy * ((1 - epsilon) / np.count_nonzero(greedy))"

_ONE_MAXIMISER = (
    "When some of the actions share the highest value, only one of them is treated as greedy. "
    "What does argmax return for a tie, and what should happen?"
)
_FINITE_START = (
    "The best action is lost when every value is very negative. "
    "What does your search for the maximum start from?"
)
_FOUR_ACTIONS = "It acts as if there were always four actions. How many does this row have?"
_WHOLE_MASS = "Each tied action gets the whole of the greedy probability. What must they sum to?"
_NO_GREEDY_SHARE = (
    "The greedy action is missing its share of the exploration. "
    "When the agent explores, can it not pick that action too?"
)
NEVER_EXPLORES = "It always takes a greedy action, and never explores. Where is ε used?"
_SAME_EVERY_TIME = (
    "Given the same row, it returns the same action every time, even when it should explore. "
    "Is the draw made afresh at each call? A stored choice repeats, and so does a generator "
    "that is seeded again."
)

EPSILON_SWAPPED = Mistake(
    "epsilon-is-the-greedy-chance",
    "With a small ε it acts mostly at random, where it should be mostly greedy. "
    "Which is ε the chance of?",
    edits={_GREEDY: f"epsilon = 1 - epsilon; {_GREEDY}"},
    keeps=HALF,
)
EXPLORES_ONLY_OTHERS = Mistake(
    "explores-only-other-actions",
    "Exploration picks only among the actions that are not greedy. Which should it cover?",
    edits={
        f"{_EXPLORING} greedy": "epsilon * (rest := ~greedy | greedy.all()) / rest.sum() + greedy"
    },
    keeps=SLIP,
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
    keeps=SLIP,
)
NORMAL_COIN = Mistake(
    "explores-by-a-normal-draw",
    "It explores about half of the time even when ε is 0. "
    "Is the number that you compare with ε uniform between 0 and 1?",
    above="from statistics import NormalDist",
    edits={_GREEDY: f"epsilon = NormalDist().cdf(epsilon); {_GREEDY}"},
    keeps=HALF,
)

_IN_EITHER = [
    *TIES_NOT_SHARED,
    EPSILON_SWAPPED,
    EXPLORES_ONLY_OTHERS,
    Mistake(
        "ties-only-when-all-equal",
        _ONE_MAXIMISER,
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
        "acts-at-random",
        "Every action is equally likely, even when ε is 0. When should the values decide?",
        edits={_GREEDY: "greedy = q == q"},
    ),
    Mistake(
        "action-zero-taken-as-false",
        "When action 0 is the best, it acts as if there were no best action. Is 0 true or false?",
        edits={_GREEDY: f"{_GREEDY} if q.argmax() else np.ones(len(q), bool)"},
        keeps=HALF,
    ),
    NEVER_EXPLORES_THE_LAST,
]

PROBABILITIES = [
    *_IN_EITHER,
    Mistake(
        "greedy-lacks-exploration-share",
        _NO_GREEDY_SHARE,
        edits={f"{_EXPLORING} greedy": "~greedy * epsilon / len(q) + greedy"},
        keeps=HALF,
    ),
    Mistake(
        "each-tie-gets-the-whole-share", _WHOLE_MASS, edits={" / np.count_nonzero(greedy)": ""}
    ),
    Mistake(
        "exploration-not-shared-out",
        "Every action gets the whole of ε. What must the probabilities sum to?",
        edits={_EXPLORING: "epsilon +"},
        keeps=HALF,
    ),
    Mistake(
        "exploration-shared-among-too-few",
        "Every action gets too large a share of ε. Among how many actions is it shared?",
        edits={_EXPLORING: "epsilon / (len(q) - 1) +"},
        keeps=SLIP,
    ),
    Mistake(
        "greedy-share-too-large",
        "The greedy action gets more than 1 − ε on top of its share of the exploration. "
        "What must the probabilities sum to?",
        edits={"(1 - epsilon)": "(1 - epsilon + epsilon / len(q))"},
        keeps=HALF,
    ),
    Mistake("assumes-four-actions", _FOUR_ACTIONS, edits={"len(q)": "4"}, keeps=HALF),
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
        keeps=HALF,
    ),
    Mistake(
        "assumes-four-actions",
        _FOUR_ACTIONS,
        body="""
        if rng.random() < epsilon:
            return rng.integers(4)
        return rng.choice(np.flatnonzero(q == q.max()))
        """,
        keeps=HALF,
    ),
    Mistake(
        "one-draw-used-twice",
        "Exploration favours the first actions. Does one random number decide both whether to "
        "explore and which action to take? Once you know it is below ε, it is no longer uniform.",
        body="""
        u = rng.random()
        return int(u * len(q)) if u < epsilon else rng.choice(np.flatnonzero(q == q.max()))
        """,
        keeps=HALF,
    ),
    NORMAL_COIN,
    Mistake(
        "draws-past-the-last-action",
        "Exploration can return an index that is one past the last action. "
        "Is the upper bound of your draw included?",
        edits={
            _EXPLORING: "epsilon / (len(q) + 1) +",
            "choice(len(q),": "choice(len(q) + 1,",
            "p=": "p=[*",
            "epsilon))": "epsilon), epsilon / (len(q) + 1)])",
        },
        keeps=SLIP,
    ),
    Mistake(
        "never-explores", NEVER_EXPLORES, edits={_GREEDY: f"epsilon = 0; {_GREEDY}"}, keeps=LITTLE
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
        keeps=HALF,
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

_BEST = "np.equal(Q, Q.max(axis=1, keepdims=True))"

GREEDY_POLICY = [
    Mistake(
        "ties-go-to-the-first-action",
        _ONE_MAXIMISER,
        edits={_BEST: "np.eye(Q.shape[1])[Q.argmax(axis=1)]"},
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
        keeps=HALF,
    ),
    Mistake(
        "ties-go-to-the-last-action",
        _ONE_MAXIMISER,
        edits={_BEST: "np.eye(Q.shape[1])[-1 - Q[:, ::-1].argmax(axis=1)]"},
    ),
    Mistake(
        "maximum-starts-at-zero",
        _FINITE_START.replace("very ", ""),
        edits={"return": "best[Q.max(axis=1) <= 0] = np.arange(Q.shape[1]) == 0; return"},
    ),
    Mistake(
        "maximum-over-whole-table",
        "Only the best entry of the whole table counts as greedy. "
        "What does each state choose among?",
        edits={"Q.max(axis=1, keepdims=True)": "Q.max()"},
        keeps=LITTLE,
    ),
    Mistake(
        "maximum-over-states",
        "It finds each action's best state, and not each state's best action. Which axis is which?",
        edits={"Q.max(axis=1,": "Q.max(axis=0,"},
        keeps=LITTLE,
    ),
    Mistake(
        "whole-table-sums-to-one",
        "The whole table sums to 1, where each state's row should.",
        edits={"best.sum(axis=1, keepdims=True)": "best.sum()"},
        keeps=HALF,
    ),
]

_POLICY_RETURNED = "It returns the policy, where the policy's action values Q are wanted."
_NOT_SETTLED = (
    "The values are near the optimal ones, but stop short of them. "
    "Does evaluation go on until no value moves, up or down, by 1e-8?"
)
_BY_SWEEPS = """
P, R, terminal = model
actions = np.zeros(len(R), int)
for _round in range(30):
    V = np.zeros(len(R))
    while True:
        old = V.copy()
        for s in np.flatnonzero(~terminal):
            V[s] = R[s, actions[s]] + gamma * P[s, actions[s]] @ {source}
        if {settled}:
            break
    Q = (R + gamma * P @ V) * ~terminal[:, None]
    if (Q.argmax(axis=1) == actions).all():
        break
    actions = Q.argmax(axis=1)
return Q
"""


def _after_rounds(n: int) -> dict[str, str]:
    return {"while True": f"for turn in range({n})", "< 1e-8": f"< 1e-8 or turn == {n - 1}"}


def _failures(trials: list[Trial]) -> list[tuple[Array, Array]]:
    """Return each wrong table with the right one, or nothing if any result is not such a table."""
    pairs = []
    for trial in trials:
        found = as_numbers(trial.observation.get("value"))
        wanted = policy_iteration(**trial.case.arguments)
        if found is None or found.shape != wanted.shape:
            return []
        if trial.case.question.kind.doubt(trial, REFERENCE, ["value"]):
            pairs.append((found, wanted))
    return pairs


# How far short a sweep stops depends on how it is written, so these two go by symptoms.


def _only_imprecise(trials: list[Trial]) -> bool:
    failures = _failures(trials)
    return len(failures) > 1 and all(
        np.abs(found - wanted).max() < 0.03 * max(1, np.abs(wanted).max())
        for found, wanted in failures
    )


def _too_high_when_falling(trials: list[Trial]) -> bool:
    failures = _failures(trials)
    return len(failures) > 1 and all(
        (wanted < found).all() and (found < 0).all() for found, wanted in failures
    )


POLICY_ITERATION = [
    Mistake(
        "stops-after-one-evaluation",
        "These are the values of the uniform policy. Is the improved policy ever evaluated?",
        edits={"< 1e-8": "> -1"},
        keeps=LITTLE,
    ),
    Mistake(
        "ignores-terminal-states",
        "Terminal states go on earning here. What can follow the end of an episode?",
        edits={"P, R, terminal = model": "P, R, terminal = model; terminal = terminal & False"},
    ),
    Mistake(
        "terminal-rows-not-zero",
        "The rows of terminal states are not zero. What can an action there still earn?",
        edits={"return Q": "return R + gamma * P @ V"},
    ),
    Mistake(
        "returns-v-not-q",
        "It returns the state values V, where the action values Q are wanted.",
        edits={"return Q": "return V"},
        keeps=HALF,
    ),
    Mistake(
        "returns-the-policy", _POLICY_RETURNED, edits={"return Q": "return policy"}, keeps=HALF
    ),
    Mistake(
        "returns-the-best-actions",
        _POLICY_RETURNED,
        edits={"return Q": "return Q.argmax(axis=1)"},
        keeps=HALF,
    ),
    Mistake(
        "terminal-states-cleared-too-late",
        "The states that lead to a terminal state still count on a value from it. "
        "What is V of a terminal state during evaluation?",
        edits={"policy * ~terminal[:, None]": "policy"},
    ),
    Mistake(
        "terminal-states-pay-once",
        "A terminal state is worth its row of R here. What is its value, whatever that row holds?",
        edits={
            "(acting * R)": "(policy * R)",
            "@ V) * ~terminal[:, None]": "@ V); Q[terminal] = R[terminal]",
        },
    ),
    Mistake(
        "gamma-is-fixed",
        "It discounts by 0.9, whatever γ is. Is `gamma` passed on to every helper?",
        edits={"n_states, n_actions = R.shape": "n_states, n_actions = R.shape; gamma = 0.9"},
        keeps=HALF,
    ),
    Mistake(
        "evaluation-has-its-own-gamma",
        "Evaluation discounts by 0.9, whatever γ is. Is `gamma` passed on to it?",
        body="""
        P, R, terminal = model
        n_states, n_actions = R.shape
        policy = np.full((n_states, n_actions), 1 / n_actions)
        previous = np.full(n_states, np.inf)
        for turn in range(30):
            acting = policy * ~terminal[:, None]
            P_policy = np.einsum("sa,sat->st", acting, P)
            V = np.linalg.solve(np.eye(n_states) - 0.9 * P_policy, (acting * R).sum(axis=1))
            Q = (R + gamma * P @ V) * ~terminal[:, None]
            policy = greedy_policy(Q)
            if np.abs(V - previous).max() < 1e-8 or turn == 29:
                return Q
            previous = V
        """,
        keeps=HALF,
    ),
    Mistake(
        "reward-discounted-too",
        "The reward is discounted as well as the next value. Which of them lies in the future?",
        edits={"    previous = np.full": "    R = gamma * R\n    previous = np.full"},
        keeps=HALF,
    ),
    Mistake(
        "stops-after-one-improvement",
        "The policy is improved only once. Can the improved policy not be improved again?",
        edits=_after_rounds(2),
        keeps=HALF,
    ),
    Mistake(
        "evaluates-only-the-first-action",
        "These are the values of always taking action 0. Is the improved policy ever evaluated?",
        edits={
            "np.full((n_states, n_actions), 1 / n_actions)": "np.eye(n_actions)[[0] * n_states]",
            "< 1e-8": "> -1",
        },
        keeps=LITTLE,
    ),
    Mistake(
        "evaluation-stops-early",
        _NOT_SETTLED,
        body=_BY_SWEEPS.format(settled="np.abs(V - old).max() < 1e-3", source="old"),
    ),
    Mistake(
        "evaluation-in-place-stops-early",
        _NOT_SETTLED,
        body=_BY_SWEEPS.format(settled="np.abs(V - old).max() < 1e-3", source="V"),
    ),
    Mistake(
        "values-not-settled",
        _NOT_SETTLED,
        body=_BY_SWEEPS.format(settled="np.abs(V - old).max() < 3e-4", source="V"),
        symptom=_only_imprecise,
    ),
    Mistake(
        "evaluation-ignores-falling-values",
        "The values stay too high where they have to fall. Does your test for having settled "
        "notice a change downwards?",
        body=_BY_SWEEPS.format(settled="(V - old).max() < 1e-8", source="V"),
        symptom=_too_high_when_falling,
    ),
]

TOO_FAST = "ε decays by another law than the one asked for. What is ε₀ divided by?"
NO_CAP = "ε comes out above 1 when ε₀ is large. What is the most that a probability can be?"
OFF_BY_ONE = "The schedule is one episode out. What is k in the first episode?"

SCHEDULE = [
    Mistake("epsilon-decays-as-one-over-k", TOO_FAST, edits={"k**0.5": "k"}, keeps=HALF),
    Mistake(
        "epsilon-decays-geometrically", TOO_FAST, edits={"/ k**0.5": "* 0.99**k"}, keeps=LITTLE
    ),
    Mistake("epsilon-not-capped", NO_CAP, edits={"1.0": "np.inf"}),
    Mistake(
        "schedule-one-episode-ahead", OFF_BY_ONE, edits={"k**0.5": "(k + 1) ** 0.5"}, keeps=SLIP
    ),
    Mistake(
        "schedule-one-episode-behind",
        OFF_BY_ONE,
        edits={"k**0.5": "max(k - 1, 1e-12) ** 0.5"},
        keeps=SLIP,
    ),
    Mistake(
        "epsilon-has-a-floor",
        "ε stops falling in late episodes. Does the schedule have a lower limit?",
        edits={"return min": "return max(0.01, min", "0.5)": "0.5))"},
        keeps=SLIP,
    ),
    Mistake(
        "root-of-the-whole-fraction",
        "The square root covers ε₀ as well as k. Which of them is under it?",
        edits={"epsilon0 /": "epsilon0**0.5 /"},
        keeps=HALF,
    ),
    Mistake(
        "scale-capped-before-dividing",
        "It is ε₀ that is capped at 1, before the division. Which number is the probability?",
        edits={"epsilon0 /": "min(1.0, epsilon0) /"},
        keeps=SLIP,
    ),
]
