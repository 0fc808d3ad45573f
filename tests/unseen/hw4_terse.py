"""A model-written solution, made from the student notebook alone, in the terse style."""

import torch
from torch.distributions import Categorical
from torch.nn import functional


def _fade(ends, rate, n=None):
    t, episode = torch.arange(len(ends)), ends.cumsum(0) - ends.long()
    lag = t - t[:, None]
    inside = (lag >= 0) & (lag < (n or len(t))) & (episode == episode[:, None])
    return inside * rate ** lag.clamp(min=0).double(), inside.sum(1)


def reward_to_go(rewards, terminated, gamma):
    return _fade(terminated, gamma)[0] @ rewards.double()


def action_log_probs(logits, actions):
    return Categorical(logits=logits).log_prob(actions)


def policy_gradient_loss(log_probs, returns, baselines):
    return (log_probs * (baselines - returns).detach()).mean()


def softmax_step_by_hand():
    return ((5 - 3) * (torch.eye(3)[1] - torch.tensor([0.5, 0.3, 0.2]))).tolist()


def harmless_baselines():
    return set("abc")


@torch.no_grad()
def td_targets(rewards, next_values, terminated, gamma):
    return rewards + gamma * next_values.double() * ~terminated


def n_step_targets(rewards, next_values, terminated, truncated, n, gamma):
    weights, m = _fade(terminated | truncated, gamma, n)
    tail = (next_values * ~terminated)[torch.arange(len(m)) + m - 1]
    return weights @ rewards.double() + gamma ** m.double() * tail


def targets_by_hand():
    return {"monte_carlo": 1 + 2 / 2 + 4 / 4, "one_step": 1 + 6 / 2, "two_step": 1 + 2 / 2 + 2 / 4}


def value_loss(values, targets):
    return functional.mse_loss(values.double(), targets.double()) / 2


@torch.no_grad()
def td_advantages(rewards, values, next_values, terminated, gamma):
    return td_targets(rewards, next_values, terminated, gamma) - values


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = td_advantages(rewards, values, next_values, terminated, gamma)
    return _fade(terminated | truncated, gamma * lam)[0] @ deltas


def gae_by_hand():
    return [1 + 0.4 * 2, 2, 5 - 0.4 * 10, -10]


def actor_critic_losses(actor, critic, batch, gamma):
    v, v_next = critic(torch.cat([batch.states, batch.next_states])).chunk(2)
    y = td_targets(batch.rewards, v_next, batch.terminated, gamma)
    return policy_gradient_loss(
        action_log_probs(actor(batch.states), batch.actions), y, v
    ), value_loss(v, y)


def forgotten_detach():
    return "c"


def mean_entropy(logits):
    return Categorical(logits=logits).entropy().mean()


def standardise(advantages):
    spread, mean = torch.std_mean(advantages.double(), correction=0)
    return (advantages - mean) / (spread + 1e-8)


def actor_critic_update(
    actor, critic, actor_optimizer, critic_optimizer, rollout, gamma, lam, beta
):
    x = rollout
    pi, v = Categorical(logits=actor(x.states)), critic(x.states)
    with torch.no_grad():
        A = gae(x.rewards, v, critic(x.next_states), x.terminated, x.truncated, gamma, lam)
        y = A + v
    actor.zero_grad()
    critic.zero_grad()
    (
        value_loss(v, y) - (pi.log_prob(x.actions) * standardise(A) + beta * pi.entropy()).mean()
    ).backward()
    for optimizer in actor_optimizer, critic_optimizer:
        optimizer.step()
