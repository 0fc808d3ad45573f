"""Mistakes in one-step TD, for states and for actions."""

from autograder.authoring import Mistake
from solutions.hw1_prediction.mistakes.hints import (
    BACKWARDS,
    BEST_ACTION,
    BOTH_FLAGS,
    BY_SEARCH,
    DISCOUNTED_REWARD,
    ERROR_SIGN,
    FRESH_START,
    FROZEN,
    LAST_STEP,
    MASKED_REWARD,
    NO_DISCOUNT,
    NO_OLD_ESTIMATE,
    SHRUNK_TWICE,
    SWAPPED_WEIGHTS,
    TERMINAL_VALUE,
    TIME_LIMIT,
    UNIFORM,
)

_FUTURE = "0.0 if terminated else V[s_next]"
_TARGET = "r + gamma * future"
_MOVE = "V[s] + alpha * (target - V[s])"
_MASKED = f"0.0 if terminated else {_TARGET}"
TD_STEP = [
    Mistake("bootstraps-from-terminal", TERMINAL_VALUE, edits={_FUTURE: "V[s_next]"}),
    Mistake("drops-the-last-reward", MASKED_REWARD, edits={_TARGET: _MASKED}),
    Mistake(
        "terminal-mask-inverted",
        "You bootstrap only when the next state is terminal. Your test is the wrong way round.",
        edits={"if terminated": "if not terminated"},
    ),
    Mistake("next-value-not-discounted", NO_DISCOUNT, edits={_TARGET: "r + future"}),
    Mistake("reward-discounted-too", DISCOUNTED_REWARD, edits={_TARGET: "gamma * (r + future)"}),
    Mistake("error-sign-reversed", ERROR_SIGN, edits={"(target - V[s])": "(V[s] - target)"}),
    Mistake("target-as-error", NO_OLD_ESTIMATE, edits={"(target - V[s])": "target"}),
    Mistake("step-size-is-one-minus-alpha", SWAPPED_WEIGHTS, edits={"alpha * ": "(1 - alpha) * "}),
    Mistake(
        "old-estimate-subtracted-twice", SHRUNK_TWICE, edits={"V[s] + ": "(1 - alpha) * V[s] + "}
    ),
    Mistake(
        "rounds-the-values",
        "Your values are rounded. Small updates then vanish; round only what you print.",
        edits={_MOVE: f"round({_MOVE}, 2)"},
    ),
    Mistake(
        "old-estimate-discounted",
        "Your γ multiplies the old estimate too. Check the brackets.",
        edits={"(target - V[s])": "(target - gamma * V[s])"},
    ),
]
SUCCESSOR = "You update the state that was entered. The step is news about the state that was left."
TD0_UPDATE = [
    *TD_STEP,
    Mistake(
        "updates-the-next-state", SUCCESSOR, edits={_MOVE: "V[s_next] + alpha * (target - V[s])"}
    ),
    Mistake(
        "returns-the-change",
        "You return the change. The function should return the new value.",
        edits={"V[s] + ": ""},
    ),
    Mistake(
        "changes-v-in-place",
        "You write the new value into V. This function only works it out; its caller stores it.",
        edits={f"return {_MOVE}": f"V[s] = {_MOVE}\n    return V[s]"},
    ),
]

