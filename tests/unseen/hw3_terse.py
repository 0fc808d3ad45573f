"""A model-written solution, made from the student notebook alone, in the terse style."""

from collections import deque

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils import parameters_to_vector, vector_to_parameters


def linear_td_update(w, x, r, x_next, terminated, alpha, gamma):
    return w + alpha * (r + w @ (gamma * (not terminated) * x_next - x)) * x


def one_linear_update():
    a, b, c, w = np.array([[1, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, 2]])
    w = w + 0.1 * (2 + 0.5 * w @ b - w @ a) * a
    return {"w": w, "v_c": w @ c}


def linear_sarsa_update(W, x, a, r, x_next, a_next, terminated, alpha, gamma):
    e = np.eye(len(W))
    x, x_next = np.kron(e[a], x), np.kron(e[a_next], x_next)
    return linear_td_update(W.ravel(), x, r, x_next, terminated, alpha, gamma).reshape(W.shape)


def linear_sarsa(env, features, policy, W, n_episodes, alpha, gamma):
    def look(s):
        return (x := features(s)), policy(W @ x)

    for _ in range(n_episodes):
        now, flags = look(env.reset()[0]), ()
        while not any(flags):
            s, r, *flags, _ = env.step(now[1])
            W = linear_sarsa_update(W, *now, r, *(now := look(s)), flags[0], alpha, gamma)
    return W


def growing_weight():
    return {"factor": 1 + 0.1 * (2 * 0.9 - 1), "gamma": 1 / 2}


def safe_from_divergence():
    return set("abd")


class ReplayBuffer(deque):
    def __init__(self, capacity):
        super().__init__(maxlen=capacity)

    add = deque.append

    def sample(self, batch_size, rng):
        return [self[i] for i in rng.choice(len(self), batch_size, replace=False, shuffle=False)]


@torch.inference_mode()
def dqn_action(q_net, state, epsilon, rng):
    (q,) = q_net(torch.from_numpy(state)[None])
    probs = epsilon / len(q) + (1 - epsilon) * functional.one_hot(q.argmax(), len(q))
    return int(torch.distributions.Categorical(probs).sample())


def dqn_targets(target_net, batch, gamma):
    return double_dqn_targets(target_net, target_net, batch, gamma)


def dqn_loss(q_net, batch, targets):
    q = q_net(batch.states).take_along_dim(batch.actions[:, None], 1)[:, 0]
    return functional.mse_loss(q.double(), targets.double()) / 2


@torch.no_grad()
def update_target(q_net, target_net, step, period, tau):
    if not step % period:
        old, new = (parameters_to_vector(net.parameters()) for net in (target_net, q_net))
        vector_to_parameters(old.lerp(new, tau), target_net.parameters())


def dqn_targets_by_hand():
    q, target = torch.tensor([[3, 5, 4], [6, 2, 1]])
    return {"dqn": 1 + target.max() / 2, "double": 1 + target[q.argmax()] / 2}


@torch.no_grad()
def double_dqn_targets(q_net, target_net, batch, gamma):
    s = batch.next_states
    v = target_net(s).gather(1, q_net(s).argmax(1, True)).squeeze(1).double()
    return batch.rewards + gamma * v.masked_fill(batch.terminated, 0)
