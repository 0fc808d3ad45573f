"""Mistakes in Monte Carlo control."""

from autograder.authoring import Mistake
from solutions.hw2_control.mistakes import loops, policies

_BACKWARDS = """\
        for s, a, r in reversed(episode):
            G = r + gamma * G
            returns[s, a] = G  # going backwards, the first visit is the last to be written
"""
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


def _forwards(return_at_t: str, condition: str = "(s, a) not in returns") -> dict[str, str]:
    """Replace the backward pass by a forward one. `right[t]` is the true return from step t."""
    forward_pass = f"""\
        rewards = [r for _, _, r in episode]
        right = [sum(gamma**i * r for i, r in enumerate(rewards[t:])) for t in range(len(rewards))]
        for t, (s, a, r) in enumerate(episode):
            G = {return_at_t}
            if {condition}:
                returns[s, a] = G
"""
    return {_BACKWARDS: forward_pass}


_RETURNS = [
    Mistake(
        "rewards-not-discounted",
        "The returns are not discounted. Where does γ come in?",
        edits={_RECURSION: "G = r + G"},
    ),
    Mistake(
        "first-reward-discounted",
        "Every return is γ times too small. Is the first reward discounted?",
        edits={_RECURSION: "G = gamma * (r + G)"},
    ),
    Mistake(
        "discounts-from-the-start",
        "Rewards are discounted from the episode's start. From which step does G_t count?",
        edits=_forwards("gamma**t * right[t]"),
    ),
    Mistake(
        "sums-earlier-rewards",
        "Each pair is credited with the rewards that came before it. Which way must the sum run?",
        edits=_forwards("r + gamma * G"),
    ),
    Mistake(
        "returns-in-reverse-order",
        "The returns are right but reversed: the first step gets the last one's. "
        "They were built backwards; are they still in that order?",
        edits=_forwards("right[-1 - t]"),
    ),
    Mistake(
        "whole-return-for-every-step",
        "Every pair gets the whole episode's return. Which rewards followed that pair?",
        edits=_forwards("right[0]"),
    ),
    Mistake(
        "credits-the-arriving-reward",
        "Each pair is matched with the reward for arriving in its state. "
        "Which reward did its action earn?",
        body="""
        N = np.zeros(Q.shape)
        for k in range(1, n_episodes + 1):
            epsilon = glie_epsilon(k, epsilon0)
            episode = []
            r = 0.0
            s, _ = env.reset()
            terminated = truncated = False
            while not (terminated or truncated):
                a = epsilon_greedy(Q[s], epsilon, rng)
                episode.append((s, a, float(r)))
                s_next, r, terminated, truncated, _ = env.step(a)
                s = s_next
            if not terminated:
                continue
            G = 0.0
            returns = {}
            for s, a, r in reversed(episode):
                G = r + gamma * G
                returns[s, a] = G  # going backwards, the first visit is the last to be written
            for (s, a), G in returns.items():
                N[s, a] += 1
                Q[s, a] += (G - Q[s, a]) / N[s, a]
        return Q
        """,
    ),
    Mistake(
        "returns-cut-to-integers",
        "The returns are cut down to whole numbers. What is the dtype of their array?",
        edits={_STORE: "returns[s, a] = int(G)"},
    ),
    Mistake(
        "rewards-cut-to-integers",
        "The rewards are cut down to whole numbers. What is the dtype of their array?",
        edits={"float(r)": "int(r)"},
    ),
    Mistake(
        "divides-by-powers-of-gamma",
        "It breaks down when γ is 0. Does it divide by a power of γ?",
        edits=_forwards("np.float64(gamma**t * right[t]) / gamma**t"),
    ),
]

