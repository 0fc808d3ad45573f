"""Mistakes in a one-step update. A loop that writes its update out can make them too."""

from autograder.authoring import Mistake

_TARGET = "target = r + gamma * future"
_UPDATE = "Q[s, a] + alpha * (target - Q[s, a])"
_BEST = "Q[s_next].max()"
_DOUBLE = "Q_other[s_next, Q[s_next].argmax()]"

_DISCOUNT_ADDED = "γ is added or subtracted in the target. What should it do to the next value?"
_OTHER_ROW = "The maximum is not taken over the next state's actions. Which row is S'?"
MAXIMUM_IN_SARSA = (
    "The target uses the best next action, which makes this Q-learning. "
    "Which next action does SARSA learn from?"
)

TEMPORAL_DIFFERENCE = [
    Mistake(
        "bootstraps-from-terminal",
        "The target includes the value stored for a terminal state. "
        "How much reward can follow the end of an episode?",
        edits={"0.0 if terminated else ": ""},
    ),
    Mistake(
        "drops-the-last-reward",
        "On a terminal step the reward is dropped along with the next value. "
        "Which of the two was really received?",
        edits={_TARGET: "target = (r + gamma * future) * (not terminated)"},
    ),
    Mistake(
        "skips-the-last-step",
        "Nothing is learned from the step that ends an episode. Where would its reward go?",
        edits={_UPDATE: f"Q[s, a] if terminated else {_UPDATE}"},
    ),
    Mistake(
        "terminal-mask-inverted",
        "It bootstraps only when the next state is terminal. Is the test the right way round?",
        edits={"0.0 if terminated": "0.0 if not terminated"},
    ),
    Mistake(
        "next-value-not-discounted",
        "The next value is not discounted. Where does γ come in?",
        edits={_TARGET: "target = r + future"},
    ),
    Mistake(
        "reward-discounted-too",
        "The reward is discounted as well as the next value. Which of them lies in the future?",
        edits={_TARGET: "target = gamma * (r + future)"},
    ),
    Mistake(
        "error-sign-reversed",
        "The estimate moves away from the target. Which is subtracted from which?",
        edits={"(target - Q[s, a])": "(Q[s, a] - target)"},
    ),
    Mistake(
        "target-as-error",
        "A fraction of the whole target is added, so the estimate never settles. "
        "What should the step be when the estimate already equals the target?",
        edits={"(target - Q[s, a])": "target"},
    ),
    Mistake(
        "step-size-is-one-minus-alpha",
        "The old estimate has weight α and the target 1 − α. What should a small α do?",
        edits={_UPDATE: "alpha * Q[s, a] + (1 - alpha) * target"},
    ),
    Mistake(
        "old-estimate-subtracted-twice",
        "The old estimate is taken away twice: it is shrunk, and subtracted in the error too. "
        "Are two forms of the update mixed?",
        edits={"Q[s, a] + alpha": "(1 - alpha) * Q[s, a] + alpha"},
    ),
    Mistake("gamma-added", _DISCOUNT_ADDED, edits={_TARGET: "target = r + gamma + future"}),
    Mistake(
        "gamma-added-unless-terminal",
        _DISCOUNT_ADDED,
        edits={_TARGET: "target = r if terminated else r + gamma + future"},
    ),
    Mistake("gamma-subtracted", _DISCOUNT_ADDED, edits={_TARGET: "target = r - gamma + future"}),
]

OF_THE_RESULT = [
    Mistake(
        "writes-into-the-table",
        "The new entry is right, but it is also written into the table. "
        "This function only returns it; the caller stores it.",
        edits={f"return {_UPDATE}": f"Q[s, a] = {_UPDATE}\n    return Q[s, a]"},
    ),
    Mistake(
        "returns-the-target",
        "It returns the target. The new entry lies part of the way there.",
        edits={_UPDATE: "target"},
    ),
    Mistake(
        "returns-the-whole-table",
        "It returns the whole table, where only the new entry is wanted.",
        edits={f"return {_UPDATE}": f"Q[s, a] = {_UPDATE}\n    return Q"},
    ),
]

_SAME_ACTION = "The next state is valued at the action just taken. Which action belongs with S'?"

