"""Quiz problems on critics and advantages."""

import torch
from numpy.random import RandomState
from torch import Tensor

from autograder.authoring import Draft, Step, pick, problem, wholes


def _floats(*numbers: float) -> Tensor:
    return torch.tensor(numbers, dtype=torch.float64)


@problem(
    "Reward-to-go",
    "reward_to_go",
    [
        "runs-into-next-episode",
        "rewards-not-discounted",
        "first-reward-discounted",
        "whole-return-for-every-step",
        "drops-the-last-reward",
    ],
)
def reward_to_go(rng: RandomState) -> Draft:
    rewards, gamma = wholes(rng, 5), pick(rng, 0.5, 0.8)
    ends = [False, False, True, False, True]
    return Draft(
        given=f"A batch holds two episodes, end to end. γ = {gamma}.",
        table=[
            ["Step t", *range(5)],
            ["Reward", *rewards],
            ["Terminated", *("yes" if end else "no" for end in ends)],
        ],
        ask="What is the discounted reward-to-go at step 1?",
        solve=lambda to_go: to_go(_floats(*rewards), torch.tensor(ends), gamma)[1],
        working=[
            Step(
                "Its episode ends with step 2, so r₁ + γ r₂",
                f"{rewards[1]} + {gamma} * {rewards[2]}",
            )
        ],
    )


@problem(
    "A critic's advantage",
    "td_advantages",
    [
        "target-lacks-the-reward",
        "no-baseline",
        "advantage-sign-reversed",
        "next-value-not-discounted",
    ],
)
def td_advantage(rng: RandomState) -> Draft:
    (r, v, v_next), gamma = wholes(rng, 3), pick(rng, 0.5, 0.8, 0.9)
    return Draft(
        given=f"An action in s earns r = {r} and leads to s′, which is not terminal. γ = {gamma}.",
        table=[["", "s", "s′"], ["The critic's V", v, v_next]],
        ask="What is the one-step estimate of the action's advantage?",
        solve=lambda advantages: advantages(
            _floats(r), _floats(v), _floats(v_next), torch.tensor([False]), gamma
        )[0],
        working=[Step("r + γ V(s′) − V(s)", f"{r} + {gamma} * {v_next} - {v}")],
    )


@problem(
    "Generalised advantage estimation",
    "gae",
    [
        "decays-by-lambda-alone",
        "decays-by-gamma-alone",
        "rollout-end-as-terminal",
        "no-baseline",
        "next-value-not-discounted",
    ],
)
def gae(rng: RandomState) -> Draft:
    r, v = wholes(rng, 2), wholes(rng, 3)
    gamma, lam = pick(rng, (0.5, 0.8), (0.8, 0.5), (0.5, 0.4), (0.9, 0.5))
    first = Step("δ₀ = r₀ + γ V(s₁) − V(s₀)", f"{r[0]} + {gamma} * {v[1]} - {v[0]}")
    second = Step("δ₁ = r₁ + γ V(s₂) − V(s₁)", f"{r[1]} + {gamma} * {v[2]} - {v[1]}")
    return Draft(
        given=f"A rollout stops after two steps, in the middle of an episode. γ = {gamma} and "
        f"λ = {lam}.",
        table=[["", "s₀", "s₁", "s₂"], ["The critic's V", *v], ["Reward for leaving", *r, "–"]],
        ask="What is GAE's advantage for the action in s₀?",
        solve=lambda estimate: estimate(
            _floats(*r), _floats(*v[:2]), _floats(*v[1:]), *torch.zeros(2, 2).bool(), gamma, lam
        )[0],
        working=[first, second, Step("δ₀ + γ λ δ₁", f"{first} + {gamma} * {lam} * {second}")],
    )
