"""A model-written solution, made from the student notebook alone, in the plain style."""

import numpy as np


def discounted_returns(rewards, gamma):
    returns = []
    g = 0
    for r in reversed(list(rewards)):
        g = r + gamma * g
        returns.insert(0, g)
    return np.array(returns)


def v_from_q(Q, policy):
    V = np.zeros(len(Q))
    for s in range(len(Q)):
        for a in range(len(Q[s])):
            V[s] += policy[s][a] * Q[s][a]
    return V


def advantages(Q, policy):
    A = Q.copy()
    for s in range(len(Q)):
        A[s] -= sum(Q[s] * policy[s])
    return A


def drums_when_lazy():
    return {"V": 0, "Q": [0, 0, 0.3], "A": [0, 0, 0.3]}


def drums_by_coin():
    return {"V": 0.375, "Q": [0.15, 0.15, 0.6], "A": [-0.225, -0.225, 0.225]}


def q_from_v(model, V, gamma):
    Q = np.zeros(model.R.shape)
    for s in range(len(V)):
        if model.terminal[s]:
            continue
        for a in range(Q.shape[1]):
            Q[s][a] = model.R[s][a]
            for s2 in range(len(V)):
                if not model.terminal[s2]:
                    Q[s][a] += gamma * model.P[s][a][s2] * V[s2]
    return Q


def policy_evaluation(model, policy, gamma):
    V = [0.0] * len(policy)
    while True:
        delta = 0
        for s in range(len(V)):
            if model.terminal[s]:
                continue
            v = 0
            for a in range(len(policy[s])):
                for s2 in range(len(V)):
                    v += policy[s][a] * model.P[s][a][s2] * (model.R[s][a] + gamma * V[s2])
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta <= 1e-8:
            return np.array(V)


def maze_dp_backup():
    return 1.6


def discount_as_ending():
    return {"chance": 0.2, "steps": 5, "value": 10}


def mc_prediction(episodes, n_states, gamma):
    samples = {}
    for episode in episodes:
        seen = []
        for t in range(len(episode)):
            s = episode[t].s
            if s in seen:
                continue
            seen.append(s)
            g = 0
            for k in range(t, len(episode)):
                g += gamma ** (k - t) * episode[k].r
            samples.setdefault(s, []).append(g)
    V = np.zeros(n_states)
    for s in samples:
        V[s] = sum(samples[s]) / len(samples[s])
    return V


def td0_update(V, s, r, s_next, terminated, alpha, gamma):
    if terminated:
        return V[s] + alpha * (r - V[s])
    return V[s] + alpha * (r + gamma * V[s_next] - V[s])


def maze_sampled_backups():
    return {"mc": 3.025, "td": 2.35}


def td0_prediction(episodes, V, alpha, gamma):
    for episode in episodes:
        for step in episode:
            if step.terminated:
                V[step.s] += alpha * (step.r - V[step.s])
            else:
                V[step.s] += alpha * (step.r + gamma * V[step.s_next] - V[step.s])
    return V


def pink_and_blue():
    return {"mc": [-1, 0], "td": [0, 0]}


def pink_and_blue_again():
    return {"mc": [0, 0.33], "td": [0.33, 0.33]}


def td_q_prediction(episodes, Q, alpha, gamma):
    for episode in episodes:
        for t in range(len(episode)):
            step = episode[t]
            target = step.r
            if t < len(episode) - 1:
                target += gamma * Q[step.s_next][episode[t + 1].a]
            Q[step.s][step.a] += alpha * (target - Q[step.s][step.a])
    return Q


def n_step_target(V, episode, t, n, gamma):
    m = min(n, len(episode) - t)
    g = 0
    for i in range(m):
        g += gamma**i * episode[t + i].r
    if not episode[t + m - 1].terminated:
        g += gamma**m * V[episode[t + m - 1].s_next]
    return g


def maze_two_step_backup():
    return 2.62


def n_step_td(episodes, V, n, alpha, gamma):
    for episode in episodes:
        for t in range(len(episode)):
            end = min(t + n, len(episode))
            g = 0
            for i in range(t, end):
                g += gamma ** (i - t) * episode[i].r
            if not episode[end - 1].terminated:
                g += gamma ** (end - t) * V[episode[end - 1].s_next]
            V[episode[t].s] += alpha * (g - V[episode[t].s])
    return V
