"""A model-written solution, made from the student notebook alone, in the plain style."""

import math

import torch


def reward_to_go(rewards, terminated, gamma):
    out = []
    for t in range(len(rewards)):
        g = 0.0
        for k in range(t, len(rewards)):
            g += gamma ** (k - t) * rewards[k].item()
            if terminated[k]:
                break
        out.append(g)
    return torch.tensor(out)


def action_log_probs(logits, actions):
    out = torch.zeros(len(actions))
    for t in range(len(actions)):
        e = torch.exp(logits[t] - logits[t].max().item())
        out[t] = torch.log(e[actions[t].item()] / e.sum())
    return out


def policy_gradient_loss(log_probs, returns, baselines):
    loss = 0
    for t in range(len(returns)):
        loss -= log_probs[t] * (returns[t].item() - baselines[t].item())
    return loss / len(returns)


def softmax_step_by_hand():
    return [-1, 1.4, -0.4]


def harmless_baselines():
    return {"a", "b", "c"}


def td_targets(rewards, next_values, terminated, gamma):
    out = rewards.clone()
    for t in range(len(out)):
        if not terminated[t]:
            out[t] += gamma * next_values[t].item()
    return out


def n_step_targets(rewards, next_values, terminated, truncated, n, gamma):
    out = []
    for t in range(len(rewards)):
        y = 0.0
        for k in range(t, min(t + n, len(rewards))):
            y += gamma ** (k - t) * rewards[k].item()
            if terminated[k] or truncated[k]:
                break
        if not terminated[k]:
            y += gamma ** (k - t + 1) * next_values[k].item()
        out.append(y)
    return torch.tensor(out)


def targets_by_hand():
    return {"monte_carlo": 3, "one_step": 4, "two_step": 2.5}


def value_loss(values, targets):
    loss = 0
    for t in range(len(values)):
        loss += 0.5 * (values[t] - targets[t]) ** 2
    return loss / len(values)


def td_advantages(rewards, values, next_values, terminated, gamma):
    out = rewards - values
    for t in range(len(out)):
        if not terminated[t]:
            out[t] += gamma * next_values[t]
    return out.detach()


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    out = [0.0] * len(rewards)
    for t in reversed(range(len(rewards))):
        out[t] = rewards[t].item() - values[t].item()
        if not terminated[t]:
            out[t] += gamma * next_values[t].item()
            if not truncated[t] and t + 1 < len(rewards):
                out[t] += gamma * lam * out[t + 1]
    return torch.tensor(out)


def gae_by_hand():
    return [1.8, 2, 1, -10]


def actor_critic_losses(actor, critic, batch, gamma):
    probs = torch.softmax(actor(batch.states), dim=1)
    values = critic(batch.states)
    next_values = critic(batch.next_states)
    actor_loss = 0
    critic_loss = 0
    for t in range(len(values)):
        y = batch.rewards[t].item()
        if not batch.terminated[t]:
            y += gamma * next_values[t].item()
        actor_loss -= torch.log(probs[t][batch.actions[t]]) * (y - values[t].item())
        critic_loss += 0.5 * (values[t] - y) ** 2
    return actor_loss / len(values), critic_loss / len(values)


def forgotten_detach():
    return "c"


def mean_entropy(logits):
    total = 0
    for row in logits:
        for p in torch.softmax(row, dim=0):
            total -= p * torch.log(p)
    return total / len(logits)


def standardise(advantages):
    xs = advantages.tolist()
    mean = sum(xs) / len(xs)
    spread = math.sqrt(sum((x - mean) ** 2 for x in xs) / len(xs))
    return torch.tensor([(x - mean) / (spread + 1e-8) for x in xs])


def actor_critic_update(
    actor, critic, actor_optimizer, critic_optimizer, rollout, gamma, lam, beta
):
    values = critic(rollout.states)
    next_values = critic(rollout.next_states).detach()
    A = gae(
        rollout.rewards,
        values.detach(),
        next_values,
        rollout.terminated,
        rollout.truncated,
        gamma,
        lam,
    )
    critic_loss = 0.5 * ((values - (A + values.detach())) ** 2).mean()
    critic_loss.backward()
    critic_optimizer.step()
    critic_optimizer.zero_grad()
    logits = actor(rollout.states)
    actor_loss = -(action_log_probs(logits, rollout.actions) * standardise(A)).mean()
    actor_loss -= beta * mean_entropy(logits)
    actor_loss.backward()
    actor_optimizer.step()
    actor_optimizer.zero_grad()
