"""Several gradient steps on one batch: importance weights, a KL penalty and PPO."""

import torch
from torch import Tensor, nn

from bellmark.deep import Rollout


def importance_weighted_loss(
    log_probs: Tensor, old_log_probs: Tensor, advantages: Tensor
) -> Tensor:
    """Return the policy's loss on actions that an older policy chose.

        ρ_i = π(a_i | s_i) / π_old(a_i | s_i)
        L   = −(1/B) Σ_i ρ_i A_i

    Nothing is clipped or normalised. Only the gradient is graded.

    Args:
        log_probs: log π(a_i | s_i), shape (B,). The gradient flows through these.
        old_log_probs: log π_old(a_i | s_i), shape (B,), already detached.
        advantages: A_i, shape (B,), already detached.

    Returns:
        L, a scalar tensor to be minimised.
    """
    ratios = torch.exp(log_probs - old_log_probs)
    return -(ratios * advantages).mean()


def kl_penalty(logits: Tensor, old_logits: Tensor) -> Tensor:
    """Return how far the policy has moved: KL(π_old ‖ π), averaged over a batch of states.

        KL = (1/B) Σ_i Σ_a π_old(a | s_i) log( π_old(a | s_i) / π(a | s_i) )

    The inner sum runs over every action, so nothing is sampled. Logarithms are natural.

    Args:
        logits: Shape (B, n_actions); the softmax of row i is π(· | s_i). The gradient flows
            through these. A row may lie far from zero, near 1000 say.
        old_logits: The same for π_old, already detached.

    Returns:
        KL, a scalar tensor.
    """
    log_pi = torch.log_softmax(logits, dim=-1)
    log_pi_old = torch.log_softmax(old_logits, dim=-1)
    return (log_pi_old.exp() * (log_pi_old - log_pi)).sum(dim=-1).mean()


def ppo_clip_loss(
    log_probs: Tensor, old_log_probs: Tensor, advantages: Tensor, clip: float
) -> Tensor:
    """Return PPO's clipped loss (Schulman et al. 2017, equation 7, negated).

        ρ_i = π(a_i | s_i) / π_old(a_i | s_i)
        L   = −(1/B) Σ_i min( ρ_i A_i,  clip(ρ_i, 1 − ε, 1 + ε) A_i )

    The advantages are used as they are, not normalised. Exactly on an edge of the band, the
    gradient of either side will do.

    Args:
        log_probs: log π(a_i | s_i), shape (B,). The gradient flows through these.
        old_log_probs: log π_old(a_i | s_i), shape (B,), already detached.
        advantages: A_i, shape (B,), already detached.
        clip: The band's half-width ε, in (0, 1).

    Returns:
        L, a scalar tensor to be minimised.
    """
    ratios = torch.exp(log_probs - old_log_probs)
    clipped = ratios.clamp(1 - clip, 1 + clip)
    return -torch.minimum(ratios * advantages, clipped * advantages).mean()


def lambda_returns(
    rewards: Tensor,
    next_values: Tensor,
    terminated: Tensor,
    truncated: Tensor,
    gamma: float,
    lam: float,
) -> Tensor:
    """Return a rollout's λ-returns (Sutton & Barto, section 12.1). G_t − V(s_t) is GAE's A_t.

        G_t = r_t                                          if step t is terminated
        G_t = r_t + γ V(s'_t)                              if it is truncated, or is the last row
        G_t = r_t + γ ( (1 − λ) V(s'_t) + λ G_{t+1} )      otherwise

    When both flags are set, terminated wins.

    Args:
        rewards: Float, shape (B,), in the order of time. No argument may be changed.
        next_values: V(s'_t), the value of the state that step t led to, shape (B,). It arrives
            without gradient. Where s'_t is terminal it is an arbitrary finite number.
        terminated, truncated: Bool, shape (B,). True where the episode ended with step t.
        gamma, lam: Discount γ and decay λ, each in [0, 1].

    Returns:
        G_t for every step, a tensor of shape (B,). Not normalised.
    """
    # Plain numbers, because indexing a tensor costs a hundred times as much as the arithmetic.
    r, v_next = rewards.tolist(), next_values.tolist()
    is_terminal, is_cut = terminated.tolist(), truncated.tolist()
    G = [0.0] * len(r)
    for t in reversed(range(len(r))):
        if is_terminal[t]:
            G[t] = r[t]
        elif is_cut[t] or t == len(r) - 1:
            G[t] = r[t] + gamma * v_next[t]
        else:
            G[t] = r[t] + gamma * ((1 - lam) * v_next[t] + lam * G[t + 1])
    return torch.tensor(G, dtype=rewards.dtype)


def ppo_update(
    actor: nn.Module,
    critic: nn.Module,
    actor_optimizer: torch.optim.Optimizer,
    critic_optimizer: torch.optim.Optimizer,
    rollout: Rollout,
    gamma: float,
    lam: float,
    clip: float,
    n_epochs: int,
) -> None:
    """Improve the actor and the critic in place, by `n_epochs` gradient steps on one rollout.

    Three things come from the networks as they are on entry, and stay constant throughout:

        log π_old(a_t | s_t)
        G_t                       the λ-returns
        A_t = G_t − V(s_t)        the advantages, not normalised

    In an epoch each optimizer takes one step, on the whole rollout:

        the actor's       down the gradient of PPO's clipped loss
        the critic's      down the gradient of (1/2B) Σ_t ( V(s_t) − G_t )²

    There are no minibatches, no entropy bonus and no clipping of gradients or values.

    Args:
        actor: Maps states (B, n_features) to the logits of π, shape (B, n_actions).
        critic: Maps states to V(s), shape (B,). It shares no parameter with the actor.
        actor_optimizer, critic_optimizer: One for each network. Each step uses its own epoch's
            gradient alone, in this call and in the next.
        rollout: B steps in the order of time: `states`, `actions` (integers, shape (B,)),
            `rewards`, `next_states`, and the bool flags `terminated` and `truncated`.
        gamma, lam: The λ-returns' γ and λ.
        clip: PPO's ε.
        n_epochs: How many epochs to run, at least 1.
    """
    states, actions, rewards, next_states, terminated, truncated = rollout

    def log_probs() -> Tensor:
        return torch.log_softmax(actor(states), dim=-1).gather(1, actions[:, None]).squeeze(1)

    with torch.no_grad():
        old_log_probs = log_probs()
        returns = lambda_returns(rewards, critic(next_states), terminated, truncated, gamma, lam)
        advantages = returns - critic(states)
    for _epoch in range(n_epochs):
        actor_loss = ppo_clip_loss(log_probs(), old_log_probs, advantages, clip)
        critic_loss = (critic(states) - returns).square().mean() / 2
        actor_optimizer.zero_grad()
        critic_optimizer.zero_grad()
        (actor_loss + critic_loss).backward()
        actor_optimizer.step()
        critic_optimizer.step()
