"""Mistakes in the n-step target and its loop. The commonest come first."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw1_prediction.mistakes import hints
from solutions.hw1_prediction.mistakes.limits import clamps, step_limit
from solutions.hw1_prediction.mistakes.td import table_mistakes

_WINDOW = "episode[t : t + n]"
_POWER = "gamma ** len(window)"
_REWARDS = "enumerate(window)"
WINDOW_LENGTH = "Your window has one reward too many or too few. With n = 1 it holds exactly one."
WRONG_END = (
    "You bootstrap from a state next to the right one. Where does the window's last step lead?"
)
ENDINGS = [
    Mistake(
        "truncation-as-terminal",
        hints.TIME_LIMIT,
        edits={"last.terminated": "last.terminated or last.truncated"},
    ),
    Mistake("bootstraps-from-terminal", hints.TERMINAL_VALUE, edits={"last.terminated": "False"}),
    Mistake("short-window-discounted-by-n", hints.FULL_POWER, edits={_POWER: "gamma**n"}),
]
N_STEP_TARGET = [
    *ENDINGS,
    Mistake("bootstrap-discounted-once", hints.ONE_GAMMA, edits={_POWER: "gamma"}, keeps=HALF),
    Mistake("bootstrap-not-discounted", hints.ONE_GAMMA, edits={f"{_POWER} * ": ""}, keeps=HALF),
    Mistake(
        "bootstrap-power-too-low",
        hints.ONE_GAMMA,
        edits={_POWER: "gamma ** (len(window) - 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "bootstraps-one-step-early", WRONG_END, edits={"V[last.s_next]": "V[last.s]"}, keeps=SLIP
    ),
    Mistake(
        "bootstraps-one-step-late",
        WRONG_END,
        edits={"V[last.s_next]": "V[episode[: t + n + 1][-1].s_next]"},
        keeps=SLIP,
    ),
    Mistake(
        "one-reward-too-few",
        WINDOW_LENGTH,
        edits={_REWARDS: "enumerate(episode[t : t + n - 1])"},
        keeps=SLIP,
    ),
    Mistake(
        "rewards-one-step-late",
        "Your rewards start one step late. `episode[t]` already pays R_{t+1}.",
        edits={_REWARDS: "enumerate(episode[t + 1 : t + n + 1])"},
        keeps=HALF,
    ),
    Mistake(
        "reward-powers-too-low",
        "Each reward's power of γ is one too low. "
        "Which power does the window's first reward carry?",
        edits={"gamma**k": "gamma ** (k - 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "first-reward-discounted",
        hints.DISCOUNTED_REWARD,
        edits={"gamma**k": "gamma ** (k + 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "discounts-from-the-start",
        hints.FROM_EPISODE_START,
        edits={"gamma**k": "gamma ** (t + k)"},
        keeps=HALF,
    ),
    Mistake(
        "rewards-not-discounted",
        "The rewards inside your window are not discounted.",
        edits={"gamma**k * ": ""},
        keeps=HALF,
    ),
    Mistake("no-bootstrap", hints.NO_BOOTSTRAP, edits={"V[last.s_next]": "0.0"}, keeps=LITTLE),
    Mistake(
        "uses-the-episodes-last-flag",
        "You drop the bootstrap whenever the episode terminates, even long after the window.",
        edits={"last.terminated": "episode[-1].terminated"},
        keeps=HALF,
    ),
    Mistake(
        "short-window-never-bootstraps",
        "A window that a truncation cuts short does not bootstrap. The state where the episode "
        "stopped still has a future.",
        edits={"last.terminated": "last.terminated or len(window) < n"},
    ),
    Mistake(
        "window-too-long", WINDOW_LENGTH, edits={_WINDOW: "episode[t : t + n + 1]"}, keeps=SLIP
    ),
    Mistake(
        "one-reward-too-many",
        WINDOW_LENGTH,
        edits={_REWARDS: "enumerate(episode[t : t + n + 1])"},
        keeps=SLIP,
    ),
    Mistake(
        "bootstrap-power-too-high",
        hints.ONE_GAMMA,
        edits={_POWER: "gamma ** (len(window) + 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "last-reward-left-out",
        "The episode's last reward is missing from every window that reaches it.",
        edits={_REWARDS: "enumerate(episode[:-1][t : t + n])"},
        keeps=HALF,
    ),
    Mistake(
        "last-reward-of-window-left-out",
        WINDOW_LENGTH,
        edits={_REWARDS: "enumerate(window[:-1])"},
        keeps=SLIP,
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        hints.BOTH_FLAGS,
        edits={"last.terminated": "last.terminated and not last.truncated"},
    ),
    Mistake(
        "bootstraps-when-window-ends-at-terminal",
        "When the window ends exactly where the episode terminates, you still bootstrap. Look at "
        "the flag of the window's last step, not only at its length.",
        edits={"last.terminated": "last.terminated and len(window) < n"},
    ),
    Mistake(
        "bootstraps-from-the-next-state",
        "You bootstrap from the state after the window's first step. "
        "Where does its last step lead?",
        edits={"V[last.s_next]": "V[window[0].s_next]"},
        keeps=HALF,
    ),
    Mistake(
        "rewards-discounted-in-reverse",
        "Your window's last reward weighs most, and its first least. Which should be discounted?",
        edits={_REWARDS: "enumerate(window[::-1])"},
        keeps=HALF,
    ),
    Mistake(
        "rewards-discounted-once",
        "Every reward in your window is multiplied by γ just once. "
        "Its power should grow with each step.",
        edits={"gamma**k": "gamma"},
        keeps=HALF,
    ),
    Mistake(
        "changes-v-in-place",
        hints.CHANGED_V,
        edits={"future = ": "if last.terminated:\n        V[last.s_next] = 0.0\n    future = "},
    ),
    *clamps(f"rewards + {_POWER} * future"),
]

_EACH = "for episode in episodes:"
_STEPS = "enumerate(episode):"
LAST_WINDOWS = (
    "The last steps of each episode are never updated. Their windows reach its end, but they have "
    "targets all the same."
)
N_STEP_TD = [
    *ENDINGS,
    Mistake(
        "skips-short-windows",
        LAST_WINDOWS,
        edits={_STEPS: "enumerate(episode[: max(len(episode) - n + 1, 0)]):"},
        keeps=HALF,
    ),
    Mistake(
        "skips-the-last-n-steps",
        LAST_WINDOWS,
        edits={_STEPS: "enumerate(episode[:-n]):"},
        keeps=HALF,
    ),
    Mistake(
        "skips-the-last-step",
        hints.LAST_STEP,
        edits={_STEPS: "enumerate(episode[:-1]):"},
        keeps=HALF,
    ),
    Mistake(
        "skips-the-first-step",
        hints.FIRST_STEP,
        edits={_STEPS: "list(enumerate(episode))[1:]:"},
        keeps=SLIP,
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
        keeps=HALF,
    ),
    Mistake(
        "target-carries-over",
        "Each target includes the targets before it in the episode. "
        "Where does its sum start again from 0?",
        edits={_EACH: f"{_EACH}\n        target = 0.0", "target = n_step": "target += n_step"},
        keeps=HALF,
    ),
    Mistake(
        "skips-short-episodes",
        "You learn nothing from an episode that is shorter than n. Each of its steps has a target.",
        edits={_STEPS: "enumerate(episode if len(episode) >= n else []):"},
    ),
    Mistake(
        "target-as-error",
        hints.NO_OLD_ESTIMATE,
        edits={"(target - V[step.s])": "target"},
        keeps=HALF,
    ),
    Mistake(
        "stores-only-the-change",
        hints.ONLY_THE_CHANGE,
        edits={"V[step.s] +=": "V[step.s] ="},
        keeps=HALF,
    ),
    Mistake(
        "reads-stale-values",
        hints.FROZEN,
        edits={_EACH: f"{_EACH}\n        old = V.copy()", "n_step_target(V,": "n_step_target(old,"},
    ),
    Mistake(
        "windows-do-not-overlap",
        "Only every n-th step is updated. Each step has a window of its own.",
        edits={_STEPS: "list(enumerate(episode))[::n]:"},
        keeps=LITTLE,
    ),
    Mistake(
        "runs-into-next-episode",
        "Your windows run on into the next episode. Its rewards say nothing about this one.",
        edits={_EACH: "for episode in [sum(episodes, [])]:"},
        keeps=HALF,
    ),
    Mistake(
        "error-sign-reversed", hints.ERROR_SIGN, edits={"V[step.s] +=": "V[step.s] -="}, keeps=HALF
    ),
    Mistake(
        "step-size-is-one-minus-alpha",
        hints.SWAPPED_WEIGHTS,
        edits={"alpha * ": "(1 - alpha) * "},
        keeps=HALF,
    ),
    Mistake(
        "steps-in-reverse-order",
        hints.BACKWARDS,
        edits={_STEPS: "list(enumerate(episode))[::-1]:"},
        keeps=HALF,
    ),
    Mistake(
        "finds-the-step-by-search",
        hints.BY_SEARCH,
        edits={"V, episode, t,": "V, episode, episode.index(step),"},
    ),
    *table_mistakes("V"),
    step_limit({_STEPS: "enumerate(episode[:1000]):"}),
]