_STORE = "V[s] = td0_update(V, s, r, s_next, terminated, alpha, gamma)"
_EACH_EPISODE = "for episode in episodes:"
TD0_PREDICTION = [
    *TD_STEP,
    Mistake("skips-the-last-step", LAST_STEP, edits={"in episode:": "in episode[:-1]:"}),
    Mistake(
        "truncation-as-terminal",
        TIME_LIMIT,
        edits={"terminated, alpha": "terminated or _truncated, alpha"},
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        BOTH_FLAGS,
        edits={"terminated, alpha": "terminated and not _truncated, alpha"},
    ),
    Mistake("updates-the-next-state", SUCCESSOR, edits={"V[s] = td0": "V[s_next] = td0"}),
    Mistake(
        "reads-stale-values",
        FROZEN,
        edits={
            _EACH_EPISODE: f"{_EACH_EPISODE}\n        old = V.copy()",
            "td0_update(V,": "td0_update(old,",
        },
    ),
    Mistake(
        "target-reads-stale-values",
        FROZEN,
        edits={
            _EACH_EPISODE: f"{_EACH_EPISODE}\n        old = V.copy()",
            _STORE: "V[s] = td0_update([V[s], old[s_next]], 0, r, 1, terminated, alpha, gamma)",
        },
    ),
    Mistake(
        "reads-the-starting-values",
        "You write into a copy of V but read from the original, so nothing learned is ever used.",
        edits={
            _EACH_EPISODE: f"old = V.copy()\n    {_EACH_EPISODE}",
            "td0_update(V,": "td0_update(old,",
        },
    ),
    Mistake("steps-in-reverse-order", BACKWARDS, edits={"in episode:": "in reversed(episode):"}),
    Mistake(
        "state-never-advances",
        "Every update in an episode goes to its first state. Does your current state ever move on?",
        edits={_STORE: f"s = episode[0].s\n            {_STORE}"},
    ),
    Mistake(
        "update-not-stored",
        "V comes back as it went in. `td0_update` returns the new value, and stores nothing.",
        edits={"V[s] = td0": "td0"},
    ),
    Mistake(
        "starts-from-zeros", FRESH_START, edits={_EACH_EPISODE: f"V = 0 * V\n    {_EACH_EPISODE}"}
    ),
    Mistake(
        "first-episode-only",
        "You learn from the first episode only. Is `return` inside the loop?",
        edits={"in episodes:": "in episodes[:1]:"},
    ),
]

_NEXT = "Q[s_next, episode[t + 1].a]"
_ERROR = "(r + gamma * future - Q[s, a])"
TD_Q_PREDICTION = [
    Mistake("bootstraps-from-the-best-action", BEST_ACTION, edits={_NEXT: "Q[s_next].max()"}),
    Mistake(
        "bootstraps-from-the-same-action",
        "You bootstrap from the same action in the next state. A' is in the next transition.",
        edits={_NEXT: "Q[s_next, a]"},
    ),
    Mistake(
        "next-value-from-current-state",
        "You look A' up in the row of the state that was left. Where was it taken?",
        edits={_NEXT: "Q[s, episode[t + 1].a]"},
    ),
    Mistake(
        "finds-the-step-by-search", BY_SEARCH, edits={"[t + 1]": "[episode.index(episode[t]) + 1]"}
    ),
    Mistake("averages-actions-equally", UNIFORM, edits={_NEXT: "Q[s_next].mean()"}),
    Mistake("bootstraps-from-terminal", TERMINAL_VALUE, edits={"0.0 if": "Q[s_next, a] if"}),
    Mistake("drops-the-last-reward", MASKED_REWARD, edits={_TARGET: f"({_MASKED})"}),
    Mistake(
        "skips-the-last-step", LAST_STEP, edits={"enumerate(episode)": "enumerate(episode[:-1])"}
    ),
    Mistake("next-value-not-discounted", NO_DISCOUNT, edits={_TARGET: "r + future"}),
    Mistake("reward-discounted-too", DISCOUNTED_REWARD, edits={_TARGET: "gamma * (r + future)"}),
    Mistake("error-sign-reversed", ERROR_SIGN, edits={"+=": "-="}),
    Mistake("target-as-error", NO_OLD_ESTIMATE, edits={_ERROR: f"({_TARGET})"}),
    Mistake("step-size-is-one-minus-alpha", SWAPPED_WEIGHTS, edits={"alpha * ": "(1 - alpha) * "}),
    Mistake(
        "old-estimate-subtracted-twice", SHRUNK_TWICE, edits={"+=": "= (1 - alpha) * Q[s, a] +"}
    ),
    Mistake(
        "reads-stale-values",
        FROZEN,
        edits={_EACH_EPISODE: f"{_EACH_EPISODE}\n        old = Q.copy()", "Q[s_next": "old[s_next"},
    ),
    Mistake(
        "steps-in-reverse-order",
        BACKWARDS,
        edits={"enumerate(episode)": "list(enumerate(episode))[::-1]"},
    ),
    Mistake(
        "starts-from-zeros", FRESH_START, edits={_EACH_EPISODE: f"Q = 0 * Q\n    {_EACH_EPISODE}"}
    ),
]
