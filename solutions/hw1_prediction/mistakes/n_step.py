"""Mistakes in the n-step target and its loop."""

from autograder.authoring import Mistake
from solutions.hw1_prediction.mistakes.hints import (
    BACKWARDS,
    BOTH_FLAGS,
    BY_SEARCH,
    DISCOUNTED_REWARD,
    ERROR_SIGN,
    FRESH_START,
    FROM_EPISODE_START,
    FROZEN,
    FULL_POWER,
    NO_BOOTSTRAP,
    NO_OLD_ESTIMATE,
    ONE_GAMMA,
    SWAPPED_WEIGHTS,
    TERMINAL_VALUE,
    TIME_LIMIT,
)

_WINDOW = "episode[t : t + n]"
_POWER = "gamma ** len(window)"
WINDOW_LENGTH = "Your window has one reward too many or too few. With n = 1 it holds exactly one."
WRONG_END = (
    "You bootstrap from a state next to the right one. Where does the window's last step lead?"
)
WINDOW = [
    Mistake("window-too-long", WINDOW_LENGTH, edits={_WINDOW: "episode[t : t + n + 1]"}),
    Mistake(
        "one-reward-too-few",
        WINDOW_LENGTH,
        edits={"enumerate(window)": "enumerate(episode[t : t + n - 1])"},
    ),
    Mistake(
        "one-reward-too-many",
        WINDOW_LENGTH,
        edits={"enumerate(window)": "enumerate(episode[t : t + n + 1])"},
    ),
    Mistake("bootstrap-discounted-once", ONE_GAMMA, edits={_POWER: "gamma"}),
    Mistake("bootstrap-power-too-low", ONE_GAMMA, edits={_POWER: "gamma ** (len(window) - 1)"}),
    Mistake("bootstrap-power-too-high", ONE_GAMMA, edits={_POWER: "gamma ** (len(window) + 1)"}),
    Mistake("bootstraps-one-step-early", WRONG_END, edits={"V[last.s_next]": "V[last.s]"}),
    Mistake(
        "bootstraps-one-step-late",
        WRONG_END,
        edits={"V[last.s_next]": "V[episode[: t + n + 1][-1].s_next]"},
    ),
    Mistake("no-bootstrap", NO_BOOTSTRAP, edits={"V[last.s_next]": "0.0"}),
    Mistake("short-window-discounted-by-n", FULL_POWER, edits={_POWER: "gamma**n"}),
    Mistake(
        "rewards-not-discounted",
        "The rewards inside your window are not discounted.",
        edits={"gamma**k * ": ""},
    ),
    Mistake("first-reward-discounted", DISCOUNTED_REWARD, edits={"gamma**k": "gamma ** (k + 1)"}),
    Mistake("discounts-from-the-start", FROM_EPISODE_START, edits={"gamma**k": "gamma ** (t + k)"}),
    Mistake("bootstraps-from-terminal", TERMINAL_VALUE, edits={"last.terminated": "False"}),
    Mistake(
        "truncation-as-terminal",
        TIME_LIMIT,
        edits={"last.terminated": "last.terminated or last.truncated"},
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        BOTH_FLAGS,
        edits={"last.terminated": "last.terminated and not last.truncated"},
    ),
    Mistake(
        "bootstraps-when-window-ends-at-terminal",
        "When the window ends exactly where the episode terminates, you still bootstrap. Look at "
        "the flag of the window's last step, not only at its length.",
        edits={"last.terminated": "last.terminated and len(window) < n"},
    ),
    Mistake(
        "uses-the-episodes-last-flag",
        "You drop the bootstrap whenever the episode terminates, even long after the window.",
        edits={"last.terminated": "episode[-1].terminated"},
    ),
]
N_STEP_TARGET = [
    *WINDOW,
    Mistake(
        "changes-v-in-place",
        "You zero the terminal entry in the caller's V. Leave it, and do not use it.",
        edits={"future = ": "if last.terminated:\n        V[last.s_next] = 0.0\n    future = "},
    ),
]

_EACH = "for episode in episodes:"
_STEPS = "enumerate(episode):"
N_STEP_TD = [
    Mistake(
        "finds-the-step-by-search",
        BY_SEARCH,
        edits={"V, episode, t,": "V, episode, episode.index(step),"},
    ),
    *WINDOW,
    Mistake(
        "runs-into-next-episode",
        "Your windows run on into the next episode. Its rewards say nothing about this one.",
        edits={_EACH: "for episode in [sum(episodes, [])]:"},
    ),
    Mistake(
        "skips-short-windows",
        "The last steps of each episode are never updated. Their windows are shorter than n, but "
        "they have targets all the same.",
        edits={_STEPS: "enumerate(episode[: max(len(episode) - n + 1, 0)]):"},
    ),
    Mistake(
        "skips-the-last-n-steps",
        "The last steps of each episode are never updated. Their windows are shorter than n, but "
        "they have targets all the same.",
        edits={_STEPS: "enumerate(episode[:-n]):"},
    ),
    Mistake(
        "skips-short-episodes",
        "You learn nothing from an episode that is shorter than n. Each of its steps has a target.",
        edits={_STEPS: "enumerate(episode if len(episode) >= n else []):"},
    ),
    Mistake(
        "updates-the-windows-last-state",
        "Your update lands on the state at the end of the window, not on S_t. If you keep states "
        "in a ring, how many slots does S_t ... S_{t+n} need?",
        edits={
            "V[step.s] += alpha * (target - V[step.s])": (
                "s = episode[t + n - 1].s_next if t + n <= len(episode) else step.s\n"
                "            V[s] += alpha * (target - V[s])"
            )
        },
    ),
    Mistake("error-sign-reversed", ERROR_SIGN, edits={"V[step.s] +=": "V[step.s] -="}),
    Mistake("target-as-error", NO_OLD_ESTIMATE, edits={"(target - V[step.s])": "target"}),
    Mistake("step-size-is-one-minus-alpha", SWAPPED_WEIGHTS, edits={"alpha * ": "(1 - alpha) * "}),
    Mistake(
        "reads-stale-values",
        FROZEN,
        edits={_EACH: f"{_EACH}\n        old = V.copy()", "n_step_target(V,": "n_step_target(old,"},
    ),
    Mistake("steps-in-reverse-order", BACKWARDS, edits={_STEPS: "list(enumerate(episode))[::-1]:"}),
    Mistake("starts-from-zeros", FRESH_START, edits={_EACH: f"V = 0 * V\n    {_EACH}"}),
]
