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
    Mistake("rewards-not-discounted", NO_DISCOUNT, edits={"gamma * G": "G"}),
    Mistake(
        "first-reward-discounted",
        DISCOUNTED_REWARD,
        edits={_ACCUMULATE: "G = gamma * (rewards[t] + G)"},
    ),
    Mistake(
        "discounts-from-the-start",
        FROM_EPISODE_START,
        edits={_ACCUMULATE: "G = gamma**t * rewards[t] + G"},
    ),
    Mistake(
        "sums-earlier-rewards",
        "Your returns add up the rewards before each step. A return looks ahead: which end of the "
        "episode has the simplest one?",
        edits={"reversed(range(len(rewards)))": "range(len(rewards))"},
    ),
    Mistake(
        "returns-in-reverse-order",
        "Your returns are right but in reverse order. G_0 comes first.",
        edits={"return returns": "return returns[::-1]"},
    ),
    Mistake(
        "whole-return-for-every-step",
        "Every step gets the return of the whole episode. Rewards that came before step t are no "
        "part of G_t.",
        edits={"return returns": "return np.full(len(rewards), G)"},
    ),
    Mistake(
        "skips-own-reward",
        "Each return starts one reward late. `rewards[t]` is already R_{t+1}.",
        edits={"return returns": "return np.append(returns[1:], 0.0)"},
    ),
    Mistake(
        "returns-cut-to-integers",
        INTEGERS,
        edits={"np.zeros(len(rewards))": "np.zeros_like(rewards)"},
    ),
    Mistake(
        "divides-by-powers-of-gamma",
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
        "overwrites-rewards",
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
        "credits-the-arriving-reward",
        "Each state is credited with the reward that led into it. A state's return begins with "
        "the reward for leaving it.",
        edits={_PAIRS: "zip([e._replace(s=e.s_next) for e in episode], returns)"},
    ),
    Mistake(
        "every-visit",
        "Every visit gives you a sample. First-visit Monte Carlo takes one for each episode.",
        edits={"step.s not in seen": "True"},
    ),
    Mistake(
        "last-visit",
        "You use each state's last visit. Going backwards, which visit do you meet first?",
        edits={_PAIRS: "zip(episode[::-1], returns[::-1])"},
    ),
    Mistake(
        "wrong-test-for-first-visit",
        "Your test for an earlier visit looks at the wrong stretch of the episode. Is it cut at "
        "the step's index, or at the episode's?",
        edits={
            "for episode in episodes": "for k, episode in enumerate(episodes)",
            "not in seen": "not in [e.s for e in episode[:k]]",
        },
    ),
    Mistake(
        "first-visit-ever",
        "Each state gets one sample in all. A first visit is the first in its own episode.",
        edits={"seen = set()": "seen = set(np.flatnonzero(counts))"},
    ),
    Mistake(
        "drops-rewards-of-repeat-visits",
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
    Mistake(
        "keeps-only-the-latest-return",
        LATEST_RETURN,
        edits={_TOTAL: "totals[step.s] = G", _MEAN: "totals"},
    ),
    Mistake(
        "divides-by-number-of-episodes",
        "You divide by the number of episodes, but not every episode visits every state.",
        edits={_MEAN: "totals / len(episodes)"},
    ),
    Mistake(
        "counts-one-too-few",
        "Your counts are off by one. The k-th sample should carry a weight of 1/k.",
        edits={
            _TOTAL: "totals[step.s] += (G - totals[step.s]) / max(counts[step.s], 1)",
            _MEAN: "totals",
        },
    ),
    Mistake(
        "counts-start-at-one",
        "Your counts are off by one. The k-th sample should carry a weight of 1/k.",
        edits={_MEAN: "totals / (counts + 1)"},
    ),
    Mistake(
        "counts-reset-each-episode",
        LATEST_RETURN,
        body="""
        totals = np.zeros(n_states)
        counts = np.zeros(n_states)
        for episode in episodes:
            returns = discounted_returns(np.array([step.r for step in episode]), gamma)
            seen, counts = set(), np.zeros(n_states)
            for step, G in zip(episode, returns, strict=True):
                if step.s not in seen:
                    seen.add(step.s)
                    totals[step.s] += (G - totals[step.s]) / (counts[step.s] + 1)
                    counts[step.s] += 1
        return totals
        """,
    ),
    Mistake(
        "constant-step-size",
        "You move by a constant step size, so recent returns count for more. A mean weighs all "
        "of them alike.",
        edits={_TOTAL: "totals[step.s] += 0.1 * (G - totals[step.s])", _MEAN: "totals"},
    ),
    Mistake(
        "sample-is-one-reward",
        "Each sample is only the next reward. The return is not known until the episode has ended.",
        edits={_TOTAL: "totals[step.s] += step.r"},
    ),
    Mistake("skips-the-last-step", LAST_STEP, edits={_PAIRS: "zip(episode[:-1], returns)"}),
    Mistake(
        "unvisited-state-is-nan",
        "A state with no samples comes out as 0 / 0. It should be 0.",
        edits={_MEAN: "totals / counts"},
    ),
    Mistake(
        "reverses-episodes-in-place",
        REVERSED_INPUT,
        edits={"    return totals": "        episode.reverse()\n    return totals"},
    ),
]
