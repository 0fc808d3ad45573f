"""Soft Actor-Critic (Haarnoja et al. 2018): its policy's samples and its three losses."""

import math

import torch
from torch import Tensor, nn

from bellmark.deep import Batch


def gaussian_sample(mean: Tensor, log_std: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """Turn standard normal noise into a reparameterised Gaussian sample and its log-density.

        u = μ + σ ξ
        log p(u) = Σ_j log N(u_j; μ_j, σ_j²)        over the D dimensions of one action

    N is the normal density, with its constant. Draw nothing yourself: ξ is given. Both results
    are differentiable in `mean` and `log_std`, and u is not a constant: the gradient of log p(u)
    includes the path through u.

    Args:
        mean: μ, shape (B, D).
        log_std: log σ, shape (B, D). Use it as it is, without clamping.
        noise: ξ, shape (B, D), drawn from N(0, 1).

    Returns:
        u, shape (B, D), and log p(u), shape (B,).
    """
    u = mean + log_std.exp() * noise
    log_densities = -noise.square() / 2 - log_std - math.log(2 * math.pi) / 2
    return u, log_densities.sum(dim=-1)


def squashed_gaussian_sample(
    mean: Tensor, log_std: Tensor, noise: Tensor, max_action: float
) -> tuple[Tensor, Tensor]:
    """Return a reparameterised action in [−c, c] and its log-density.

    With u and log p(u) as in `gaussian_sample`,

        a = c tanh(u)
        log π(a) = log p(u) − Σ_j log( c (1 − tanh²(u_j)) )

    Both results are differentiable in `mean` and `log_std`. They and their gradients must stay
    finite where tanh(u) rounds to ±1. You may add 1e-6 inside the logarithm, or use the identity
    log(1 − tanh²(u)) = 2 (log 2 − u − softplus(−2u)).

    Args:
        mean: μ, shape (B, D).
        log_std: log σ, shape (B, D). Use it as it is, without clamping.
        noise: ξ, shape (B, D), drawn from N(0, 1).
        max_action: The bound c > 0.

    Returns:
        a, shape (B, D), and log π(a), shape (B,).
    """
    u, log_p = gaussian_sample(mean, log_std, noise)
    log_slope = 2 * (math.log(2) - u - nn.functional.softplus(-2 * u))
    return max_action * torch.tanh(u), log_p - (math.log(max_action) + log_slope).sum(dim=-1)


def sac_critic_loss(
    policy: nn.Module,
    critics: nn.Module,
    target_critics: nn.Module,
    batch: Batch,
    gamma: float,
    alpha: float,
) -> Tensor:
    """Return the loss of SAC's two critics, Q₁ and Q₂, which share one target.

        y_i = r_i                                                          if step i terminated
        y_i = r_i + γ ( min_k Q̄_k(s'_i, a'_i) − α log π(a'_i | s'_i) )     otherwise
        L   = Σ_k (1/2B) Σ_i ( Q_k(s_i, a_i) − y_i )²                      k = 1, 2

    Here a'_i is fresh from π(· | s'_i) and Q̄_k is the target copy of Q_k. The target y is a
    constant: no gradient reaches the policy or the target critics.

    Args:
        policy: `policy(states)` draws actions (B, D) and returns them with their log π, (B,).
        critics: `critics(states, actions)` returns the pair (Q₁, Q₂), each of shape (B,).
        target_critics: The same for (Q̄₁, Q̄₂).
        batch: B steps from a replay buffer: `states`, `actions` (shape (B, D)), `rewards`,
            `next_states`, and the bool flag `terminated`.
        gamma: Discount γ, in [0, 1].
        alpha: Temperature α ≥ 0.

    Returns:
        L, a scalar tensor to be minimised.
    """
    with torch.no_grad():
        next_actions, next_log_probs = policy(batch.next_states)
        q_next = torch.minimum(*target_critics(batch.next_states, next_actions))
        soft_value = q_next - alpha * next_log_probs
        y = batch.rewards + gamma * torch.where(batch.terminated, 0.0, soft_value)
    q1, q2 = critics(batch.states, batch.actions)
    return ((q1 - y).square() + (q2 - y).square()).mean() / 2


def sac_actor_loss(policy: nn.Module, critics: nn.Module, batch: Batch, alpha: float) -> Tensor:
    """Return the loss of SAC's policy.

        L = (1/B) Σ_i ( α log π(ã_i | s_i) − min_k Q_k(s_i, ã_i) )        fresh ã_i ~ π(· | s_i)

    The action is reparameterised, so the gradient reaches the policy through log π and also
    through the critics' input ã. This loss trains the policy alone: what it leaves on the critics'
    own parameters is neither used nor graded. Where Q₁ = Q₂, the gradient of either will do.

    Args:
        policy: `policy(states)` draws actions (B, D) and returns them with their log π, (B,).
            Both are differentiable in the policy's parameters.
        critics: `critics(states, actions)` returns the pair (Q₁, Q₂), each of shape (B,).
        batch: B steps from a replay buffer, as for `sac_critic_loss`.
        alpha: Temperature α ≥ 0.

    Returns:
        L, a scalar tensor to be minimised.
    """
    actions, log_probs = policy(batch.states)
    q = torch.minimum(*critics(batch.states, actions))
    return (alpha * log_probs - q).mean()


def temperature_loss(log_alpha: Tensor, log_probs: Tensor, target_entropy: float) -> Tensor:
    """Return the loss that steers the policy's entropy towards a target, by tuning α.

        H = −(1/B) Σ_i log π(ã_i | s_i)        an estimate of the entropy
        L = log α · (H − H_target)

    The factor is log α, not α. H is a constant: no gradient reaches the policy.

    Args:
        log_alpha: log α, a scalar tensor. The gradient flows into it.
        log_probs: log π(ã_i | s_i) of fresh actions, shape (B,). They are NOT yet detached.
        target_entropy: H_target. With continuous actions it is often negative.

    Returns:
        L, a scalar tensor to be minimised.
    """
    entropy = -log_probs.detach().mean()
    return log_alpha * (entropy - target_entropy)
