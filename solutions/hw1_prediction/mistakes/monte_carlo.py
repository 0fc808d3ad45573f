"""Mistakes in returns and in Monte Carlo prediction. The commonest come first."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw1_prediction.mistakes import hints
from solutions.hw1_prediction.mistakes.limits import clamps, step_limit

_ACCUMULATE = "G = rewards[t] + gamma * G"
_BACKWARDS = "reversed(range(len(rewards)))"
NOT_DISCOUNTED = Mistake(
    "rewards-not-discounted", hints.NO_DISCOUNT, edits={"gamma * G": "G"}, keeps=HALF
)
DISCOUNTED_RETURNS = [
    NOT_DISCOUNTED,
    Mistake(
        "returns-cut-to-integers",
        hints.INTEGERS,
        edits={"np.zeros(len(rewards))": "np.zeros_like(rewards)"},
    ),
    Mistake(
        "discounts-from-the-start",
        hints.FROM_EPISODE_START,
        edits={_ACCUMULATE: "G = gamma**t * rewards[t] + G"},
        keeps=HALF,
    ),
    Mistake(
        "returns-in-reverse-order",
        "Your returns are in reverse order. G_0 comes first.",
        edits={"return returns": "return returns[::-1]"},
        keeps=SLIP,
    ),
    Mistake(
        "sums-earlier-rewards",
        "Your returns add up the rewards before each step. A return looks ahead: which end of the "
        "episode has the simplest one?",
        edits={_BACKWARDS: "range(len(rewards))"},
        keeps=LITTLE,
    ),
    Mistake(
        "first-reward-discounted",
        hints.DISCOUNTED_REWARD,
        edits={_ACCUMULATE: "G = gamma * (rewards[t] + G)"},
        keeps=SLIP,
    ),
    Mistake(
        "whole-return-for-every-step",
        "Every step gets the return of the whole episode. Rewards that came before step t are no "
        "part of G_t.",
        edits={"return returns": "return np.full(len(rewards), G)"},
        keeps=LITTLE,
    ),
    Mistake(
        "skips-own-reward",
        "Each return starts one reward late. `rewards[t]` is already R_{t+1}.",
        edits={"return returns": "return np.append(returns[1:], 0.0)"},
        keeps=HALF,
    ),
    Mistake(
        "discounts-the-reward-instead",
        "Your γ multiplies each new reward, and not the return that follows it. Which of the two "
        "lies further ahead?",
        edits={_ACCUMULATE: "G = gamma * rewards[t] + G"},
        keeps=HALF,
    ),
    Mistake(
        "discounts-all-but-the-last-reward",
        "Your γ multiplies each new reward, and not the return that follows it. Which of the two "
        "lies further ahead?",
        edits={_ACCUMULATE: "G = (gamma if t < len(rewards) - 1 else 1) * rewards[t] + G"},
        keeps=HALF,
    ),
    Mistake(
        "discounts-from-the-end",
        "Your powers of γ count from the end of the episode, so the last reward weighs most. Which "
        "reward should?",
        edits={_ACCUMULATE: "G = gamma ** (len(rewards) - 1 - t) * rewards[t] + G"},
        keeps=HALF,
    ),
    Mistake(
        "standardises-the-returns",
        "Your returns are shifted and scaled to mean 0 and spread 1. "
        "Here they are wanted as they are.",
        edits={"return returns": "return (returns - returns.mean()) / (returns.std() + 1e-8)"},
        keeps=HALF,
    ),
    Mistake(
        "restarts-at-each-reward",
        "Your return starts afresh at every reward that is not 0. All of these rewards belong to "
        "one episode.",
        edits={"gamma * G": "gamma * G * (rewards[t] == 0)"},
        keeps=LITTLE,
    ),
    Mistake(
        "first-return-left-at-zero",
        "The return from the first step is left at 0. Does your loop reach t = 0?",
        edits={"range(len(rewards))": "range(1, len(rewards))"},
        keeps=SLIP,
    ),
    Mistake(
        "last-reward-left-out",
        "The last reward is missing from every return. What is the return from the last step?",
        edits={"range(len(rewards))": "range(len(rewards) - 1)"},
        keeps=HALF,
    ),
    Mistake(
        "looks-one-step-ahead",
        "Each return holds only two rewards. It should hold all of those that are still to come.",
        edits={"gamma * G": "gamma * sum(rewards[t + 1 : t + 2])"},
        keeps=LITTLE,
    ),
    Mistake(
        "one-return-too-many",
        "Your result has an extra 0 at its end. There is one return for each reward.",
        edits={"np.zeros(len(rewards))": "np.zeros(len(rewards) + 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "only-the-first-return",
        "You return one number, G_0. The return from every step is wanted.",
        edits={"return returns": "return returns[0]"},
        keeps=HALF,
    ),
    Mistake(
        "divides-by-powers-of-gamma",
        "Your returns fail when γ^t is 0, or so small that it underflows. Do you divide by it? "
        "G_t can be built from G_{t+1} instead.",
        edits={
            _ACCUMULATE: "G = gamma**t * rewards[t] + G",
            "returns[t] = G": "returns[t] = np.divide(G, gamma**t)",
        },
    ),
    Mistake(
        "overwrites-rewards",
        "The caller's array of rewards is changed. Put the returns in a new one.",
        edits={"np.zeros(len(rewards))": "np.asarray(rewards, float)"},
    ),
    *clamps("returns"),
    step_limit({_BACKWARDS: "reversed(range(min(len(rewards), 1000)))"}),
]

_TOTAL = "totals[step.s] += G"
_MEAN = "totals / np.maximum(counts, 1)"
_PAIRS = "zip(episode, returns, strict=True)"
_EACH = "for episode in episodes"
OFF_BY_ONE = "Your counts are off by one. The k-th sample should carry a weight of 1/k."


def _constant_step(id: str, alpha: float) -> Mistake:
    hint = (
        "You move by a constant step size, so recent returns count for more. A mean weighs all "
        "of them alike."
    )
    edits = {_TOTAL: f"totals[step.s] += {alpha} * (G - totals[step.s])", _MEAN: "totals"}
    return Mistake(id, hint, edits=edits, keeps=HALF)


MC_PREDICTION = [
    Mistake(
        "every-visit",
        "Every visit gives you a sample. First-visit Monte Carlo takes one for each episode.",
        edits={"step.s not in seen": "True"},
        keeps=SLIP,
    ),
    Mistake(
        "last-visit",
        "You use each state's last visit. If you go backwards, which visit do you meet first?",
        edits={_PAIRS: f"reversed(list({_PAIRS}))"},
        keeps=SLIP,
    ),
    NOT_DISCOUNTED,
    _constant_step("constant-step-size", 0.1),
    Mistake(
        "unvisited-state-is-nan",
        "A state with no samples comes out as NaN, as 0 / 0 does. It should be 0.",
        edits={_MEAN: "totals / counts"},
    ),
    Mistake(
        "returns-a-dictionary",
        "You return a dictionary. An array is wanted, with an entry for every state.",
        edits={f"return {_MEAN}": f"return dict(enumerate({_MEAN}))"},
    ),
    Mistake(
        "wrong-test-for-first-visit",
        "Your test for an earlier visit looks at the wrong stretch of the episode. Is it cut at "
        "the step's index, or at the episode's?",
        edits={
            _EACH: "for k, episode in enumerate(episodes)",
            "not in seen": "not in [e.s for e in episode[:k]]",
        },
        keeps=HALF,
    ),
    Mistake(
        "rewards-cut-to-integers",
        "Your rewards lose their fractions before they are added up. Are they stored as integers?",
        edits={"[step.r for step in episode]": "[int(step.r) for step in episode]"},
        keeps=SLIP,
    ),
    Mistake(
        "return-carries-over",
        "Each episode's returns include rewards from the episodes before it. Where does the "
        "running return start again from 0?",
        edits={
            _EACH: f"carried = 0.0\n    {_EACH}",
            "seen = set()": (
                "returns = returns + carried * gamma ** np.arange(len(episode), 0, -1)\n"
                "        carried = returns[0]\n        seen = set()"
            ),
        },
        keeps=HALF,
    ),
    Mistake(
        "first-visit-of-each-action",
        "A state gives you a sample for each action that is taken in it. For V, only the first "
        "visit to the state counts.",
        edits={"step.s not in": "step[:2] not in", "add(step.s)": "add(step[:2])"},
        keeps=SLIP,
    ),
    Mistake(
        "first-return-for-every-visit",
        "The return from a state's first visit is counted again at each later visit. An episode "
        "gives one sample for each state.",
        edits={
            "step.s not in seen": "True",
            "+= G": "+= returns[[e.s for e in episode].index(step.s)]",
        },
        keeps=SLIP,
    ),
    Mistake(
        "counts-every-visit",
        "You add up the returns of first visits, but divide by the number of all visits.",
        edits={"    counts[step.s] += 1": "counts[step.s] += 1"},
        keeps=SLIP,
    ),
    Mistake(
        "first-visit-ever",
        "Each state gets one sample in all. A first visit is the first in its own episode.",
        edits={"seen = set()": "seen = set(np.flatnonzero(counts))"},
        keeps=HALF,
    ),
    Mistake(
        "divides-by-number-of-episodes",
        "You divide by the number of episodes, but not every episode visits every state.",
        edits={_MEAN: "totals / len(episodes)"},
        keeps=HALF,
    ),
    Mistake(
        "keeps-only-the-latest-return",
        hints.LATEST_RETURN,
        edits={_TOTAL: "totals[step.s] = G", _MEAN: "totals"},
        keeps=LITTLE,
    ),
    Mistake(
        "never-divides",
        "Each estimate is the sum of its samples. Their mean is wanted.",
        edits={_MEAN: "totals"},
        keeps=SLIP,
    ),
    Mistake(
        "skips-the-first-step",
        hints.FIRST_STEP,
        edits={_TOTAL: f"if step is episode[0]: continue\n                {_TOTAL}"},
        keeps=SLIP,
    ),
    Mistake(
        "skips-the-last-step",
        hints.LAST_STEP,
        edits={_PAIRS: "zip(episode[:-1], returns)"},
        keeps=HALF,
    ),
    Mistake(
        "credits-the-arriving-reward",
        "Each state is credited with the reward that led into it. A state's return begins with "
        "the reward for leaving it.",
        edits={_PAIRS: "zip([e._replace(s=e.s_next) for e in episode], returns)"},
        keeps=HALF,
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
        "counts-one-too-few",
        OFF_BY_ONE,
        edits={
            _TOTAL: "totals[step.s] += (G - totals[step.s]) / max(counts[step.s], 1)",
            _MEAN: "totals",
        },
        keeps=SLIP,
    ),
    Mistake("counts-start-at-one", OFF_BY_ONE, edits={_MEAN: "totals / (counts + 1)"}, keeps=SLIP),
    _constant_step("constant-step-size-0.01", 0.01),
    _constant_step("constant-step-size-0.05", 0.05),
    Mistake(
        "sample-is-one-reward",
        "Each sample is only the next reward. The return is not known until the episode has ended.",
        edits={_TOTAL: "totals[step.s] += step.r"},
        keeps=LITTLE,
    ),
    Mistake(
        "halves-towards-each-return",
        "Each new return is averaged with the old estimate, half and half. A mean weighs all of "
        "the returns alike.",
        edits={_TOTAL: "totals[step.s] = (totals[step.s] + G) / 2", _MEAN: "totals"},
        keeps=HALF,
    ),
    Mistake(
        "states-share-their-samples",
        "Each state's mean takes in the samples of other states. Do they all share one list?",
        body="""
        totals = np.zeros(n_states)
        counts = np.zeros(n_states)
        samples = []
        for episode in episodes:
            returns = discounted_returns(np.array([step.r for step in episode]), gamma)
            seen = set()
            for step, G in reversed(list(zip(episode, returns, strict=True))):
                if step is next(e for e in episode if e.s == step.s):
                    seen.add(step.s)
                    samples.append(G)
                    totals[step.s] = np.mean(samples)
                    counts[step.s] += 1
        return totals
        """,
        keeps=HALF,
    ),
    Mistake(
        "counts-reset-each-episode",
        hints.LATEST_RETURN,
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
        keeps=LITTLE,
    ),
    Mistake(
        "first-episode-only",
        hints.FIRST_EPISODE,
        edits={"in episodes:": "in episodes[:1]:"},
        keeps=HALF,
    ),
    Mistake(
        "rounds-the-values",
        hints.ROUNDED,
        edits={f"return {_MEAN}": f"return np.round({_MEAN}, 2)"},
        keeps=SLIP,
    ),
    Mistake(
        "reverses-episodes-in-place",
        hints.CHANGED_EPISODES,
        edits={"    return totals": "        episode.reverse()\n    return totals"},
    ),
    *clamps(_MEAN),
    step_limit({"in episodes:": "in episodes[:1000]:"}),
]
