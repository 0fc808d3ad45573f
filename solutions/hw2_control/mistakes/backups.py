"""Mistakes in a one-step update. A loop that writes its update out can make them too."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake

_TARGET = "target = r + gamma * future"
_UPDATE = "Q[s, a] + alpha * (target - Q[s, a])"
_BEST = "Q[s_next].max()"
_DOUBLE = "Q_other[s_next, Q[s_next].argmax()]"

_DISCOUNT_ADDED = "γ is added or subtracted in the target. What should it do to the next value?"
_OTHER_ROW = "The maximum is not taken over the next state's actions. Which row is S'?"
_INDEX = "The target holds the best action's index, where its value is wanted."
_CHOSEN_HERE = (
    "The best action is found in the current state and valued in the next. "
    "In which state will it be taken?"
)
MAXIMUM_IN_SARSA = (
    "The target uses the best next action, as Q-learning's does. "
    "Which next action does SARSA learn from?"
)

NO_MASK = Mistake(
    "bootstraps-from-terminal",
    "The target includes the value stored for a terminal state. "
    "How much reward can follow the end of an episode?",
    edits={"0.0 if terminated else ": ""},
)

AT_THE_END = [
    Mistake(
        "skips-the-last-step",
        "Nothing is learned from a terminal step. Where would its reward go?",
        edits={"alpha *": "(not terminated) * alpha *"},
    ),
    Mistake(
        "drops-the-last-reward",
        "On a terminal step the reward is dropped along with the next value. "
        "Which of the two was really received?",
        edits={_TARGET: "target = (r + gamma * future) * (not terminated)"},
    ),
    Mistake(
        "terminal-entry-set-to-the-reward",
        "On a terminal step the entry becomes the reward itself. The reward is the target: "
        "how far should one update move towards it?",
        edits={"future = ": "alpha = 1.0 if terminated else alpha; future = "},
    ),
]

TEMPORAL_DIFFERENCE = [
    Mistake(
        "terminal-mask-inverted",
        "It bootstraps only when the next state is terminal. Is the test the right way round?",
        edits={"0.0 if terminated": "0.0 if not terminated"},
        keeps=HALF,
    ),
    Mistake(
        "next-value-not-discounted",
        "The next value is not discounted. Where does γ come in?",
        edits={_TARGET: "target = r + future"},
        keeps=HALF,
    ),
    Mistake(
        "reward-discounted-too",
        "The reward is discounted as well as the next value. Which of them lies in the future?",
        edits={_TARGET: "target = gamma * (r + future)"},
        keeps=HALF,
    ),
    Mistake(
        "old-estimate-discounted",
        "The old estimate is discounted inside the error. Which one term does γ multiply?",
        edits={"(target - Q[s, a])": "(target - gamma * Q[s, a])"},
        keeps=HALF,
    ),
    Mistake(
        "error-sign-reversed",
        "The estimate moves away from the target. Which is subtracted from which?",
        edits={"(target - Q[s, a])": "(Q[s, a] - target)"},
        keeps=HALF,
    ),
    Mistake(
        "target-as-error",
        "A fraction of the whole target is added, so the estimate never settles. "
        "What should the step be when the estimate already equals the target?",
        edits={"(target - Q[s, a])": "target"},
        keeps=HALF,
    ),
    Mistake(
        "step-size-is-one-minus-alpha",
        "The old estimate has weight α and the target 1 − α. What should a small α do?",
        edits={_UPDATE: "alpha * Q[s, a] + (1 - alpha) * target"},
        keeps=HALF,
    ),
    Mistake(
        "old-estimate-subtracted-twice",
        "The old estimate is taken away twice: it is shrunk, and subtracted in the error too. "
        "Are two forms of the update mixed?",
        edits={"Q[s, a] + alpha": "(1 - alpha) * Q[s, a] + alpha"},
        keeps=HALF,
    ),
    Mistake(
        "gamma-added", _DISCOUNT_ADDED, edits={_TARGET: "target = r + gamma + future"}, keeps=HALF
    ),
    Mistake(
        "gamma-added-unless-terminal",
        _DISCOUNT_ADDED,
        edits={_TARGET: "target = r if terminated else r + gamma + future"},
        keeps=HALF,
    ),
    Mistake(
        "gamma-subtracted",
        _DISCOUNT_ADDED,
        edits={_TARGET: "target = r - gamma + future"},
        keeps=HALF,
    ),
]

WRITES = Mistake(
    "writes-into-the-table",
    "It changes the table. This function only returns the new entry; the caller stores it.",
    edits={f"return {_UPDATE}": f"Q[s, a] = {_UPDATE}\n    return Q[s, a]"},
)

_WHOLE_TABLE = "It returns the whole table, where only the new entry is wanted."

OF_THE_RESULT = [
    Mistake(
        "returns-the-target",
        "The new entry is the target itself. It should lie only part of the way there.",
        edits={_UPDATE: "target"},
        keeps=HALF,
    ),
    Mistake(
        "only-the-step",
        "The new entry is only the step, α times the error. What should the step be added to?",
        edits={"Q[s, a] + alpha": "alpha"},
        keeps=HALF,
    ),
    Mistake(
        "only-the-error",
        "The new entry is the error itself. What should be done with the error?",
        edits={"Q[s, a] + alpha * ": ""},
        keeps=HALF,
    ),
    Mistake(
        "old-estimate-cancels",
        "The new entry is α times the target, with nothing left of the old estimate. "
        "What does α multiply?",
        edits={_UPDATE: "alpha * target"},
        keeps=HALF,
    ),
    Mistake(
        "alpha-and-gamma-swapped",
        "α discounts the next value, and γ is the step size. Are they in the right order?",
        edits={"future = ": "alpha, gamma = gamma, alpha; future = "},
        keeps=HALF,
    ),
    Mistake(
        "never-bootstraps",
        "The target is the reward alone. What else does the step lead to?",
        edits={_TARGET: "target = r"},
        keeps=LITTLE,
    ),
    Mistake(
        "reward-left-out",
        "The reward plays no part in the target. What did this step earn?",
        edits={_TARGET: "target = gamma * future"},
        keeps=HALF,
    ),
    Mistake(
        "returns-the-whole-table",
        _WHOLE_TABLE,
        edits={f"return {_UPDATE}": f"Q[s, a] = {_UPDATE}\n    return Q"},
        keeps=HALF,
    ),
    Mistake(
        "returns-a-new-table",
        _WHOLE_TABLE,
        edits={f"return {_UPDATE}": f"Q = Q.copy(); Q[s, a] = {_UPDATE}\n    return Q"},
        keeps=SLIP,
    ),
]

_SAME_ACTION = "The next state is valued at the action just taken. Which action belongs with S'?"

SARSA = [
    Mistake(
        "bootstraps-from-the-best-action",
        MAXIMUM_IN_SARSA,
        edits={"Q[s_next, a_next]": _BEST},
        keeps=LITTLE,
    ),
    Mistake(
        "bootstraps-from-the-same-action",
        _SAME_ACTION,
        edits={"Q[s_next, a_next]": "Q[s_next, a]"},
        keeps=HALF,
    ),
    Mistake(
        "next-value-from-current-state",
        "The next action is valued in the current state. Where will it be taken?",
        edits={"Q[s_next, a_next]": "Q[s, a_next]"},
        keeps=HALF,
    ),
]

_EXPECTATION = "epsilon_greedy_probs(Q[s_next], epsilon) @ Q[s_next]"

EXPECTED_SARSA = [
    Mistake(
        "bootstraps-from-the-best-action",
        "The target uses only the best next action. What else might the policy do?",
        edits={_EXPECTATION: _BEST},
        keeps=LITTLE,
    ),
    Mistake(
        "averages-actions-equally",
        "The next actions are averaged with equal weights. How likely is each under π?",
        edits={_EXPECTATION: "Q[s_next].mean()"},
        keeps=HALF,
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
        keeps=HALF,
    ),
    Mistake(
        "expectation-averaged-again",
        "The expected next value is too small by the number of actions. "
        "The weights already sum to 1: is a mean needed, or a sum?",
        edits={"@ Q[s_next]": "@ Q[s_next] / Q.shape[1]"},
        keeps=SLIP,
    ),
    Mistake(
        "sums-the-next-values",
        "The next values are added up with no weights. How likely is each under π?",
        edits={_EXPECTATION: "Q[s_next].sum()"},
        keeps=LITTLE,
    ),
    Mistake(
        "exploration-left-out",
        "Only the greedy part of the policy, with weight 1 − ε, is in the target. "
        "What does the rest do?",
        edits={"epsilon / len(q) + ": ""},
        keeps=HALF,
    ),
    Mistake(
        "expectation-over-current-state",
        "The expectation is over the current state's values. Which row is S'?",
        edits={_EXPECTATION: "epsilon_greedy_probs(Q[s], epsilon) @ Q[s]"},
        keeps=HALF,
    ),
]

Q_LEARNING = [
    Mistake(
        "bootstraps-from-the-same-action", _SAME_ACTION, edits={_BEST: "Q[s_next, a]"}, keeps=HALF
    ),
    Mistake("argmax-in-place-of-max", _INDEX, edits={_BEST: "Q[s_next].argmax()"}, keeps=HALF),
    Mistake("maximum-over-current-state", _OTHER_ROW, edits={_BEST: "Q[s].max()"}, keeps=HALF),
    Mistake("maximum-over-whole-table", _OTHER_ROW, edits={_BEST: "Q.max()"}, keeps=HALF),
    Mistake(
        "best-action-from-current-state",
        _CHOSEN_HERE,
        edits={_BEST: "Q[s_next, Q[s].argmax()]"},
        keeps=HALF,
    ),
    Mistake(
        "error-uses-the-best-value",
        "The error subtracts the row's best value. Which estimate is being corrected?",
        edits={"(target - Q[s, a])": "(target - Q[s].max())"},
        keeps=HALF,
    ),
]

GREEDY_ENTRY = "The greedy action's entry is updated. Which action was the reward received for?"

Q_LEARNING_ENTRY = [
    Mistake(
        "updates-the-greedy-action",
        GREEDY_ENTRY,
        edits={_TARGET: f"a = Q[s].argmax(); {_TARGET}"},
        keeps=HALF,
    ),
    Mistake(
        "maximum-starts-at-zero",
        "The next value is never below zero here. Where does your search for the maximum start?",
        edits={_BEST: f"max(0.0, {_BEST})"},
        keeps=SLIP,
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
        keeps=LITTLE,
    ),
    Mistake(
        "roles-swapped",
        "The tables' roles are swapped. Which chooses the next action, and which values it?",
        edits={_DOUBLE: "Q[s_next, Q_other[s_next].argmax()]"},
        keeps=HALF,
    ),
    Mistake(
        "other-table-chooses-and-evaluates",
        "The other table both chooses the next action and values it. Which should choose?",
        edits={_DOUBLE: "Q_other[s_next].max()"},
        keeps=LITTLE,
    ),
    Mistake(
        "error-uses-the-other-table",
        "The error subtracts the other table's estimate. Which estimate is being corrected?",
        edits={"(target - Q[s, a])": "(target - Q_other[s, a])"},
        keeps=HALF,
    ),
    Mistake(
        "best-action-from-current-state",
        _CHOSEN_HERE,
        edits={"Q[s_next].argmax()": "Q[s].argmax()"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-the-same-action",
        _SAME_ACTION,
        edits={"Q[s_next].argmax()": "a"},
        keeps=HALF,
    ),
    Mistake(
        "argmax-in-place-of-max", _INDEX, edits={_DOUBLE: "Q_other[s_next].argmax()"}, keeps=LITTLE
    ),
    Mistake(
        "both-tables-choose",
        "The next action is chosen by the two tables together. Which one alone should choose it?",
        edits={"Q[s_next].argmax()": "(Q + Q_other)[s_next].argmax()"},
        keeps=HALF,
    ),
    Mistake(
        "takes-the-smaller-value",
        _SMALLER,
        edits={_DOUBLE: f"min({_BEST}, {_DOUBLE})"},
        keeps=LITTLE,
    ),
    Mistake(
        "takes-the-smaller-maximum",
        _SMALLER,
        edits={_DOUBLE: f"min({_BEST}, Q_other[s_next].max())"},
        keeps=LITTLE,
    ),
    Mistake(
        "maximum-of-the-smaller-entries",
        _SMALLER,
        edits={_DOUBLE: "np.minimum(Q, Q_other)[s_next].max()"},
        above="import numpy as np",
        keeps=LITTLE,
    ),
]
