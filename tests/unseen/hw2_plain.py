"""A model-written solution, made from the student notebook alone, in the plain style."""

import math
import random

import numpy as np


def greedy_policy(Q):
    policy = np.zeros(Q.shape)
    for s in range(len(Q)):
        row = list(Q[s])
        for a in range(len(row)):
            if row[a] == max(row):
                policy[s][a] = 1 / row.count(max(row))
    return policy


def policy_iteration(model, gamma):
    n, m = model.R.shape
    policy = [0] * n
    V = np.zeros(n)
    while True:
        delta = 1
        while delta >= 1e-8:
            delta = 0
            for s in range(n):
                if not model.terminal[s]:
                    v = model.R[s][policy[s]]
                    for s2 in range(n):
                        v += gamma * model.P[s][policy[s]][s2] * V[s2]
                    delta = max(delta, abs(v - V[s]))
                    V[s] = v
        Q = np.zeros((n, m))
        stable = True
        for s in range(n):
            if not model.terminal[s]:
                for a in range(m):
                    Q[s][a] = model.R[s][a] + gamma * sum(model.P[s][a] * V)
                if np.argmax(Q[s]) != policy[s]:
                    policy[s] = np.argmax(Q[s])
                    stable = False
        if stable:
            return Q


def improvement_without_a_model():
    return "c"


def epsilon_greedy_probs(q, epsilon):
    probs = []
    for value in q:
        p = epsilon / len(q)
        if value == max(q):
            p += (1 - epsilon) / list(q).count(value)
        probs.append(p)
    return np.array(probs)


def epsilon_greedy(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randint(0, len(q) - 1)
    best = []
    for a in range(len(q)):
        if q[a] == max(q):
            best.append(a)
    return random.choice(best)


def lucky_sample_trap():
    return 0.03


def glie_epsilon(k, epsilon0):
    return min(1, epsilon0 / math.sqrt(k))


def mc_control(env, Q, n_episodes, gamma, epsilon0, rng):
    returns = {}
    for k in range(1, n_episodes + 1):
        s, _ = env.reset()
        pairs = []
        rewards = []
        while True:
            if np.random.rand() < epsilon0 / math.sqrt(k):
                a = np.random.randint(env.action_space.n)
            else:
                a = np.random.choice(np.where(Q[s] == max(Q[s]))[0])
            pairs.append((s, a))
            s, r, terminated, truncated, _ = env.step(a)
            rewards.append(r)
            if terminated or truncated:
                break
        if terminated:
            g = 0
            for t in range(len(pairs) - 1, -1, -1):
                g = rewards[t] + gamma * g
                if pairs[t] not in pairs[:t]:
                    returns.setdefault(pairs[t], []).append(g)
                    Q[pairs[t]] = np.mean(returns[pairs[t]])
    return Q


def sarsa_update(Q, s, a, r, s_next, a_next, terminated, alpha, gamma):
    if terminated:
        return Q[s][a] + alpha * (r - Q[s][a])
    return Q[s][a] + alpha * (r + gamma * Q[s_next][a_next] - Q[s][a])


def sarsa(env, Q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = epsilon_greedy(Q[s2], epsilon, rng)
            if not terminated:
                r += gamma * Q[s2][a2]
            Q[s][a] += alpha * (r - Q[s][a])
            s = s2
            a = a2
            done = terminated or truncated
    return Q


def expected_sarsa_update(Q, s, a, r, s_next, terminated, alpha, gamma, epsilon):
    target = r
    if not terminated:
        probs = epsilon_greedy_probs(Q[s_next], epsilon)
        for b in range(len(probs)):
            target += gamma * probs[b] * Q[s_next][b]
    return Q[s][a] + alpha * (target - Q[s][a])


def q_learning_update(Q, s, a, r, s_next, terminated, alpha, gamma):
    if terminated:
        return Q[s][a] + alpha * (r - Q[s][a])
    return Q[s][a] + alpha * (r + gamma * max(Q[s_next]) - Q[s][a])


def backups_by_hand():
    return {"sarsa": 3.3, "expected_sarsa": 4.65, "q_learning": 5.1}


def q_learning(env, Q, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s = env.reset()[0]
        done = False
        while not done:
            if random.uniform(0, 1) < epsilon:
                a = env.action_space.sample()
            else:
                a = random.choice([b for b in range(len(Q[s])) if Q[s][b] == max(Q[s])])
            s2, r, terminated, truncated, _ = env.step(a)
            if not terminated:
                r += gamma * max(Q[s2])
            Q[s][a] += alpha * (r - Q[s][a])
            s = s2
            done = terminated or truncated
    return Q


def with_no_exploration():
    return "b"


def q_learning_from_transitions(Q, transitions, n_sweeps, alpha, gamma):
    for _ in range(n_sweeps):
        for step in transitions:
            target = step.r
            if not step.terminated:
                target += gamma * max(Q[step.s_next])
            Q[step.s][step.a] += alpha * (target - Q[step.s][step.a])
    return Q


def double_q_update(Q, Q_other, s, a, r, s_next, terminated, alpha, gamma):
    if not terminated:
        r += gamma * Q_other[s_next][list(Q[s_next]).index(max(Q[s_next]))]
    return Q[s][a] + alpha * (r - Q[s][a])


def double_q_learning(env, Q1, Q2, n_episodes, alpha, gamma, epsilon, rng):
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = epsilon_greedy(Q1[s] + Q2[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            if random.choice(["heads", "tails"]) == "heads":
                Q1[s][a] = double_q_update(Q1, Q2, s, a, r, s2, terminated, alpha, gamma)
            else:
                Q2[s][a] = double_q_update(Q2, Q1, s, a, r, s2, terminated, alpha, gamma)
            s = s2
            done = terminated or truncated
    return Q1, Q2


def converging_step_sizes():
    return {"b", "e"}


def glie_schedules():
    return {"a", "d"}
