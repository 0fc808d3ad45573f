"""A model-written solution, made from the student notebook alone, in the terse style."""

from functools import partial

import numpy as np


def greedy_policy(Q):
    best = np.equal(Q, Q.max(-1, keepdims=True))
    return best / best.sum(-1, keepdims=True)


def policy_iteration(model, gamma):
    live = ~model.terminal
    P, R = model.P * live[:, None, None], model.R * live[:, None]
    Q, seen = R, set()
    while (key := (pi := greedy_policy(Q)).tobytes()) not in seen:
        seen.add(key)
        A = np.eye(len(P)) - gamma * np.einsum("sa,sat->st", pi, P)
        Q = R + gamma * P @ np.linalg.solve(A, (pi * R).sum(1))
    return Q


def improvement_without_a_model():
    return "c"


def epsilon_greedy_probs(q, epsilon):
    return epsilon / q.size + (1 - epsilon) * greedy_policy(q[None])[0]


def epsilon_greedy(q, epsilon, rng):
    return rng.multinomial(1, epsilon_greedy_probs(q, epsilon)).argmax()


def lucky_sample_trap():
    return 0.2 / 2 * 0.3


def glie_epsilon(k, epsilon0):
    return np.minimum(1, epsilon0 * k**-0.5)


def _play(env, act, episodes=1):
    for _ in range(episodes):
        (s, _), over = env.reset(), False
        while not over:
            s2, r, terminated, truncated, _ = env.step(a := act(s))
            yield s, a, r, s2, terminated
            s, over = s2, terminated | truncated


def _actor(tables, epsilon, rng):
    return lambda s: epsilon_greedy(sum(Q[s] for Q in tables), epsilon, rng)


def mc_control(env, Q, n_episodes, gamma, epsilon0, rng):
    Q, N = Q.copy(), np.zeros_like(Q)
    for eps in map(partial(glie_epsilon, epsilon0=epsilon0), range(1, n_episodes + 1)):
        s, a, r, _, end = zip(*_play(env, _actor([Q], eps, rng)), strict=True)
        if end[-1]:
            pairs, first = np.unique(np.ravel_multi_index((s, a), Q.shape), return_index=True)
            N.flat[pairs] += 1
            G = [np.polyval(r[t:][::-1], gamma) for t in first]
            Q.flat[pairs] += (G - Q.flat[pairs]) / N.flat[pairs]
    return Q


def sarsa_update(Q, s, a, r, s_next, a_next, terminated, alpha, gamma):
    return (1 - alpha) * Q[s, a] + alpha * (r + gamma * np.where(terminated, 0, Q[s_next, a_next]))


def sarsa(env, Q, n_episodes, alpha, gamma, epsilon, rng):
    act = _actor([Q], epsilon, rng)
    for _ in range(n_episodes):
        a, over = act(s := env.reset()[0]), False
        while not over:
            s2, r, *flags, _ = env.step(a)
            Q[s, a] = sarsa_update(Q, s, a, r, s2, a2 := act(s2), flags[0], alpha, gamma)
            s, a, over = s2, a2, any(flags)
    return Q


def expected_sarsa_update(Q, s, a, r, s_next, terminated, alpha, gamma, epsilon):
    v = epsilon * Q[s_next].mean() + (1 - epsilon) * Q[s_next].max()
    return Q[s, a] + alpha * (r + gamma * v * (1 - terminated) - Q[s, a])


def q_learning_update(Q, s, a, r, s_next, terminated, alpha, gamma):
    return expected_sarsa_update(Q, s, a, r, s_next, terminated, alpha, gamma, 0)


def backups_by_hand():
    values = {"sarsa": 4, "expected_sarsa": 0.2 * 3 + 0.8 * 8, "q_learning": 8}
    return {k: (2 + 1 + 0.9 * v) / 2 for k, v in values.items()}


def q_learning(env, Q, n_episodes, alpha, gamma, epsilon, rng):
    for x in _play(env, _actor([Q], epsilon, rng), n_episodes):
        Q[x[:2]] = q_learning_update(Q, *x, alpha, gamma)
    return Q


def with_no_exploration():
    return "b"


def q_learning_from_transitions(Q, transitions, n_sweeps, alpha, gamma):
    for x in transitions * n_sweeps:
        Q[x[:2]] = q_learning_update(Q, *x[:5], alpha, gamma)
    return Q


def double_q_update(Q, Q_other, s, a, r, s_next, terminated, alpha, gamma):
    v = 0 if terminated else Q_other[s_next, Q[s_next].argsort()[-1]]
    return Q[s, a] + alpha * (r + gamma * v - Q[s, a])


def double_q_learning(env, Q1, Q2, n_episodes, alpha, gamma, epsilon, rng):
    Q = np.stack([Q1, Q2])
    for x in _play(env, _actor(Q, epsilon, rng), n_episodes):
        i, j = rng.permutation(2)
        Q[i][x[:2]] = double_q_update(Q[i], Q[j], *x, alpha, gamma)
    return tuple(Q)


def converging_step_sizes():
    return {k for k, p in zip("abcde", (0, 1, 1 / 2, 2, 2 / 3), strict=True) if 1 / 2 < p <= 1}


def glie_schedules():
    return set("ad")
