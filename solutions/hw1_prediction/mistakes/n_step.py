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
    Mistake("NS1", WINDOW_LENGTH, edits={_WINDOW: "episode[t : t + n + 1]"}),
    Mistake(
        "NS1-short", WINDOW_LENGTH, edits={"enumerate(window)": "enumerate(episode[t : t + n - 1])"}
    ),
    Mistake(
        "NS1-extra", WINDOW_LENGTH, edits={"enumerate(window)": "enumerate(episode[t : t + n + 1])"}
    ),
    Mistake("NS2", ONE_GAMMA, edits={_POWER: "gamma"}),
    Mistake("NS2-low", ONE_GAMMA, edits={_POWER: "gamma ** (len(window) - 1)"}),
    Mistake("NS2-high", ONE_GAMMA, edits={_POWER: "gamma ** (len(window) + 1)"}),
    Mistake("NS3", WRONG_END, edits={"V[last.s_next]": "V[last.s]"}),
    Mistake("NS3-late", WRONG_END, edits={"V[last.s_next]": "V[episode[: t + n + 1][-1].s_next]"}),
    Mistake("NS4", NO_BOOTSTRAP, edits={"V[last.s_next]": "0.0"}),
    Mistake("NS5", FULL_POWER, edits={_POWER: "gamma**n"}),
    Mistake("MC1", "The rewards inside your window are not discounted.", edits={"gamma**k * ": ""}),
    Mistake("MC2", DISCOUNTED_REWARD, edits={"gamma**k": "gamma ** (k + 1)"}),
    Mistake("MC3", FROM_EPISODE_START, edits={"gamma**k": "gamma ** (t + k)"}),
    Mistake("TD1", TERMINAL_VALUE, edits={"last.terminated": "False"}),
    Mistake("TD5", TIME_LIMIT, edits={"last.terminated": "last.terminated or last.truncated"}),
    Mistake(
        "TD5-both", BOTH_FLAGS, edits={"last.terminated": "last.terminated and not last.truncated"}
    ),
    Mistake(
        "NS-exact-end",
        "When the window ends exactly where the episode terminates, you still bootstrap. Look at "
        "the flag of the window's last step, not only at its length.",
        edits={"last.terminated": "last.terminated and len(window) < n"},
    ),
    Mistake(
        "NS-episode-flag",
        "You drop the bootstrap whenever the episode terminates, even long after the window.",
        edits={"last.terminated": "episode[-1].terminated"},
    ),
]
N_STEP_TARGET = [
    *WINDOW,
    Mistake(
        "NS-changes-v",
        "You zero the terminal entry in the caller's V. Leave it, and do not use it.",
        edits={"future = ": "if last.terminated:\n        V[last.s_next] = 0.0\n    future = "},
    ),
]

_EACH = "for episode in episodes:"
_STEPS = "enumerate(episode):"
N_STEP_TD = [
    Mistake("TD-index", BY_SEARCH, edits={"V, episode, t,": "V, episode, episode.index(step),"}),
    *WINDOW,
    Mistake(
        "NS6",
        "Your windows run on into the next episode. Its rewards say nothing about this one.",
        edits={_EACH: "for episode in [sum(episodes, [])]:"},
    ),
    Mistake(
        "NS7",
        "The last steps of each episode are never updated. Their windows are shorter than n, but "
        "they have targets all the same.",
        edits={_STEPS: "enumerate(episode[: max(len(episode) - n + 1, 0)]):"},
    ),
    Mistake(
        "NS7-longer",
        "The last steps of each episode are never updated. Their windows are shorter than n, but "
        "they have targets all the same.",
        edits={_STEPS: "enumerate(episode[:-n]):"},
    ),
    Mistake(
        "NS8",
        "You learn nothing from an episode that is shorter than n. Each of its steps has a target.",
        edits={_STEPS: "enumerate(episode if len(episode) >= n else []):"},
    ),
    Mistake(
        "NS9",
        "Your update lands on the state at the end of the window, not on S_t. If you keep states "
        "in a ring, how many slots does S_t ... S_{t+n} need?",
        edits={
            "V[step.s] += alpha * (target - V[step.s])": (
                "s = episode[t + n - 1].s_next if t + n <= len(episode) else step.s\n"
                "            V[s] += alpha * (target - V[s])"
            )
        },
    ),
    Mistake("TD7", ERROR_SIGN, edits={"V[step.s] +=": "V[step.s] -="}),
    Mistake("TD8", NO_OLD_ESTIMATE, edits={"(target - V[step.s])": "target"}),
    Mistake("TD9", SWAPPED_WEIGHTS, edits={"alpha * ": "(1 - alpha) * "}),
    Mistake(
        "TD12",
        FROZEN,
        edits={_EACH: f"{_EACH}\n        old = V.copy()", "target(V,": "target(old,"},
    ),
    Mistake("TD13", BACKWARDS, edits={_STEPS: "list(enumerate(episode))[::-1]:"}),
    Mistake("TD-from-zero", FRESH_START, edits={_EACH: f"V = 0 * V\n    {_EACH}"}),
]