SARSA = [
    Mistake(
        "bootstraps-from-the-best-action", MAXIMUM_IN_SARSA, edits={"Q[s_next, a_next]": _BEST}
    ),
    Mistake(
        "bootstraps-from-the-same-action", _SAME_ACTION, edits={"Q[s_next, a_next]": "Q[s_next, a]"}
    ),
]

_EXPECTATION = "epsilon_greedy_probs(Q[s_next], epsilon) @ Q[s_next]"

EXPECTED_SARSA = [
    Mistake(
        "bootstraps-from-the-best-action",
        "The target uses only the best next action. What else might the policy do?",
        edits={_EXPECTATION: _BEST},
    ),
    Mistake(
        "averages-actions-equally",
        "The next actions are averaged with equal weights. How likely is each under π?",
        edits={_EXPECTATION: "Q[s_next].mean()"},
    ),
    Mistake(
        "tied-weights-exceed-one",
        "When next actions are tied, their weights do not sum to 1. How is 1 − ε shared?",
        edits={" / np.count_nonzero(greedy)": ""},
    ),
    Mistake(
        "next-action-from-current-state",
        "The weights come from the current state's row. In which state is the next action chosen?",
        edits={"epsilon_greedy_probs(Q[s_next]": "epsilon_greedy_probs(Q[s]"},
    ),
]

Q_LEARNING = [
    Mistake("bootstraps-from-the-same-action", _SAME_ACTION, edits={_BEST: "Q[s_next, a]"}),
    Mistake(
        "argmax-in-place-of-max",
        "The target holds the best action's index, where its value is wanted.",
        edits={_BEST: "Q[s_next].argmax()"},
    ),
    Mistake("maximum-over-current-state", _OTHER_ROW, edits={_BEST: "Q[s].max()"}),
    Mistake("maximum-over-whole-table", _OTHER_ROW, edits={_BEST: "Q.max()"}),
    Mistake(
        "best-action-from-current-state",
        "The best action is found in the current state and valued in the next. "
        "In which state will it be taken?",
        edits={_BEST: "Q[s_next, Q[s].argmax()]"},
    ),
    Mistake(
        "error-uses-the-best-value",
        "The error subtracts the row's best value. Which estimate is being corrected?",
        edits={"(target - Q[s, a])": "(target - Q[s].max())"},
    ),
]

GREEDY_ENTRY = "The greedy action's entry is updated. Which action was the reward received for?"

Q_LEARNING_ENTRY = [
    Mistake(
        "updates-the-greedy-action", GREEDY_ENTRY, edits={_TARGET: f"a = Q[s].argmax(); {_TARGET}"}
    ),
    Mistake(
        "maximum-starts-at-zero",
        "The next value is never below zero here. Where does your search for the maximum start?",
        edits={_BEST: f"max(0.0, {_BEST})"},
    ),
]

_SMALLER = (
    "It takes the smaller of the two tables, as clipped double Q-learning does. "
    "Here one table chooses the action, and the other values it."
)

DOUBLE_Q = [
    Mistake(
        "own-table-chooses-and-evaluates",
        "One table both chooses the next action and values it, so its errors still add up. "
        "What is the other table for?",
        edits={_DOUBLE: _BEST},
    ),
    Mistake(
        "roles-swapped",
        "The tables' roles are swapped. Which chooses the next action, and which values it?",
        edits={_DOUBLE: "Q[s_next, Q_other[s_next].argmax()]"},
    ),
    Mistake(
        "other-table-chooses-and-evaluates",
        "The other table both chooses the next action and values it. Which should choose?",
        edits={_DOUBLE: "Q_other[s_next].max()"},
    ),
    Mistake(
        "error-uses-the-other-table",
        "The error subtracts the other table's estimate. Which estimate is being corrected?",
        edits={"(target - Q[s, a])": "(target - Q_other[s, a])"},
    ),
    Mistake("takes-the-smaller-value", _SMALLER, edits={_DOUBLE: f"min({_BEST}, {_DOUBLE})"}),
    Mistake(
        "takes-the-smaller-maximum",
        _SMALLER,
        edits={_DOUBLE: f"min({_BEST}, Q_other[s_next].max())"},
    ),
    Mistake(
        "maximum-of-the-smaller-entries",
        _SMALLER,
        edits={_DOUBLE: "np.minimum(Q, Q_other)[s_next].max()"},
        above="import numpy as np",
    ),
]
