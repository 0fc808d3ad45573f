"""Quiz problems on learning from an older policy's actions."""

import torch
from numpy.random import RandomState
from torch import Tensor

from autograder.authoring import Draft, Step, pick, problem, wholes


class _Samples:
    """Two sampled actions: one has become much likelier, and the other much rarer."""

    def __init__(self, rng: RandomState) -> None:
        risen = pick(rng, (0.2, 0.4), (0.1, 0.2), (0.3, 0.6), (0.2, 0.5), (0.4, 0.6), (0.5, 0.8))
        fallen = pick(rng, (0.4, 0.2), (0.6, 0.3), (0.5, 0.2), (0.8, 0.4), (0.4, 0.1), (0.5, 0.3))
        self.old, self.new = zip(*pick(rng, (risen, fallen), (fallen, risen)), strict=True)
        # With one sign, clipping binds for just one of them.
        self.advantages = wholes(rng, 2, *pick(rng, (1, 8), (-8, -1)))
        self.table = [
            ["Sample", 1, 2],
            ["Old π(a | s)", *self.old],
            ["New π(a | s)", *self.new],
            ["Advantage A", *self.advantages],
        ]
        self.ratios = [
            Step(f"ρ{index} = new / old", f"{new} / {old}")
            for index, new, old in zip("₁₂", self.new, self.old, strict=True)
        ]

    def tensors(self) -> tuple[Tensor, Tensor, Tensor]:
        new, old, A = torch.tensor([self.new, self.old, self.advantages], dtype=torch.float64)
        return new.log(), old.log(), A


@problem(
    "Importance weights",
    "importance_weighted_loss",
    ["ratio-upside-down", "probability-in-place-of-log", "ratio-always-one", "sum"],
)
def importance_weights(rng: RandomState) -> Draft:
    s = _Samples(rng)
    terms = " + ".join(f"{ratio} * {A}" for ratio, A in zip(s.ratios, s.advantages, strict=True))
    return Draft(
        given="The old policy chose two actions, and has since been updated.",
        table=s.table,
        ask="What is the importance-weighted objective, to be maximised, as a mean over the "
        "samples? Nothing is clipped.",
        solve=lambda loss: -loss(*s.tensors()),
        working=[*s.ratios, Step("(ρ₁ A₁ + ρ₂ A₂) / 2", f"({terms}) / 2")],
    )


@problem(
    "A clipped ratio",
    "ppo_clip_loss",
    [
        "clips-without-the-minimum",
        "unclipped",
        "minimum-before-multiplying",
        "ratio-upside-down",
        "clips-the-product",
    ],
)
def ppo_clip(rng: RandomState) -> Draft:
    s, clip = _Samples(rng), pick(rng, 0.1, 0.2, 0.3)
    terms = [
        Step(
            f"min(ρ{index} A{index}, clipped ρ{index} × A{index})",
            f"min({ratio} * {A}, {1 + clip if ratio.value > 1 else 1 - clip:g} * {A})",
        )
        for index, ratio, A in zip("₁₂", s.ratios, s.advantages, strict=True)
    ]
    return Draft(
        given=f"The old policy chose two actions. PPO's clipping parameter is ε = {clip}.",
        table=s.table,
        ask="What is PPO's clipped objective, to be maximised, as a mean over the samples?",
        solve=lambda loss: -loss(*s.tensors(), clip),
        working=[*s.ratios, *terms, Step("Their mean", f"({terms[0]} + {terms[1]}) / 2")],
    )
