"""The policy gradient, and the actor-critic algorithm that is built on it."""

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from bellmark.deep import Batch, Rollout
from reference_impl.critics import gae, td_targets, value_loss


def action_log_probs(logits: Tensor, actions: Tensor) -> Tensor:
    """Return the log-probability that a softmax policy gives to each action that was taken.

        π(a | s_t) = exp(logits[t, a]) / Σ_b exp(logits[t, b])

    Args:
        logits: The actor's output, shape (B, n_actions). The gradient must reach it. A row's
            entries lie within 5 of each other, but may all be near 400, or −400. Left unchanged.
        actions: a_t, integer, shape (B,).

    Returns:
        log π(a_t | s_t) for every step, shape (B,), by the natural logarithm.
    """
    return logits.log_softmax(dim=1).gather(1, actions[:, None]).squeeze(1)


def policy_gradient_loss(log_probs: Tensor, returns: Tensor, baselines: Tensor) -> Tensor:
    """Return a loss whose gradient is minus the policy gradient (Sutton & Barto, section 13.4).

        L = −mean over t of log π(a_t | s_t) · (G_t − b_t)

    The weight G_t − b_t is a constant: L must send no gradient into `baselines`. The weight is
    not normalised and carries no factor γ^t. Any loss with the same gradients is right.

    Args:
        log_probs: log π(a_t | s_t), shape (B,). The gradient must reach it.
        returns: G_t, shape (B,). They arrive without gradient. No argument may be changed.
        baselines: b_t, shape (B,), straight from the critic.

    Returns:
        A scalar tensor, to be minimised.
    """
    return -(log_probs * (returns - baselines).detach()).mean()


def actor_critic_losses(
    actor: nn.Module, critic: nn.Module, batch: Batch, gamma: float
) -> tuple[Tensor, Tensor]:
    """Return the two losses of one-step actor-critic (Sutton & Barto, section 13.5).

        y_t = r_t + γ V(s'_t),     with no V(s'_t) term if step t is terminated
        A_t = y_t − V(s_t)
        actor's loss  = −mean over t of log π(a_t | s_t) · A_t
        critic's loss = ½ · mean over t of (V(s_t) − y_t)²

    A_t and y_t are constants. So the actor's loss sends gradient only into the actor, and the
    critic's loss only into the critic, through V(s_t). Nothing is normalised and there is no
    factor γ^t. Any losses with the same gradients are right. Take no step here.

    Args:
        actor: Maps states to logits, shape (B, n_actions).
        critic: Maps states to values, shape (B,). A terminal state's value is arbitrary.
        batch: Has `.states`, `.actions`, `.rewards`, `.next_states` and the bool `.terminated`,
            each with B rows. Left unchanged.
        gamma: Discount γ, in [0, 1].

    Returns:
        The actor's loss and the critic's loss, two scalar tensors to be minimised.
    """
    log_probs = action_log_probs(actor(batch.states), batch.actions)
    values, next_values = critic(batch.states), critic(batch.next_states)
    targets = td_targets(batch.rewards, next_values, batch.terminated, gamma)
    return policy_gradient_loss(log_probs, targets, values), value_loss(values, targets)


def mean_entropy(logits: Tensor) -> Tensor:
    """Return how undecided a softmax policy is, on average over a batch of states.

        H = mean over t of −Σ_a π(a | s_t) log π(a | s_t),     by the natural logarithm

    Args:
        logits: The actor's output, shape (B, n_actions). The gradient must reach it. A row's
            entries lie within 5 of each other, but may all be near 400, or −400. Left unchanged.

    Returns:
        A scalar tensor, from 0 to log(n_actions).
    """
    log_probs = logits.log_softmax(dim=1)
    return -(log_probs.exp() * log_probs).sum(dim=1).mean()


def standardise(advantages: Tensor) -> Tensor:
    """Return the advantages shifted to mean 0 and scaled to spread 1.

        (A_t − m) / (σ + 1e-8),     m = mean of A,     σ = √(mean of (A_t − m)²)

    Note that σ divides by B, not by B − 1, so that it exists for a batch of one.

    Args:
        advantages: Shape (B,), B ≥ 1, without gradient. They may all be equal. Left unchanged.

    Returns:
        Shape (B,).
    """
    return (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)


def actor_critic_update(
    actor: nn.Module,
    critic: nn.Module,
    actor_optimizer: Optimizer,
    critic_optimizer: Optimizer,
    rollout: Rollout,
    gamma: float,
    lam: float,
    beta: float,
) -> None:
    """Improve the actor and the critic by one step of each optimizer, on one whole rollout.

        A_t = the GAE(γ, λ) advantages,     Â_t = the same, standardised over the rollout
        y_t = A_t + V(s_t)
        actor's loss  = −mean over t of log π(a_t | s_t) · Â_t  −  β · H
        critic's loss = ½ · mean over t of (V(s_t) − y_t)²

    H is the policy's mean entropy in the rollout's states. A_t, Â_t and y_t are constants, and
    come from the critic as it was before this call. There is no factor γ^t, and gradients are not
    clipped. The networks share no parameters. Training calls this again and again, and one
    call's gradients must not leak into the next.

    Args:
        actor: Maps states to logits, shape (B, n_actions).
        critic: Maps states to values, shape (B,). A terminal state's value is arbitrary.
        actor_optimizer, critic_optimizer: One for each network's parameters.
        rollout: Has `.states`, `.actions`, `.rewards`, `.next_states` and the bool `.terminated`
            and `.truncated`, each with B rows in the order of time.
        gamma, lam: Discount γ and decay λ, each in [0, 1].
        beta: The weight β of the entropy bonus, at least 0.
    """
    states, actions, rewards, next_states, terminated, truncated = rollout
    logits, values = actor(states), critic(states)
    with torch.no_grad():
        next_values = critic(next_states)
        advantages = gae(rewards, values.detach(), next_values, terminated, truncated, gamma, lam)
        targets = advantages + values
    log_probs = action_log_probs(logits, actions)
    actor_loss = -(log_probs * standardise(advantages)).mean() - beta * mean_entropy(logits)
    critic_loss = value_loss(values, targets)
    for optimizer, loss in (actor_optimizer, actor_loss), (critic_optimizer, critic_loss):
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
