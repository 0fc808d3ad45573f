"""Other right ways to write the learning loops."""

from autograder.authoring import Variant
from solutions.hw2_control.variants import backups

_EPISODES = "    for _episode in range(n_episodes):\n"
_RESET = "s, _ = env.reset()"
_STEP = "s_next, r, terminated, truncated, _ = env.step(a)"
_DRAW = "return rng.choice(len(q), p=epsilon_greedy_probs(q, epsilon))"
_AMONG_BEST = "choice(np.flatnonzero(q == q.max()))"


def _acting(choose: str) -> list[Variant]:
    """Ways of drawing that suit any loop. `choose` is how the loop's first action is drawn."""
    row = choose.removeprefix("a = epsilon_greedy(").removesuffix(", epsilon, rng)")
    by_space = f"env.action_space.sample() if rng.random() < epsilon else rng.{_AMONG_BEST}"
    return [
        Variant(
            "coin-then-choice",
            edits={
                _DRAW: "if rng.random() < epsilon:\n        return rng.integers(len(q))\n"
                f"    return rng.{_AMONG_BEST}"
            },
        ),
        Variant(
            "global-generator",
            above="import random",
            edits={
                _DRAW: "if random.random() < epsilon:\n        return np.random.randint(len(q))\n"
                f"    return np.random.{_AMONG_BEST}"
            },
        ),
        Variant("samples-the-action-space", edits={choose: f"q = {row}; a = {by_space}"}),
        Variant("spare-resets", edits={_RESET: f"env.reset(seed=int(rng.integers(99))); {_RESET}"}),
    ]


def _starting_with(name: str, statement: str) -> Variant:
    return Variant(name, edits={_EPISODES: f"    {statement}\n{_EPISODES}"})


_ONE_TABLE = [
    *_acting("a = epsilon_greedy(Q[s], epsilon, rng)"),
    *backups.UPDATE[3:],
    _starting_with("copy", "Q = Q.copy()"),
    _starting_with("single-precision", "Q = Q.astype(np.float32)"),
    Variant("clears-terminal", edits={_STEP: f"{_STEP}; Q[s_next] *= not terminated"}),
]

SARSA = [
    *_ONE_TABLE,
    Variant(
        "separate-final-update",
        body="""
        for _ in range(n_episodes):
            state = env.reset()[0]
            action = epsilon_greedy(Q[state], epsilon, rng)
            while True:
                new_state, reward, done, cut, info = env.step(action)
                if done:
                    Q[state][action] += alpha * (reward - Q[state][action])
                    break
                new_action = epsilon_greedy(Q[new_state], epsilon, rng)
                target = reward + gamma * Q[new_state][new_action]
                Q[state][action] += alpha * (target - Q[state][action])
                if cut:
                    break
                state, action = new_state, new_action
        env.reset()
        return Q
        """,
    ),
]

Q_LEARNING = [
    *_ONE_TABLE,
    *backups.Q_LEARNING,
    Variant(
        "python-lists",
        body="""
        rows = {s: list(row) for s, row in enumerate(Q)}
        for _ in range(n_episodes):
            s, done = env.reset()[0], False
            while not done:
                a = epsilon_greedy(np.array(rows[s]), epsilon, rng)
                s2, r, terminated, truncated, _ = env.step(a)
                rows[s][a] += alpha * (r + gamma * max(rows[s2]) * (not terminated) - rows[s][a])
                s, done = s2, terminated or truncated
        return [rows[s] for s in range(env.observation_space.n)]
        """,
    ),
    Variant(
        "chooses-before-updating",
        accepted=True,
        body="""
        for _episode in range(n_episodes):
            s, _ = env.reset()
            a = epsilon_greedy(Q[s], epsilon, rng)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                a_next = epsilon_greedy(Q[s_next], epsilon, rng)
                Q[s, a] = q_learning_update(Q, s, a, float(r), s_next, terminated, alpha, gamma)
                s, a = s_next, a_next
        return Q
        """,
    ),
]

_CHOOSE_ON_BOTH = "a = epsilon_greedy(Q1[s] + Q2[s], epsilon, rng)"

DOUBLE_Q = [
    *_acting(_CHOOSE_ON_BOTH),
    *backups.UPDATE[3:],
    *backups.DOUBLE_Q,
    _starting_with("single-precision", "Q1, Q2 = Q1.astype(np.float32), Q2.astype(np.float32)"),
    Variant("coin-from-global-generator", edits={"rng.integers(2)": "np.random.rand() < 0.5"}),
    Variant("acts-on-the-mean", edits={"Q1[s] + Q2[s]": "(Q1[s] + Q2[s]) / 2"}),
    Variant("stacked", edits={"return Q1, Q2": "return np.stack([Q1, Q2])"}),
    Variant(
        "chooses-before-updating",
        accepted=True,
        body="""
        for _episode in range(n_episodes):
            s, _ = env.reset()
            a = epsilon_greedy(Q1[s] + Q2[s], epsilon, rng)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                a_next = epsilon_greedy(Q1[s_next] + Q2[s_next], epsilon, rng)
                Q, Q_other = (Q1, Q2) if rng.integers(2) else (Q2, Q1)
                Q[s, a] = double_q_update(
                    Q, Q_other, s, a, float(r), s_next, terminated, alpha, gamma
                )
                s, a = s_next, a_next
        return Q1, Q2
        """,
    ),
]

STORED = [
    *backups.UPDATE[3:],
    Variant(
        "single-precision", edits={"    for _sweep": "    Q = Q.astype(np.float32)\n    for _sweep"}
    ),
    Variant(
        "by-name",
        body="""
        Q = Q.copy()
        for t in transitions * n_sweeps:
            if t.terminated:
                Q[t.s_next] = 0
            Q[t.s, t.a] += alpha * (t.r + gamma * np.max(Q[t.s_next]) - Q[t.s, t.a])
        return Q
        """,
    ),
]

_MONTE_CARLO = """
samples = {{}}
for k in range(n_episodes):
    pairs, rewards = [], []
    s, done = env.reset()[0], False
    while not done:
        a = epsilon_greedy(Q[s], min(1, epsilon0 / np.sqrt(k + 1)), rng)
        pairs.append((s, a))
        s, r, terminated, truncated, _ = env.step(a)
        rewards.append(r)
        done = terminated or truncated
    powers = gamma ** np.arange(len(rewards))
    for t, pair in enumerate(pairs if terminated else []):
        if {is_first}:
            samples.setdefault(pair, []).append({return_at_t})
            Q[pair] = {mean}
return Q
"""

MONTE_CARLO = [
    *_acting("a = epsilon_greedy(Q[s], epsilon, rng)"),
    Variant(
        "lists-of-returns",
        body=_MONTE_CARLO.format(
            is_first="pair not in pairs[:t]",
            return_at_t="powers[: len(rewards) - t] @ rewards[t:]",
            mean="np.mean(samples[pair])",
        ),
    ),
    Variant(
        "sums-of-returns",
        body=_MONTE_CARLO.format(
            is_first="pairs.index(pair) == t",
            return_at_t="np.convolve(rewards[::-1], powers)[len(rewards) - 1 - t]",
            mean="sum(samples[pair]) / len(samples[pair])",
        ),
    ),
    Variant(
        "single-precision", edits={"N = np.zeros(Q.shape)": "Q = Q.astype(np.float32); N = 0 * Q"}
    ),
]
