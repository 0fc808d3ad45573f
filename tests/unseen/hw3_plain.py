"""A model-written solution, made from the student notebook alone, in the plain style."""

import random

import numpy as np
import torch


def linear_td_update(w, x, r, x_next, terminated, alpha, gamma):
    error = r
    for i in range(len(w)):
        error -= w[i] * x[i]
        if not terminated:
            error += gamma * w[i] * x_next[i]
    new = w.copy()
    for i in range(len(w)):
        new[i] += alpha * error * x[i]
    return new


def one_linear_update():
    return {"w": [1.2, 0.2, 2], "v_c": 2.2}


def linear_sarsa_update(W, x, a, r, x_next, a_next, terminated, alpha, gamma):
    if not terminated:
        r += gamma * np.dot(W[a_next], x_next)
    new = W.copy()
    new[a] += alpha * (r - np.dot(W[a], x)) * x
    return new


def linear_sarsa(env, features, policy, W, n_episodes, alpha, gamma):
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = policy(np.dot(W, features(s)))
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            if terminated:
                W[a] += alpha * (r - np.dot(W[a], features(s))) * features(s)
                break
            a2 = policy(np.dot(W, features(s2)))
            error = r + gamma * np.dot(W[a2], features(s2)) - np.dot(W[a], features(s))
            W[a] += alpha * error * features(s)
            if truncated:
                break
            s = s2
            a = a2
    return W


def growing_weight():
    return {"factor": 1.08, "gamma": 0.5}


def safe_from_divergence():
    return {"a", "b", "d"}


class ReplayBuffer:
    def __init__(self, capacity):
        self.capacity = capacity
        self.items = []

    def __len__(self):
        return len(self.items)

    def add(self, transition):
        self.items.append(transition)
        if len(self.items) > self.capacity:
            self.items.pop(0)

    def sample(self, batch_size, rng):
        return random.sample(self.items, batch_size)


def dqn_action(q_net, state, epsilon, rng):
    values = q_net(torch.tensor([list(state)]))[0].detach().tolist()
    if np.random.rand() < epsilon:
        return np.random.randint(len(values))
    return values.index(max(values))


def dqn_targets(target_net, batch, gamma):
    values = target_net(batch.next_states)
    ys = []
    for i in range(len(batch.rewards)):
        y = batch.rewards[i].item()
        if not batch.terminated[i]:
            y += gamma * max(values[i]).item()
        ys.append(y)
    return torch.tensor(ys)


def dqn_loss(q_net, batch, targets):
    values = q_net(batch.states)
    total = 0
    for i in range(len(targets)):
        total += (values[i][batch.actions[i].item()] - targets[i].item()) ** 2
    return total / len(targets) / 2


def update_target(q_net, target_net, step, period, tau):
    if step % period == 0:
        old = list(target_net.parameters())
        new = list(q_net.parameters())
        for i in range(len(old)):
            old[i].data = (1 - tau) * old[i].data + tau * new[i].data


def dqn_targets_by_hand():
    return {"dqn": 4, "double": 2}


def double_dqn_targets(q_net, target_net, batch, gamma):
    ys = torch.zeros(len(batch.rewards))
    for i in range(len(ys)):
        ys[i] = batch.rewards[i]
        if not batch.terminated[i].item():
            state = batch.next_states[i].unsqueeze(0)
            ys[i] += gamma * target_net(state)[0][q_net(state).argmax().item()]
    return ys.detach()
