"""Mistakes in Monte Carlo control."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw2_control.mistakes import loops, policies

_BACKWARDS = "for s, a, r in reversed(episode)"
_NUMBERED = "for t, (s, a, r) in reversed(list(enumerate(episode)))"
_COUNTS = "N = np.zeros(Q.shape)"
_SCHEDULE = "epsilon = glie_epsilon(k, epsilon0)"
_CHOOSE = "a = epsilon_greedy(Q[s], epsilon, rng)"
_RECURSION = "G = r + gamma * G"
_STORE = "returns[s, a] = G"
_MEAN = "(G - Q[s, a]) / N[s, a]"

_MISCOUNTED = (
    "The step towards each return is not 1 / (the pair's number of samples so far). "
    "When is the count raised, and when is it cleared?"
)


_DISCOUNTED = """
def discounted(steps, gamma):
    return sum(gamma**i * r for i, (_, _, r) in enumerate(steps))
"""


def _wrong_return(id: str, hint: str, at_step_t: str, keeps: float | None = HALF) -> Mistake:
    edits = {_BACKWARDS: _NUMBERED, _RECURSION: f"G = {at_step_t}"}
    return Mistake(id, hint, edits=edits, above=_DISCOUNTED, keeps=keeps)


_RETURNS = [
    Mistake(
        "rewards-not-discounted",
        "The returns are not discounted. Where does γ come in?",
        edits={_RECURSION: "G = r + G"},
        keeps=HALF,
    ),
    Mistake(
        "first-reward-discounted",
        "Every return has one factor of γ too many. Is the first reward discounted?",
        edits={_RECURSION: "G = gamma * (r + G)"},
        keeps=HALF,
    ),
    Mistake(
        "return-is-one-reward",
        "Each pair is credited with its own reward alone. What else followed it?",
        edits={_RECURSION: "G = r"},
        keeps=LITTLE,
    ),
    Mistake(
        "every-reward-discounted-once",
        "Every reward is discounted just once, however far off it is. What does γ multiply?",
        edits={_RECURSION: "G = gamma * r + G"},
        keeps=HALF,
    ),
    Mistake(
        "later-return-added-twice",
        "The later rewards count 1 + γ times at each step, not γ times. "
        "Is the new return added to the old?",
        edits={_RECURSION: "G += r + gamma * G"},
        keeps=HALF,
    ),
    _wrong_return(
        "own-reward-left-out",
        "Each pair gets the return of the step after it. Which reward did its own action earn?",
        "discounted(episode[t + 1 :], gamma)",
    ),
    _wrong_return(
        "discounts-from-the-end",
        "The last reward is discounted least, and the nearest most. Which way must the sum run?",
        "discounted(episode[t:][::-1], gamma)",
    ),
    Mistake(
        "return-carried-over",
        "An episode's returns include rewards from the episode before. "
        "When is the return set to 0?",
        body="""
        N = np.zeros(Q.shape); carried = 0.0
        for k in range(1, n_episodes + 1):
            epsilon = glie_epsilon(k, epsilon0)
            episode = []
            s, _ = env.reset()
            terminated = truncated = False
            while not (terminated or truncated):
                a = epsilon_greedy(Q[s], epsilon, rng)
                s_next, r, terminated, truncated, _ = env.step(a)
                episode.append((s, a, float(r)))
                s = s_next
            if not terminated:
                continue
            G = carried
            returns = {}
            for s, a, r in reversed(episode):
                G = carried = r + gamma * G
                returns[s, a] = G  # going backwards, the first visit is the last to be written
            for (s, a), G in returns.items():
                N[s, a] += 1
                Q[s, a] += (G - Q[s, a]) / N[s, a]
        return Q
        """,
        keeps=HALF,
    ),
    Mistake(
        "skips-the-first-step",
        "Nothing is learned from an episode's first step. "
        "Where does the pass over the episode stop?",
        edits={"G = 0.0": "G = 0.0; del episode[0]"},
        keeps=SLIP,
    ),
    Mistake(
        "skips-the-last-step",
        "An episode's last step and its reward are left out. Is that step recorded, and used?",
        edits={"G = 0.0": "G = 0.0; del episode[-1]"},
        keeps=HALF,
    ),
    Mistake(
        "records-the-next-state",
        "Each return goes to the state that the action led to. In which state was it taken?",
        edits={"append((s,": "append((s_next,"},
        keeps=HALF,
    ),
    _wrong_return(
        "discounts-from-the-start",
        "Rewards are discounted from the episode's start. From which step does G_t count?",
        "gamma**t * discounted(episode[t:], gamma)",
    ),
    _wrong_return(
        "sums-earlier-rewards",
        "Each pair is credited with the rewards that came before it. Which way must the sum run?",
        "discounted(episode[t::-1], gamma)",
    ),
    _wrong_return(
        "returns-in-reverse-order",
        "The returns are in reverse order: the first step gets the last one's. "
        "Were they built backwards, and left that way?",
        "discounted(episode[-1 - t :], gamma)",
    ),
    _wrong_return(
        "whole-return-for-every-step",
        "Every pair gets the whole episode's return. Which rewards followed that pair?",
        "discounted(episode, gamma)",
    ),
    _wrong_return(
        "credits-the-arriving-reward",
        "Each pair is matched with the reward for arriving in its state. "
        "Which reward did its action earn?",
        "discounted([(s, a, 0.0), *episode][t:-1], gamma)",
    ),
    Mistake(
        "returns-cut-to-integers",
        "The returns are cut down to whole numbers. What is the dtype of their array?",
        edits={_STORE: "returns[s, a] = int(G)"},
        keeps=SLIP,
    ),
    Mistake(
        "rewards-cut-to-integers",
        "The rewards are cut down to whole numbers. What is the dtype of their array?",
        edits={"float(r)": "int(r)"},
        keeps=SLIP,
    ),
    _wrong_return(
        "divides-by-powers-of-gamma",
        "It breaks down when γ is 0. Does it divide by a power of γ?",
        "np.float64(gamma**t * discounted(episode[t:], gamma)) / gamma**t",
        keeps=None,
    ),
]

_VISITS = [
    Mistake(
        "every-visit",
        "Every visit gives a sample. When a pair comes twice in an episode, which visit counts?",
        edits={_STORE: "returns[s, a, len(returns)] = G", "for (s, a), G": "for (s, a, _), G"},
        keeps=SLIP,
    ),
    Mistake(
        "last-visit",
        "The last visit counts, not the first. Going backwards, which do you meet first?",
        edits={_STORE: "returns.setdefault((s, a), G)"},
        keeps=SLIP,
    ),
    Mistake(
        "wrong-test-for-first-visit",
        "Which visits count depends on the episode's number. "
        "Which part of the episode does the test for an earlier visit look at?",
        edits={
            _STORE: "if (s, a) not in [x[:2] for x in episode[: k - 1]]: "
            "returns.setdefault((s, a), G)"
        },
        keeps=HALF,
    ),
    Mistake(
        "first-visit-ever",
        "A pair is learned from in one episode and never again. When are the visits forgotten?",
        edits={"N[s, a] += 1": "if N[s, a]:\n                continue\n            N[s, a] += 1"},
        keeps=LITTLE,
    ),
    Mistake(
        "first-return-counted-again",
        "A pair that comes twice in an episode gives its first return twice. "
        "How many samples should it give?",
        edits={"in returns.items()": "in [(x[:2], returns[x[:2]]) for x in episode]"},
        keeps=SLIP,
    ),
    Mistake(
        "drops-rewards-of-repeat-visits",
        "The rewards of repeated visits are left out of the return. "
        "They give no sample, but were they not received?",
        edits={
            _BACKWARDS: _NUMBERED,
            _RECURSION: "G = G if (s, a) in [x[:2] for x in episode[:t]] else r + gamma * G",
        },
    ),
    Mistake(
        "first-visit-by-state-only",
        "Only the first action tried in a state is learned from. What is it a first visit of?",
        edits={_BACKWARDS: _NUMBERED, _STORE: f"if s not in [x[0] for x in episode[:t]]: {_STORE}"},
    ),
]

_AVERAGES = [
    Mistake(
        "keeps-only-the-latest-return",
        "Each return replaces the estimate. What has become of the earlier samples?",
        edits={_MEAN: "G - Q[s, a]"},
        keeps=LITTLE,
    ),
    Mistake(
        "divides-by-number-of-episodes",
        "It divides by the number of episodes. Is a pair visited in every one?",
        edits={_MEAN: "(G - Q[s, a]) / k"},
        keeps=HALF,
    ),
    Mistake(
        "counts-one-too-few",
        _MISCOUNTED,
        edits={_MEAN: "(G - Q[s, a]) / max(N[s, a] - 1, 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "counts-start-at-one", _MISCOUNTED, edits={_COUNTS: "N = np.ones(Q.shape)"}, keeps=SLIP
    ),
    Mistake(
        "constant-step-size",
        "It moves a fixed fraction of the way to each return. What step size gives the mean?",
        edits={_MEAN: "0.1 * (G - Q[s, a])"},
        keeps=HALF,
    ),
    Mistake(
        "counts-visits-to-the-state",
        "A state's samples are counted over all its actions together. Has each pair its own count?",
        edits={"N[s, a] += 1": "N[s] += 1"},
        keeps=HALF,
    ),
    Mistake(
        "sums-the-returns",
        "Each entry is the sum of its returns, where their mean is wanted.",
        edits={_MEAN: "G - Q[s, a] * (N[s, a] == 1)"},
        keeps=HALF,
    ),
    Mistake(
        "return-as-error",
        "A share of the whole return is added to the entry. "
        "What should the step be when the entry already equals the return?",
        edits={_MEAN: "G / N[s, a]"},
        keeps=HALF,
    ),
    Mistake(
        "starts-from-zeros",
        loops.OWN_TABLE,
        edits={_COUNTS: f"{_COUNTS}; Q = np.zeros(Q.shape)"},
        keeps=SLIP,
    ),
    Mistake(
        "drops-episodes-with-both-endings",
        "Nothing is learned from an episode that terminates just as time runs out. "
        "Is its return not complete?",
        edits={"if not terminated:": "if truncated:"},
    ),
    Mistake(
        "learns-before-the-episode-ends",
        "It learns after every step, from returns that are not complete. When is G_t known?",
        body="""
        N = np.zeros(Q.shape)
        for k in range(1, n_episodes + 1):
            epsilon = glie_epsilon(k, epsilon0)
            episode = []
            s, _ = env.reset()
            terminated = truncated = False
            while not (terminated or truncated):
                a = epsilon_greedy(Q[s], epsilon, rng)
                s_next, r, terminated, truncated, _ = env.step(a)
                episode.append((s, a, float(r)))
                G = 0.0
                returns = {}
                for s, a, r in reversed(episode):
                    G = r + gamma * G
                    returns[s, a] = G  # going backwards, the first visit is the last to be written
                for (s, a), G in returns.items():
                    N[s, a] += 1
                    Q[s, a] += (G - Q[s, a]) / N[s, a]
                s = s_next
        return Q
        """,
        keeps=LITTLE,
    ),
    Mistake(
        "states-share-one-row",
        "An action's samples are counted over all states together. Has each pair its own count?",
        edits={_COUNTS: f"N = {loops.SHARED_ROW}"},
        keeps=HALF,
    ),
]

_TOO_FAST = "ε falls faster than ε₀ / √k. Is that the law you use, once an episode, and from ε₀?"

_TOO_SLOW = "ε stays above ε₀ / √k as the episodes go by. Is it worked out anew for each one?"

_POLICY = [
    Mistake(
        "policy-never-improves",
        "Actions are always chosen from the starting values. When does the policy improve?",
        edits={_COUNTS: f"{_COUNTS}; old = Q.copy()", "epsilon_greedy(Q[": "epsilon_greedy(old["},
        keeps=LITTLE,
    ),
    Mistake(
        "epsilon-set-to-zero",
        policies.NEVER_EXPLORES,
        edits={_SCHEDULE: "epsilon = 0.0"},
        keeps=HALF,
    ),
    Mistake(
        "reuses-a-stored-action",
        "Within an episode, a state always gets the same action. When is exploration decided?",
        edits={
            "episode = []": "episode = []; policy = {}",
            "a = epsilon_greedy": "a = policy[s] = policy[s] if s in policy else epsilon_greedy",
        },
        keeps=HALF,
    ),
    Mistake(
        "schedule-skips-truncated-episodes",
        "ε stands still over truncated episodes. Nothing is learned from one, but does it count?",
        body="""
        N = np.zeros(Q.shape); finished = 0
        for k in range(1, n_episodes + 1):
            epsilon = glie_epsilon(finished + 1, epsilon0)
            episode = []
            s, _ = env.reset()
            terminated = truncated = False
            while not (terminated or truncated):
                a = epsilon_greedy(Q[s], epsilon, rng)
                s_next, r, terminated, truncated, _ = env.step(a)
                episode.append((s, a, float(r)))
                s = s_next
            if not terminated:
                continue
            G = 0.0
            returns = {}; finished += 1
            for s, a, r in reversed(episode):
                G = r + gamma * G
                returns[s, a] = G  # going backwards, the first visit is the last to be written
            for (s, a), G in returns.items():
                N[s, a] += 1
                Q[s, a] += (G - Q[s, a]) / N[s, a]
        return Q
        """,
    ),
    Mistake("epsilon-decays-as-one-over-k", _TOO_FAST, edits={"k**0.5": "k"}),
    Mistake("epsilon-never-decays", _TOO_SLOW, edits={"glie_epsilon(k,": "glie_epsilon(1,"}),
    Mistake("epsilon-decays-geometrically", _TOO_SLOW, edits={"/ k**0.5": "* 0.99**k"}),
    Mistake(
        "schedule-one-episode-ahead",
        policies.OFF_BY_ONE,
        edits={"k**0.5": "max(k - 1, 1e-12) ** 0.5"},
    ),
    Mistake(
        "epsilon-decays-every-step",
        _TOO_FAST,
        edits={
            _COUNTS: f"{_COUNTS}; steps = 0",
            _CHOOSE: f"steps += 1; epsilon = glie_epsilon(steps, epsilon0); {_CHOOSE}",
        },
    ),
    Mistake(
        "epsilon-decay-compounds",
        _TOO_FAST,
        edits={_SCHEDULE: "epsilon = epsilon0 = glie_epsilon(k, epsilon0)"},
    ),
]

_UNFINISHED = Mistake(
    "learns-from-truncated-episodes",
    "It learns from an episode that was only cut off. Is that episode's return complete?",
    edits={"if not terminated:": "if False:"},
)

CONTROL = [
    _UNFINISHED,
    loops.FIRST_TIE,
    loops.IGNORES_TRUNCATION,
    *_VISITS,
    *_AVERAGES,
    *_RETURNS,
    *_POLICY,
    *loops.ACTING,
]
