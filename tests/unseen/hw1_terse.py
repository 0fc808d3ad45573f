"""A model-written solution, made from the student notebook alone, in the terse style."""

from itertools import accumulate, chain, zip_longest

import numpy as np


def discounted_returns(rewards, gamma):
    return np.fromiter(accumulate(rewards[::-1], lambda g, r: r + gamma * g), float)[::-1]


def v_from_q(Q, policy):
    return np.einsum("sa,sa->s", Q, policy)


def advantages(Q, policy):
    return Q - v_from_q(Q, policy)[:, None]


def _drums(p):
    Q = np.array([[0, 0.3], [0, 0.3], [0.3, 0.9]]) @ [1 - p, p]
    V = Q @ [1 - p, 0, p]
    return {"V": V, "Q": Q, "A": Q - V}


def drums_when_lazy():
    return _drums(0)


def drums_by_coin():
    return _drums(0.5)


def q_from_v(model, V, gamma):
    live = ~model.terminal
    return live[:, None] * (model.R + gamma * model.P @ (V * live))


def policy_evaluation(model, policy, gamma):
    pi = policy * ~model.terminal[:, None]
    P = np.einsum("sa,sat->st", pi, model.P)
    return np.linalg.solve(np.eye(len(P)) - gamma * P, v_from_q(model.R, pi))


def maze_dp_backup():
    return np.mean([0.9 * 2, 0.9 * 3, 0.9 * 1, 1])


def discount_as_ending():
    p = 1 - 0.8
    return {"chance": p, "steps": 1 / p, "value": 2 / p}


def mc_prediction(episodes, n_states, gamma):
    total, count = np.zeros((2, n_states))
    for episode in episodes:
        s, _, r, *_ = map(np.array, zip(*episode, strict=True))
        seen, first = np.unique(s, return_index=True)
        total[seen] += discounted_returns(r, gamma)[first]
        count[seen] += 1
    return total / count.clip(1)


def td0_update(V, s, r, s_next, terminated, alpha, gamma):
    return (1 - alpha) * V[s] + alpha * (r + gamma * V[s_next] * (not terminated))


def maze_sampled_backups():
    return {k: (2 + y) / 2 for k, y in (("mc", 5 * 0.9**2), ("td", 0.9 * 3))}


def td0_prediction(episodes, V, alpha, gamma):
    return n_step_td(episodes, V, 1, alpha, gamma)


def pink_and_blue():
    return {"mc": np.array([-1.0, 0]), "td": np.zeros(2)}


def pink_and_blue_again():
    return {"mc": [0, 1 / 3], "td": [1 / 3] * 2}


def td_q_prediction(episodes, Q, alpha, gamma):
    Q = np.array(Q, float)
    for x, y in chain.from_iterable(zip_longest(e, e[1:]) for e in episodes):
        Q[x[:2]] += alpha * (x.r + (gamma * Q[y[:2]] if y else 0) - Q[x[:2]])
    return Q


def n_step_target(V, episode, t, n, gamma):
    w = episode[t : t + n]
    return np.polyval([0 if w[-1].terminated else V[w[-1].s_next], *(x.r for x in w[::-1])], gamma)


def maze_two_step_backup():
    return (2 + 0.9**2 * 4) / 2


def n_step_td(episodes, V, n, alpha, gamma):
    V = V.astype(float)
    for e in episodes:
        for t, (s, *_) in enumerate(e):
            V[s] += alpha * (n_step_target(V, e, t, n, gamma) - V[s])
    return V
