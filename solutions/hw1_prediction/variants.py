"""Right answers in other styles. Each must get full marks."""

from autograder.authoring import Variant

DISCOUNTED_RETURNS = [
    Variant(
        "single-precision",
        edits={
            "np.zeros(len(rewards))": "np.zeros(len(rewards), np.float32)",
            "G = 0.0": "G, rewards = np.float32(0), rewards.astype(np.float32)",
        },
    ),
    Variant(
        "forward-sums",
        body="""
            T = len(rewards)
            return [sum(gamma ** (k - t) * rewards[k] for k in range(t, T)) for t in range(T)]
        """,
    ),
    Variant(
        "dot-product",
        body="""
            powers = gamma ** np.arange(len(rewards))
            return np.array([rewards[t:] @ powers[: len(rewards) - t] for t in range(len(rewards))])
        """,
    ),
    Variant(
        "convolution",
        body="""
            T = len(rewards)
            return np.convolve(rewards[::-1], gamma ** np.arange(T))[:T][::-1]
        """,
    ),
    Variant(
        "recursion",
        body="""
            if len(rewards) == 1:
                return np.array(rewards, float)
            rest = discounted_returns(rewards[1:], gamma)
            return np.append(rewards[0] + gamma * rest[0], rest)
        """,
    ),
]

Q_FROM_V = [
    Variant(
        "explicit-loops",
        body="""
            P, R, terminal = model
            Q = np.zeros_like(R)
            for s, a in np.ndindex(R.shape):
                if not terminal[s]:
                    later = [P[s, a, t] * V[t] for t in range(len(V)) if not terminal[t]]
                    Q[s, a] = R[s, a] + gamma * sum(later)
            return Q
        """,
    ),
    Variant(
        "single-precision-masks",
        body="""
            P, R, alive = (np.float32(x) for x in (model.P, model.R, 1 - model.terminal))
            return alive[:, None] * (R + gamma * np.einsum("sat,t->sa", P, alive * np.float32(V)))
        """,
    ),
]

V_FROM_Q = [
    Variant("row-by-row", body="return np.array([p @ q for p, q in zip(policy, Q)])"),
    Variant("weighted-average", body="return np.average(Q, axis=1, weights=policy)"),
    Variant(
        "single-precision", body="return np.einsum('sa,sa->s', np.float32(Q), np.float32(policy))"
    ),
]

ADVANTAGES = [
    Variant("keepdims", body="return Q - np.sum(Q * policy, axis=-1, keepdims=True)"),
    Variant(
        "single-precision", body="return (np.float32(Q).T - np.float32(v_from_q(Q, policy))).T"
    ),
]

POLICY_EVALUATION = [
    Variant(
        "linear-system",
        body="""
            alive = ~model.terminal
            P = np.einsum("sa,sat->st", policy, model.P)[alive][:, alive]
            V = np.zeros(len(alive))
            V[alive] = np.linalg.solve(np.eye(len(P)) - gamma * P, (policy * model.R).sum(1)[alive])
            return V
        """,
    ),
    Variant(
        "in-place-sweeps",
        body="""
            V, change = np.zeros(len(policy)), 1.0
            while change > 1e-8:
                change = 0.0
                for s in np.flatnonzero(~model.terminal)[::-1]:
                    v = policy[s] @ (model.R[s] + gamma * model.P[s] @ V)
                    change, V[s] = max(change, abs(v - V[s])), v
            return V
        """,
    ),
    Variant("allclose", edits={"np.abs(V_new - V).max()": "0 if np.allclose(V_new, V) else 1"}),
    Variant("looser-threshold", edits={"1e-8": "1e-6"}),
    Variant("random-start", edits={"np.zeros(len(policy))": "np.random.randn(len(policy))"}),
]

