"""Mistakes in one-step TD, for states and for actions. The commonest come first."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw1_prediction.mistakes import hints
from solutions.hw1_prediction.mistakes.limits import clamps, step_limit

_FUTURE = "0.0 if terminated else V[s_next]"
_TARGET = "r + gamma * future"
_MOVE = "V[s] + alpha * (target - V[s])"
_MASKED = f"0.0 if terminated else {_TARGET}"
_EACH_EPISODE = "for episode in episodes:"


def _one_step(estimate: str) -> list[Mistake]:
    """Return the mistakes that are made alike in V and in Q. `estimate` is the entry updated."""
    return [
        Mistake(
            "next-value-not-discounted",
            hints.NO_DISCOUNT,
            edits={_TARGET: "r + future"},
            keeps=HALF,
        ),
        Mistake(
            "target-as-error", hints.NO_OLD_ESTIMATE, edits={f" - {estimate})": ")"}, keeps=HALF
        ),
        Mistake(
            "old-estimate-discounted",
            hints.DISCOUNTED_ESTIMATE,
            edits={f"- {estimate})": f"- gamma * {estimate})"},
            keeps=HALF,
        ),
        Mistake(
            "reward-discounted-too",
            hints.DISCOUNTED_REWARD,
            edits={_TARGET: "gamma * (r + future)"},
            keeps=SLIP,
        ),
        Mistake(
            "error-sign-reversed", hints.ERROR_SIGN, edits={"alpha * ": "-alpha * "}, keeps=HALF
        ),
        Mistake(
            "step-size-is-one-minus-alpha",
            hints.SWAPPED_WEIGHTS,
            edits={"alpha * ": "(1 - alpha) * "},
            keeps=HALF,
        ),
        Mistake(
            "old-estimate-subtracted-twice",
            hints.SHRUNK_TWICE,
            edits={f"- {estimate})": f"- 2 * {estimate})"},
            keeps=HALF,
        ),
        Mistake("no-step-size", hints.FULL_STEP, edits={"alpha * ": ""}, keeps=LITTLE),
        Mistake(
            "reward-left-out",
            "The reward is missing from your target.",
            edits={_TARGET: "gamma * future"},
            keeps=LITTLE,
        ),
    ]


def table_mistakes(table: str) -> list[Mistake]:
    """Return the mistakes that any loop over episodes can make, whatever its update is."""
    return [
        Mistake(
            "starts-from-zeros",
            hints.FRESH_START,
            edits={_EACH_EPISODE: f"{table} = 0 * {table}\n    {_EACH_EPISODE}"},
            keeps=SLIP,
        ),
        Mistake(
            "first-episode-only",
            hints.FIRST_EPISODE,
            edits={"in episodes:": "in episodes[:1]:"},
            keeps=HALF,
        ),
        Mistake(
            "restarts-each-episode",
            "Only the last episode leaves a trace. "
            "Does each one start again from the starting values?",
            edits={"in episodes:": "in episodes[-1:]:"},
            keeps=HALF,
        ),
        Mistake(
            "rounds-the-result",
            hints.ROUNDED,
            edits={f"return {table}": f"return np.round({table}, 2)"},
            keeps=SLIP,
        ),
        *clamps(table),
    ]


PAST_THE_END = Mistake(
    "bootstraps-from-terminal", hints.TERMINAL_VALUE, edits={_FUTURE: "V[s_next]"}
)
TERMINAL_STEP = (
    "On the step into a terminal state your estimate jumps to the reward. That reward is the "
    "target: how far should the estimate move?"
)
TD0_UPDATE = [
    PAST_THE_END,
    *_one_step("V[s]"),
    Mistake(
        "changes-v-in-place",
        "The caller's V is changed. "
        "This function only works the new value out; its caller stores it.",
        edits={f"return {_MOVE}": f"V[s] = {_MOVE}\n    return V[s]"},
    ),
    Mistake(
        "returns-the-table",
        "You return the whole table. Only the new V(s) is wanted.",
        edits={f"return {_MOVE}": f"return np.where(np.arange(len(V)) == s, {_MOVE}, V)"},
        keeps=SLIP,
    ),
    Mistake(
        "returns-the-change",
        "You return the change. The function should return the new value.",
        edits={"V[s] + ": ""},
        keeps=HALF,
    ),
    Mistake("drops-the-last-reward", hints.MASKED_REWARD, edits={_TARGET: _MASKED}),
    Mistake(
        "terminal-mask-inverted",
        hints.INVERTED_MASK,
        edits={"if terminated": "if not terminated"},
        keeps=HALF,
    ),
    Mistake(
        "terminal-step-jumps", TERMINAL_STEP, edits={"return ": "return r if terminated else "}
    ),
    Mistake(
        "terminal-step-ignored",
        "The step into a terminal state changes nothing. Was its reward not earned?",
        edits={"return ": "return V[s] if terminated else "},
    ),
    Mistake(
        "bootstraps-from-own-value",
        "Your target uses the value of the state that was left. "
        "Whose value comes after the reward?",
        edits={"V[s_next]": "V[s]"},
        keeps=HALF,
    ),
    Mistake(
        "old-estimate-outside-the-step",
        "Your α scales the target, but the whole of the old estimate is taken away. "
        "Check the brackets.",
        edits={"(target - V[s])": "target - V[s]"},
        keeps=HALF,
    ),
    Mistake(
        "rates-swapped",
        "Your α and γ have changed places. Check the order of the arguments.",
        edits={"future = ": "alpha, gamma = gamma, alpha\n    future = "},
        keeps=SLIP,
    ),
    Mistake(
        "updates-the-next-state",
        hints.SUCCESSOR,
        edits={_MOVE: "V[s_next] + alpha * (target - V[s])"},
        keeps=HALF,
    ),
    Mistake("rounds-the-values", hints.ROUNDED, edits={_MOVE: f"round({_MOVE}, 2)"}, keeps=SLIP),
    *clamps(_MOVE),
]

_STORE = "V[s] = td0_update(V, s, r, s_next, terminated, alpha, gamma)"
TD0_PREDICTION = [
    PAST_THE_END,
    Mistake(
        "truncation-as-terminal",
        hints.TIME_LIMIT,
        edits={"terminated, alpha": "terminated or _truncated, alpha"},
    ),
    Mistake(
        "skips-the-last-step",
        hints.LAST_STEP,
        edits={"in episode:": "in episode[:-1]:"},
        keeps=HALF,
    ),
    Mistake("stores-only-the-change", hints.ONLY_THE_CHANGE, edits={"V[s] + ": ""}, keeps=HALF),
    Mistake(
        "adds-the-new-value",
        "Each new value is added to the old one. "
        "It already holds the old one, and should replace it.",
        edits={"V[s] = td0": "V[s] += td0"},
        keeps=HALF,
    ),
    Mistake(
        "steps-in-reverse-order",
        hints.BACKWARDS,
        edits={"in episode:": "in reversed(episode):"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        hints.BOTH_FLAGS,
        edits={"terminated, alpha": "terminated and not _truncated, alpha"},
    ),
    Mistake(
        "skips-the-truncated-step",
        "The step at which an episode is truncated makes no update. It is a step like any other.",
        edits={"V[s] = td0": "V[s] = V[s] if _truncated and not terminated else td0"},
    ),
    Mistake(
        "step-size-shrinks",
        hints.SHRINKING_STEP,
        body="""
        visits = np.zeros(len(V))
        for episode in episodes:
            for s, _a, r, s_next, terminated, _truncated in episode:
                visits[s] += 1
                V[s] = td0_update(V, s, r, s_next, terminated, alpha / visits[s], gamma)
        return V
        """,
        keeps=HALF,
    ),
    Mistake(
        "updates-the-next-state",
        hints.SUCCESSOR,
        edits={"V[s] = td0": "V[s_next] = td0"},
        keeps=HALF,
    ),
    Mistake(
        "reads-stale-values",
        hints.FROZEN,
        edits={
            _EACH_EPISODE: f"{_EACH_EPISODE}\n        old = V.copy()",
            "td0_update(V,": "td0_update(old,",
        },
    ),
    Mistake(
        "target-reads-stale-values",
        hints.FROZEN,
        edits={
            _EACH_EPISODE: f"{_EACH_EPISODE}\n        old = V.copy()",
            _STORE: "V[s] = td0_update([V[s], old[s_next]], 0, r, 1, terminated, alpha, gamma)",
        },
    ),
    Mistake(
        "reads-the-starting-values",
        "Every update is worked out from the starting values, so nothing learned is ever used. "
        "Do you write into one table and read from another?",
        edits={
            _EACH_EPISODE: f"old = V.copy()\n    {_EACH_EPISODE}",
            "td0_update(V,": "td0_update(old,",
        },
        keeps=HALF,
    ),
    Mistake(
        "state-never-advances",
        "Every update in an episode goes to its first state. Does your current state ever move on?",
        edits={_STORE: f"s = episode[0].s\n            {_STORE}"},
        keeps=LITTLE,
    ),
    Mistake(
        "update-not-stored",
        "V comes back as it went in. Is each new value stored in the table that you return?",
        edits={"V[s] = td0": "td0"},
    ),
    *table_mistakes("V"),
    step_limit({"in episode:": "in episode[:1000]:"}),
]

_NEXT = "Q[s_next, episode[t + 1].a]"
TD_Q_PREDICTION = [
    Mistake(
        "bootstraps-from-the-best-action",
        hints.BEST_ACTION,
        edits={_NEXT: "Q[s_next].max()"},
        keeps=LITTLE,
    ),
    Mistake(
        "skips-the-last-step",
        hints.LAST_STEP,
        edits={"enumerate(episode)": "enumerate(episode[:-1])"},
        keeps=HALF,
    ),
    Mistake("bootstraps-from-terminal", hints.TERMINAL_VALUE, edits={"0.0 if": "Q[s_next, a] if"}),
    Mistake(
        "uses-a-terminal-entry",
        hints.TERMINAL_VALUE,
        edits={"0.0 if": "Q[s_next, 0] if"},
    ),
    Mistake(
        "uses-the-terminal-row",
        hints.TERMINAL_VALUE,
        edits={"0.0 if": "Q[s_next].max() if"},
    ),
    Mistake(
        "bootstraps-from-the-same-action",
        "You bootstrap from the same action in the next state. A' is in the next transition.",
        edits={_NEXT: "Q[s_next, a]"},
        keeps=HALF,
    ),
    *_one_step("Q[s, a]"),
    Mistake("stores-only-the-change", hints.ONLY_THE_CHANGE, edits={"+=": "="}, keeps=HALF),
    Mistake(
        "averages-actions-equally", hints.UNIFORM, edits={_NEXT: "Q[s_next].mean()"}, keeps=LITTLE
    ),
    Mistake(
        "next-value-from-current-state",
        "You look A' up in the row of the state that was left. Where was it taken?",
        edits={_NEXT: "Q[s, episode[t + 1].a]"},
        keeps=HALF,
    ),
    Mistake(
        "drops-the-last-reward", hints.MASKED_REWARD, edits={_TARGET: f"({_MASKED})"}, keeps=HALF
    ),
    Mistake(
        "terminal-step-jumps",
        TERMINAL_STEP,
        edits={"alpha * ": "(1 if terminated else alpha) * "},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-two-steps-ahead",
        "You look A' up in the row of the state that it leads to. Where was it taken?",
        edits={_NEXT: "Q[episode[t + 1].s_next, episode[t + 1].a]"},
        keeps=HALF,
    ),
    Mistake(
        "finds-the-step-by-search",
        hints.BY_SEARCH,
        edits={"[t + 1]": "[episode.index(episode[t]) + 1]"},
    ),
    Mistake(
        "reads-stale-values",
        hints.FROZEN,
        edits={_EACH_EPISODE: f"{_EACH_EPISODE}\n        old = Q.copy()", "Q[s_next": "old[s_next"},
    ),
    Mistake(
        "steps-in-reverse-order",
        hints.BACKWARDS,
        edits={"enumerate(episode)": "list(enumerate(episode))[::-1]"},
        keeps=HALF,
    ),
    *table_mistakes("Q"),
    step_limit({"enumerate(episode)": "enumerate(episode[:1000])"}),
]
