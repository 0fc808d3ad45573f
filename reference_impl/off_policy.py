"""Actor-critic from a replay buffer, repaired: both updates ask the current policy to act."""

import torch
from torch import Tensor, nn

from bellmark.deep import Batch


def q_target(actor: nn.Module, critic: nn.Module, batch: Batch, gamma: float) -> Tensor:
    """Return targets that teach the critic Q^π for the current policy π, from anyone's steps.

        y_i = r_i                          if step i terminated
        y_i = r_i + γ Q(s'_i, a'_i)        otherwise, with a fresh a'_i ~ π(· | s'_i)

    Draw each row's action independently, from any source of randomness. The exact expectation
    over a'_i is right too.

    Args:
        actor: Maps states (B, n_features) to the logits of π, shape (B, n_actions).
        critic: Maps states to Q(s, a) for every action, shape (B, n_actions).
        batch: B steps from a replay buffer: `states`, `actions`, `rewards`, `next_states`, and
            the bool flag `terminated`. B may be several thousand.
        gamma: Discount γ, in [0, 1].

    Returns:
        y, shape (B,). It is a constant: no gradient flows from it into either network.
    """
    with torch.no_grad():
        pi = torch.softmax(actor(batch.next_states), dim=-1)
        next_actions = torch.multinomial(pi, 1)
        q_next = critic(batch.next_states).gather(1, next_actions).squeeze(1)
        return batch.rewards + gamma * torch.where(batch.terminated, 0.0, q_next)


def off_policy_actor_loss(actor: nn.Module, critic: nn.Module, batch: Batch) -> Tensor:
    """Return a loss whose gradient improves the current policy π in a buffer's states.

        L = −(1/B) Σ_i log π(ã_i | s_i) Q(s_i, ã_i)        with a fresh ã_i ~ π(· | s_i)

    ã and Q are constants: the gradient reaches the actor through log π alone, and none reaches
    the critic. Q stands where the advantage stood. You may subtract V(s) = Σ_a π(a | s) Q(s, a)
    from it, but no other baseline, and nothing is normalised. There is no entropy bonus. Draw each
    row's action independently, from any source of randomness. Only the gradient is graded, and its
    exact expectation over ã_i is right too.

    Args:
        actor: Maps states (B, n_features) to the logits of π, shape (B, n_actions).
        critic: Maps states to Q(s, a) for every action, shape (B, n_actions).
        batch: B steps from a replay buffer, as for `q_target`. B may be several thousand.

    Returns:
        L, a scalar tensor to be minimised.
    """
    log_pi = torch.log_softmax(actor(batch.states), dim=-1)
    actions = torch.multinomial(log_pi.detach().exp(), 1)
    log_probs = log_pi.gather(1, actions).squeeze(1)
    q = critic(batch.states).gather(1, actions).squeeze(1).detach()
    return -(log_probs * q).mean()
