"""Quiz problems on function approximation."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.random import RandomState
from torch import Tensor

from autograder.authoring import Draft, Step, pick, problem, wholes
from bellmark.deep import Batch


@problem(
    "A semi-gradient step",
    "linear_td_update",
    [
        "differentiates-the-target",
        "steps-along-next-features",
        "leaves-out-the-features",
        "next-value-not-discounted",
        "error-sign-reversed",
        "target-as-error",
    ],
)
def linear_td(rng: RandomState) -> Draft:
    w, x, x_next, (r,) = (
        wholes(rng, 2, -2, 4),
        wholes(rng, 2, 1, 3),
        wholes(rng, 2, 1, 3),
        wholes(rng, 1),
    )
    alpha, gamma = pick(rng, 0.1, 0.2), pick(rng, 0.5, 0.8)
    v = Step("v(S) = w · x(S)", f"{w[0]} * {x[0]} + {w[1]} * {x[1]}")
    v_next = Step("v(S′)", f"{w[0]} * {x_next[0]} + {w[1]} * {x_next[1]}")
    error = Step("δ = R + γ v(S′) − v(S)", f"{r} + {gamma} * {v_next} - {v}")
    return Draft(
        given=f"Values are linear: v(s) = w · x(s). The agent moves from S to S′, which is not "
        f"terminal, and receives R = {r}. α = {alpha} and γ = {gamma}.",
        table=[["Component", 1, 2], ["w", *w], ["x(S)", *x], ["x(S′)", *x_next]],
        ask="What is w₁ after one semi-gradient TD(0) update?",
        solve=lambda update: update(
            np.array(w, float), np.array(x, float), r, np.array(x_next, float), False, alpha, gamma
        )[0],
        working=[v, v_next, error, Step("w₁ + α δ x₁(S)", f"{w[0]} + {alpha} * {error} * {x[0]}")],
    )


def _network(q: list[int]) -> Callable[[Tensor], Tensor]:
    return lambda states: torch.tensor([q], dtype=torch.float64)


@problem(
    "A Double DQN target",
    "double_dqn_targets",
    [
        "target-network-chooses-and-evaluates",
        "trained-network-chooses-and-evaluates",
        "roles-swapped",
        "next-value-not-discounted",
        "reward-discounted-too",
    ],
)
def double_dqn(rng: RandomState) -> Draft:
    online, frozen, (r,) = wholes(rng, 3), wholes(rng, 3), wholes(rng, 1)
    gamma, best, actions = pick(rng, 0.5, 0.8, 0.9), online.index(max(online)), ["a₁", "a₂", "a₃"]

    def batch() -> Batch:
        states, rewards = torch.zeros(1, 1), torch.tensor([r], dtype=torch.float64)
        return Batch(states, torch.tensor([0]), rewards, states, torch.tensor([False]))

    future = Step(
        f"The online network prefers {actions[best]}, whose target value", f"{frozen[best]}"
    )
    return Draft(
        given=f"A stored transition has the reward r = {r}, and its next state s′ is not "
        f"terminal. γ = {gamma}.",
        table=[["Q(s′, ·)", *actions], ["Online network", *online], ["Target network", *frozen]],
        ask="What is Double DQN's target y?",
        solve=lambda targets: targets(_network(online), _network(frozen), batch(), gamma)[0],
        working=[future, Step("y = r + γ × that", f"{r} + {gamma} * {future}")],
    )
