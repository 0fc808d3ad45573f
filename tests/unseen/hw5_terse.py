"""A model-written solution, made from the student notebook alone, in the terse style."""

import torch
from torch import distributions
from torch.distributions import Categorical, Independent, Normal
from torch.nn import functional


def importance_weighted_loss(log_probs, old_log_probs, advantages):
    return -(log_probs - old_log_probs).exp() @ advantages / len(advantages)


def kl_penalty(logits, old_logits):
    return distributions.kl_divergence(
        Categorical(logits=old_logits), Categorical(logits=logits)
    ).mean()


def ratios_by_hand():
    rho, A = torch.tensor([[1.5, 0.5, 1.6, 0.6], [2, 2, -1, -1]])
    return {
        "objective": torch.minimum(rho * A, rho.clamp(0.8, 1.2) * A),
        "with_gradient": set("bc"),
    }


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    rho = (log_probs.double() - old_log_probs).exp()
    return -torch.minimum(rho * advantages, advantages + clip * advantages.abs()).mean()


def lambda_returns(rewards, next_values, terminated, truncated, gamma, lam):
    link = lam * (~(terminated | truncated)).double()
    link[-1] = 0
    b = rewards + gamma * (1 - link) * next_values * ~terminated
    return torch.linalg.solve(torch.eye(len(b)) - gamma * link[:-1].diag(1), b)


def ppo_update(
    actor, critic, actor_optimizer, critic_optimizer, rollout, gamma, lam, clip, n_epochs
):
    x = rollout

    def log_pi():
        return -functional.cross_entropy(actor(x.states), x.actions, reduction="none")

    with torch.no_grad():
        G = lambda_returns(x.rewards, critic(x.next_states), x.terminated, x.truncated, gamma, lam)
        old, A = log_pi(), G - critic(x.states)
    for _ in range(n_epochs):
        actor.zero_grad()
        critic.zero_grad()
        (
            ppo_clip_loss(log_pi(), old, A, clip) + (critic(x.states) - G).square().mean() / 2
        ).backward()
        actor_optimizer.step()
        critic_optimizer.step()


def values_from_a_buffer():
    return {k: 0.9 * 10 * p for k, p in (("v", 0.2), ("q_stored", 0.2), ("q_fresh", 0.7))}


@torch.no_grad()
def q_target(actor, critic, batch, gamma):
    v = torch.einsum("ba,ba->b", actor(batch.next_states).softmax(1), critic(batch.next_states))
    return batch.rewards + gamma * v.double() * ~batch.terminated


def off_policy_actor_loss(actor, critic, batch):
    return -(actor(batch.states).softmax(1) * critic(batch.states).detach()).sum(1).mean()


def what_stays_stale():
    return "c"


def gaussian_sample(mean, log_std, noise):
    u = mean.addcmul(std := log_std.exp(), noise)
    return u, Independent(Normal(mean, std), 1).log_prob(u)


def squashed_gaussian_sample(mean, log_std, noise, max_action):
    u, log_p = gaussian_sample(mean, log_std, noise)
    squash = distributions.ComposeTransform(
        [distributions.TanhTransform(), distributions.AffineTransform(0, max_action)]
    )
    return (a := squash(u)), log_p - squash.log_abs_det_jacobian(u, a).sum(-1)


def soft_target_by_hand():
    return 1 + 0.9 * (min(6, 4) + 0.2 * 1.5)


def _soft_value(policy, critics, states, alpha):
    a, log_pi = policy(states)
    return torch.stack(critics(states, a)).amin(0) - alpha * log_pi


def sac_critic_loss(policy, critics, target_critics, batch, gamma, alpha):
    with torch.no_grad():
        y = batch.rewards + gamma * ~batch.terminated * _soft_value(
            policy, target_critics, batch.next_states, alpha
        )
    return (torch.stack(critics(batch.states, batch.actions)) - y).square().mean()


def sac_actor_loss(policy, critics, batch, alpha):
    critics.requires_grad_(False)
    loss = -_soft_value(policy, critics, batch.states, alpha).mean()
    critics.requires_grad_(True)
    return loss


def temperature_loss(log_alpha, log_probs, target_entropy):
    return -(log_alpha * (log_probs.detach() + target_entropy)).mean()
