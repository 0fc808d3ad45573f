"""A model-written solution, made from the student notebook alone, in the plain style."""

import math
import random

import numpy as np
import torch


def importance_weighted_loss(log_probs, old_log_probs, advantages):
    loss = 0
    for i in range(len(advantages)):
        loss -= torch.exp(log_probs[i]) / math.exp(old_log_probs[i].item()) * advantages[i].item()
    return loss / len(advantages)


def kl_penalty(logits, old_logits):
    total = 0
    for i in range(len(logits)):
        new = torch.softmax(logits[i], dim=0)
        old = torch.softmax(old_logits[i], dim=0)
        for a in range(len(new)):
            total += old[a] * torch.log(old[a] / new[a])
    return total / len(logits)


def ratios_by_hand():
    return {"objective": [2.4, 1, -1.6, -0.8], "with_gradient": {"b", "c"}}


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    loss = 0
    for i in range(len(advantages)):
        ratio = torch.exp(log_probs[i] - old_log_probs[i])
        clipped = max(1 - clip, min(1 + clip, ratio))
        loss -= min(ratio * advantages[i], clipped * advantages[i])
    return loss / len(advantages)


def lambda_returns(rewards, next_values, terminated, truncated, gamma, lam):
    G = rewards.clone()
    for t in range(len(G) - 1, -1, -1):
        if terminated[t]:
            continue
        if truncated[t] or t == len(G) - 1:
            G[t] += gamma * next_values[t]
        else:
            G[t] += gamma * ((1 - lam) * next_values[t] + lam * G[t + 1])
    return G


def ppo_update(
    actor, critic, actor_optimizer, critic_optimizer, rollout, gamma, lam, clip, n_epochs
):
    rows = list(range(len(rollout.rewards)))
    old = torch.log(torch.softmax(actor(rollout.states), dim=1))[rows, rollout.actions].detach()
    next_values = critic(rollout.next_states).detach()
    G = lambda_returns(
        rollout.rewards, next_values, rollout.terminated, rollout.truncated, gamma, lam
    )
    A = G - critic(rollout.states).detach()
    for _ in range(n_epochs):
        new = torch.log(torch.softmax(actor(rollout.states), dim=1))[rows, rollout.actions]
        actor_optimizer.zero_grad()
        ppo_clip_loss(new, old, A, clip).backward()
        actor_optimizer.step()
        critic_optimizer.zero_grad()
        (0.5 * ((critic(rollout.states) - G) ** 2).mean()).backward()
        critic_optimizer.step()


def values_from_a_buffer():
    return {"v": 1.8, "q_stored": 1.8, "q_fresh": 6.3}


def q_target(actor, critic, batch, gamma):
    ys = []
    for i in range(len(batch.rewards)):
        y = batch.rewards[i].item()
        if not batch.terminated[i]:
            state = batch.next_states[i].unsqueeze(0)
            probs = torch.softmax(actor(state)[0], dim=0).tolist()
            a = random.choices(range(len(probs)), weights=probs)[0]
            y += gamma * critic(state)[0][a].item()
        ys.append(y)
    return torch.tensor(ys)


def off_policy_actor_loss(actor, critic, batch):
    probs = torch.softmax(actor(batch.states), dim=1)
    Q = critic(batch.states)
    loss = 0
    for i in range(len(Q)):
        a = np.random.choice(len(Q[i]), p=probs[i].detach().numpy())
        loss -= torch.log(probs[i][a]) * Q[i][a].item()
    return loss / len(Q)


def what_stays_stale():
    return "c"


def gaussian_sample(mean, log_std, noise):
    std = torch.exp(log_std)
    u = mean + std * noise
    density = torch.exp(-((u - mean) ** 2) / (2 * std**2)) / (std * math.sqrt(2 * math.pi))
    return u, torch.log(density).sum(dim=1)


def squashed_gaussian_sample(mean, log_std, noise, max_action):
    u, log_p = gaussian_sample(mean, log_std, noise)
    for j in range(u.shape[1]):
        log_p -= torch.log(max_action * (1 - torch.tanh(u[:, j]) ** 2) + 1e-6)
    return max_action * torch.tanh(u), log_p


def soft_target_by_hand():
    return 4.87


def sac_critic_loss(policy, critics, target_critics, batch, gamma, alpha):
    actions, log_probs = policy(batch.next_states)
    t1, t2 = target_critics(batch.next_states, actions)
    q1, q2 = critics(batch.states, batch.actions)
    loss = 0
    for i in range(len(q1)):
        y = batch.rewards[i].item()
        if not batch.terminated[i]:
            y += gamma * (min(t1[i].item(), t2[i].item()) - alpha * log_probs[i].item())
        loss += (q1[i] - y) ** 2 + (q2[i] - y) ** 2
    return loss / (2 * len(q1))


def sac_actor_loss(policy, critics, batch, alpha):
    loss = 0
    for i in range(len(batch.states)):
        state = batch.states[i : i + 1]
        action, log_prob = policy(state)
        q1, q2 = critics(state, action)
        loss += alpha * log_prob[0] - min(q1[0], q2[0])
    return loss / len(batch.states)


def temperature_loss(log_alpha, log_probs, target_entropy):
    entropy = -log_probs.mean().item()
    return log_alpha * (entropy - target_entropy)