MC_PREDICTION = [
    Variant(
        "incremental-mean",
        body="""
            V, N = np.zeros(n_states, np.float32), np.zeros(n_states, int)
            for episode in episodes:
                G = 0
                for t in reversed(range(len(episode))):
                    s, _, r, *_ = episode[t]
                    G = r + gamma * G
                    if s not in [step[0] for step in episode[:t]]:
                        N[s] += 1
                        V[s] += (G - V[s]) / N[s]
            return V
        """,
    ),
    Variant(
        "lists-of-returns",
        body="""
            samples = [[] for _ in range(n_states)]
            for episode in episodes:
                states, _, rewards, *_ = zip(*episode)
                returns = discounted_returns(rewards, gamma)
                for s, t in zip(*np.unique(states, return_index=True)):
                    samples[s].append(returns[t])
            return [np.mean(returns) if returns else 0 for returns in samples]
        """,
    ),
    Variant(
        "overwrites-later-visits",
        body="""
            samples = np.full((len(episodes), n_states), np.nan)
            for row, episode in zip(samples, episodes):
                G = 0.0
                for step in episode[::-1]:
                    row[step.s] = G = step.r + gamma * G
            return np.ma.masked_invalid(samples).mean(axis=0).filled(0)
        """,
    ),
    Variant("guarded-division", edits={"np.maximum(counts, 1)": "(counts + 1e-8)"}),
]

TD0_UPDATE = [
    Variant(
        "weighted-average-with-mask",
        body="return (1 - alpha) * V[s] + alpha * (r + gamma * (1 - terminated) * V[s_next])",
    ),
    Variant("single-precision", edits={"future = ": "V = V.astype(np.float32)\n    future = "}),
    Variant(
        "branches-on-terminal",
        body="""
            if terminated is True:
                return float(V[s] + alpha * (r - V[s]))
            return np.array(V[s] + alpha * (r + gamma * V[s_next] - V[s]))
        """,
    ),
]

_EACH_EPISODE = "for episode in episodes:"
TD0_PREDICTION = [
    Variant(
        "single-precision-copy",
        edits={_EACH_EPISODE: f"V = V.astype('float32')\n    {_EACH_EPISODE}"},
    ),
    Variant("python-lists", edits={_EACH_EPISODE: f"V = V.tolist()\n    {_EACH_EPISODE}"}),
    Variant(
        "zeroes-the-terminal-value",
        body="""
            for step in sum(episodes, []):
                if step.terminated:
                    V[step.s_next] = 0.0
                V[step.s] = (1 - alpha) * V[step.s] + alpha * (step.r + gamma * V[step.s_next])
            return V
        """,
    ),
]

TD_Q_PREDICTION = [
    Variant(
        "single-precision-copy",
        edits={_EACH_EPISODE: f"Q = Q.astype('float32')\n    {_EACH_EPISODE}"},
    ),
    Variant(
        "separate-final-update",
        body="""
            for episode in episodes:
                for now, then in zip(episode, episode[1:]):
                    target = now.r + gamma * Q[then.s][then.a]
                    Q[now.s][now.a] = (1 - alpha) * Q[now.s][now.a] + alpha * target
                s, a, r = episode[-1][:3]
                Q[s, a] += alpha * (r - Q[s, a])
            return Q
        """,
    ),
]

N_STEP_TARGET = [
    Variant(
        "backward-recursion",
        body="""
            end = min(t + n, len(episode))
            G = (not episode[end - 1].terminated) * V[episode[end - 1].s_next]
            for k in range(end - 1, t - 1, -1):
                G = episode[k].r + gamma * G
            return G
        """,
    ),
    Variant(
        "running-discount",
        body="""
            G, discount = np.float32(0), np.float32(1)
            for _, _, r, s_next, terminated, truncated in episode[t:][:n]:
                G += discount * r
                discount *= gamma
                if terminated:
                    return G
            return G + discount * np.float32(V[s_next])
        """,
    ),
]

N_STEP_TD = [
    Variant(
        "single-precision-copy",
        edits={_EACH_EPISODE: f"V = V.astype('float32')\n    {_EACH_EPISODE}"},
    ),
    Variant(
        "lagged-updates",
        body="""
            for episode in episodes:
                T, S, R = len(episode), {0: episode[0].s}, {}
                for t in range(T + n - 1):
                    if t < T:
                        R[(t + 1) % (n + 1)], S[(t + 1) % (n + 1)] = episode[t][2:4]
                    if (tau := t - n + 1) >= 0:
                        end = min(tau + n, T)
                        G = sum(gamma**k * R[(tau + 1 + k) % (n + 1)] for k in range(end - tau))
                        if end < T or not episode[-1].terminated:
                            G += gamma ** (end - tau) * V[S[end % (n + 1)]]
                        V[S[tau % (n + 1)]] += alpha * (G - V[S[tau % (n + 1)]])
            return V
        """,
    ),
]
