"""Mistakes in returns and in Monte Carlo prediction."""

from autograder.authoring import Mistake
from solutions.hw1_prediction.mistakes.hints import (
    DISCOUNTED_REWARD,
    FROM_EPISODE_START,
    INTEGERS,
    LAST_STEP,
    LATEST_RETURN,
    NO_DISCOUNT,
    REVERSED_INPUT,
)

_ACCUMULATE = "G = rewards[t] + gamma * G"
RETURNS = [
    Mistake("MC1", NO_DISCOUNT, edits={"gamma * G": "G"}),
    Mistake("MC2", DISCOUNTED_REWARD, edits={_ACCUMULATE: "G = gamma * (rewards[t] + G)"}),
    Mistake("MC3", FROM_EPISODE_START, edits={_ACCUMULATE: "G = gamma**t * rewards[t] + G"}),
    Mistake(
        "MC4",
        "Your returns add up the rewards before each step. A return looks ahead: which end of the "
        "episode has the simplest one?",
        edits={"reversed(range(len(rewards)))": "range(len(rewards))"},
    ),
    Mistake(
        "MC5",
        "Your returns are right but in reverse order. G_0 comes first.",
        edits={"return returns": "return returns[::-1]"},
    ),
    Mistake(
        "MC6",
        "Every step gets the return of the whole episode. Rewards that came before step t are no "
        "part of G_t.",
        edits={"return returns": "return np.full(len(rewards), G)"},
    ),
    Mistake(
        "MC-skips-own-reward",
        "Each return starts one reward late. `rewards[t]` is already R_{t+1}.",
        edits={"return returns": "return np.append(returns[1:], 0.0)"},
    ),
    Mistake("MC19", INTEGERS, edits={"np.zeros(len(rewards))": "np.zeros_like(rewards)"}),
    Mistake(
        "MC20",
        "You divide by powers of γ, which fails when γ is 0 or the power underflows. Can G_t be "
        "built from G_{t+1} instead?",
        edits={
            _ACCUMULATE: "G = gamma**t * rewards[t] + G",
            "returns[t] = G": "returns[t] = np.divide(G, gamma**t)",
        },
    ),
]
DISCOUNTED_RETURNS = [
    *RETURNS,
    Mistake(
        "MC-overwrites-rewards",
        "You write the returns into the caller's array of rewards. Make a new one.",
        edits={"np.zeros(len(rewards))": "np.asarray(rewards, float)"},
    ),
]

_TOTAL = "totals[step.s] += G"
_MEAN = "totals / np.maximum(counts, 1)"
_PAIRS = "zip(episode, returns, strict=True)"
MC_PREDICTION = [
    *RETURNS,
    Mistake(
        "MC7",
        "Each state is credited with the reward that led into it. A state's return begins with "
        "the reward for leaving it.",
        edits={_PAIRS: "zip([e._replace(s=e.s_next) for e in episode], returns)"},
    ),
    Mistake(
        "MC8",
        "Every visit gives you a sample. First-visit Monte Carlo takes one for each episode.",
        edits={"step.s not in seen": "True"},
    ),
    Mistake(
        "MC9",
        "You use each state's last visit. Going backwards, which visit do you meet first?",
        edits={_PAIRS: "zip(episode[::-1], returns[::-1])"},
    ),
    Mistake(
        "MC10",
        "Your test for an earlier visit looks at the wrong stretch of the episode. Is it cut at "
        "the step's index, or at the episode's?",
        edits={
            "for episode in episodes": "for k, episode in enumerate(episodes)",
            "not in seen": "not in [e.s for e in episode[:k]]",
        },
    ),
    Mistake(
        "MC11",
        "Each state gets one sample in all. A first visit is the first in its own episode.",
        edits={"seen = set()": "seen = set(np.flatnonzero(counts))"},
    ),
    Mistake(
        "MC12",
        "The rewards of repeated visits are missing from your returns. Such a step gives no "
        "sample of its own, but its reward still belongs to the steps before it.",
        edits={
            "returns = discounted": (
                "path = [e.s for e in episode]\n        "
                "episode = [e for t, e in enumerate(episode) if e.s not in path[:t]]"
                "\n        returns = discounted"
            )
        },
    ),
    Mistake("MC14", LATEST_RETURN, edits={_TOTAL: "totals[step.s] = G", _MEAN: "totals"}),
    Mistake(
        "MC15",
        "You divide by the number of episodes, but not every episode visits every state.",
        edits={_MEAN: "totals / len(episodes)"},
    ),
    Mistake(
        "MC16",
        "Your counts are off by one. The k-th sample should carry a weight of 1/k.",
        edits={
            _TOTAL: "totals[step.s] += (G - totals[step.s]) / max(counts[step.s], 1)",
            _MEAN: "totals",
        },
    ),
    Mistake(
        "MC16-from-one",
        "Your counts are off by one. The k-th sample should carry a weight of 1/k.",
        edits={_MEAN: "totals / (counts + 1)"},
    ),
    Mistake(
        "MC16-reset",
        LATEST_RETURN,
        edits={
            "seen = set()": "seen, counts = set(), np.zeros(n_states)",
            _TOTAL: "totals[step.s] += (G - totals[step.s]) / (counts[step.s] + 1)",
            _MEAN: "totals",
        },
    ),
    Mistake(
        "MC17",
        "You move by a constant step size, so recent returns count for more. A mean weighs all "
        "of them alike.",
        edits={_TOTAL: "totals[step.s] += 0.1 * (G - totals[step.s])", _MEAN: "totals"},
    ),
    Mistake(
        "MC18",
        "Each sample is only the next reward. The return is not known until the episode has ended.",
        edits={_TOTAL: "totals[step.s] += step.r"},
    ),
    Mistake("TD3", LAST_STEP, edits={_PAIRS: "zip(episode[:-1], returns)"}),
    Mistake(
        "MC-unvisited",
        "A state with no samples comes out as 0 / 0. It should be 0.",
        edits={_MEAN: "totals / counts"},
    ),
    Mistake(
        "MC-reverses-episodes",
        REVERSED_INPUT,
        edits={"    return totals": "        episode.reverse()\n    return totals"},
    ),
]