_VISITS = [
    Mistake(
        "every-visit",
        "Every visit gives a sample. When a pair comes twice in an episode, which visit counts?",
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
                s = s_next
            if not terminated:
                continue
            G = 0.0
            returns = []
            for s, a, r in reversed(episode):
                G = r + gamma * G
                returns.append(
                    ((s, a), G)
                )  # going backwards, the first visit is the last to be written
            for (s, a), G in returns:
                N[s, a] += 1
                Q[s, a] += (G - Q[s, a]) / N[s, a]
        return Q
        """,
    ),
    Mistake(
        "last-visit",
        "The last visit counts, not the first. Going backwards, which do you meet first?",
        edits={_STORE: "returns.setdefault((s, a), G)"},
    ),
    Mistake(
        "wrong-test-for-first-visit",
        "The test for an earlier visit looks at the wrong part of the episode. "
        "Is it cut at this step, or at the episode's number?",
        edits=_forwards("right[t]", "(s, a) not in [step[:2] for step in episode[: k - 1]]"),
    ),
    Mistake(
        "first-visit-ever",
        "A pair is learned from in one episode and never again. When are the visits forgotten?",
        edits={"N[s, a] += 1": "if N[s, a]:\n                continue\n            N[s, a] += 1"},
    ),
    Mistake(
        "drops-rewards-of-repeat-visits",
        "The rewards of repeated visits are left out of the return. "
        "They give no sample, but were they not received?",
        edits={
            "for s, a, r in reversed(episode):": (
                "for t, (s, a, r) in reversed(list(enumerate(episode))):\n"
                "            if (s, a) in [step[:2] for step in episode[:t]]:\n"
                "                continue"
            )
        },
    ),
    Mistake(
        "first-visit-by-state-only",
        "Only the first action tried in a state is learned from. What is it a first visit of?",
        edits=_forwards("right[t]", "s not in [step[0] for step in episode[:t]]"),
    ),
]

_AVERAGES = [
    Mistake(
        "keeps-only-the-latest-return",
        "Each return replaces the estimate. What has become of the earlier samples?",
        edits={_MEAN: "G - Q[s, a]"},
    ),
    Mistake(
        "divides-by-number-of-episodes",
        "It divides by the number of episodes. Is a pair visited in every one?",
        edits={_MEAN: "(G - Q[s, a]) / k"},
    ),
    Mistake(
        "counts-one-too-few", _MISCOUNTED, edits={_MEAN: "(G - Q[s, a]) / max(N[s, a] - 1, 1)"}
    ),
    Mistake("counts-start-at-one", _MISCOUNTED, edits={_COUNTS: "N = np.ones(Q.shape)"}),
    Mistake(
        "constant-step-size",
        "It moves a fixed fraction of the way to each return. What step size gives the mean?",
        edits={_MEAN: "0.1 * (G - Q[s, a])"},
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
    ),
    Mistake(
        "learns-from-truncated-episodes",
        "It learns from an episode that was only cut off. Is that episode's return complete?",
        edits={"if not terminated:": "if False:"},
    ),
    Mistake(
        "states-share-one-row",
        "All states share one row of counts. Multiplying a list repeats the same object.",
        edits={_COUNTS: f"N = {loops.SHARED_ROW}"},
    ),
]

_TOO_FAST = "ε falls faster than ε₀ / √k. Is that the law you use, once an episode, and from ε₀?"

_POLICY = [
    Mistake(
        "policy-never-improves",
        "Actions are always chosen from the starting values. When does the policy improve?",
        edits={_COUNTS: f"{_COUNTS}; old = Q.copy()", "epsilon_greedy(Q[": "epsilon_greedy(old["},
    ),
    Mistake("epsilon-set-to-zero", loops.NEVER_EXPLORES, edits={_SCHEDULE: "epsilon = 0.0"}),
    Mistake(
        "reuses-a-stored-action",
        "Within an episode, a state always gets the same action. When is exploration decided?",
        edits={
            "episode = []": "episode = []; policy = {}",
            "a = epsilon_greedy": "a = policy[s] = policy[s] if s in policy else epsilon_greedy",
        },
    ),
    Mistake(
        "schedule-skips-truncated-episodes",
        "ε stands still over truncated episodes. Nothing is learned from one, but does it count?",
        body="""
        N = np.zeros(Q.shape)
        finished = 0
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
            finished += 1
            returns = {}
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

CONTROL = [*_RETURNS, *_VISITS, *_AVERAGES, *_POLICY, *loops.ACTING, loops.EPISODES[0]]
