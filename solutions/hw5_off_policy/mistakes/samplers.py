"""Wrong Gaussian samplers, plain and squashed."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw5_off_policy.mistakes import hints

_U = "mean + log_std.exp() * noise"
_NORMAL = "torch.distributions.Normal(mean, log_std.exp())"
_DENSITY = "-noise.square() / 2 - log_std - math.log(2 * math.pi) / 2"
_SPREAD = "σ, σ² and log σ are mixed up. You are given log σ, and the noise is scaled by σ."
_CONSTANT_SAMPLE = (
    "Your sample is a constant: no gradient reaches μ and σ through it. That path is the "
    "point of reparameterising."
)

_CLAMPED = Mistake(
    "clamped",
    "A large log σ comes out capped. A policy network may clamp it, but this function takes "
    "it as it comes.",
    edits={f"u = {_U}": f"log_std = log_std.clamp(-20, 2)\n    u = {_U}"},
)

GAUSSIAN = [
    _CLAMPED,
    Mistake("scales-by-log-std", _SPREAD, edits={"log_std.exp()": "log_std"}, keeps=HALF),
    Mistake(
        "scales-by-the-variance",
        _SPREAD,
        edits={"log_std.exp()": "(2 * log_std).exp()"},
        keeps=HALF,
    ),
    Mistake(
        "scales-by-root-of-std", _SPREAD, edits={"log_std.exp()": "(log_std / 2).exp()"}, keeps=HALF
    ),
    Mistake(
        "normaliser-uses-the-variance",
        "Your density's normaliser has the wrong power of σ.",
        edits={"- log_std -": "- 2 * log_std -"},
        keeps=SLIP,
    ),
    Mistake(
        "sample-detached",
        _CONSTANT_SAMPLE,
        edits={_U: f"({_U}).detach()", _DENSITY: f"{_NORMAL}.log_prob(u)"},
        above="import torch",
        keeps=HALF,
    ),
    Mistake(
        "constant-in-density",
        "Your log-density treats u as a constant. Here u moves with μ and σ, and that counts too.",
        edits={_DENSITY: f"{_NORMAL}.log_prob(u.detach())"},
        above="import torch",
    ),
    Mistake(
        "averages-over-dimensions",
        "You average the log-densities of an action's dimensions. Densities multiply, so logs add.",
        edits={".sum(dim=-1)": ".mean(dim=-1)"},
        keeps=SLIP,
    ),
    Mistake(
        "unreduced",
        "You return a log-density for each dimension. One action has one, so the shape is (B,).",
        edits={".sum(dim=-1)": ""},
        keeps=SLIP,
    ),
    Mistake(
        "column",
        "Your log-densities are a column (B, 1), which would broadcast against a vector (B,).",
        edits={"dim=-1": "dim=-1, keepdim=True"},
        keeps=SLIP,
    ),
    Mistake(
        "density-of-noise",
        "You return the density of the noise. Stretching it by σ thins it by the same factor.",
        edits={" - log_std -": " -"},
        keeps=HALF,
    ),
    Mistake(
        "no-constant",
        "The density's constant is missing. It has no gradient, but it counts in the entropy.",
        edits={" - math.log(2 * math.pi) / 2": ""},
        keeps=SLIP,
    ),
    Mistake(
        "one-constant",
        "You take off the density's constant once, but each of the D dimensions has its own.",
        edits={
            " - math.log(2 * math.pi) / 2": "",
            "sum(dim=-1)": "sum(dim=-1) - math.log(2 * math.pi) / 2",
        },
        keeps=SLIP,
    ),
    Mistake(
        "normaliser-uses-root-of-std",
        "Your density's normaliser has the wrong power of σ.",
        edits={"- log_std -": "- log_std / 2 -"},
        keeps=SLIP,
    ),
    Mistake(
        "square-not-halved",
        "The squared distance in your log-density is twice what it should be.",
        edits={"square() / 2": "square()"},
        keeps=SLIP,
    ),
    Mistake(
        "constant-not-halved",
        "The density's constant is twice what it should be: 2π stands under a square root.",
        edits={"math.pi) / 2": "math.pi)"},
        keeps=SLIP,
    ),
    Mistake(
        "divides-by-std",
        "Your log-density divides the squared distance by σ. It should be by the variance.",
        edits={"square() / 2": "square() * log_std.exp() / 2"},
        keeps=HALF,
    ),
    Mistake(
        "density-in-place-of-log",
        "You return the density, where its logarithm is asked for.",
        edits={"sum(dim=-1)": "sum(dim=-1).exp()"},
        keeps=HALF,
    ),
    Mistake(
        "sums-over-the-batch",
        "You return one log-density for the whole batch. Each row has its own.",
        edits={"sum(dim=-1)": "sum()"},
        keeps=HALF,
    ),
]

_SLOPE = "2 * (math.log(2) - u - nn.functional.softplus(-2 * u))"
_CORRECTION = "log_p - (math.log(max_action) + log_slope).sum(dim=-1)"

SQUASHED = [
    Mistake(
        "no-scale",
        "The density leaves out the stretch by c, which thins it in every dimension.",
        edits={"math.log(max_action) + ": ""},
    ),
    _CLAMPED,
    Mistake(
        "no-squashing-correction",
        "You return the density of u. Squashing packs samples closer, which raises it.",
        edits={_CORRECTION: "log_p"},
        keeps=LITTLE,
    ),
    Mistake(
        "correction-sign-reversed",
        "Your correction has the wrong sign. Where tanh is flat, is the density higher or lower?",
        edits={"log_p - (": "log_p + ("},
        keeps=HALF,
    ),
    Mistake(
        "tanh-twice",
        "Your correction is tanh's slope at the squashed action. It should be the slope at u.",
        edits={_SLOPE: "torch.log(1 - u.tanh().tanh() ** 2 + 1e-6)"},
        keeps=HALF,
    ),
    Mistake(
        "correction-uses-scaled-action",
        "Your correction uses the scaled action in place of tanh(u), which only works if c = 1.",
        edits={_SLOPE: "torch.log(1 - (max_action * u.tanh()) ** 2 + 1e-6)"},
    ),
    Mistake(
        "correction-uses-scaled-action-alone",
        "Your correction uses the scaled action in place of tanh(u), which only works if c = 1.",
        edits={
            _SLOPE: "torch.log(1 - (max_action * u.tanh()) ** 2 + 1e-6)",
            "math.log(max_action) + ": "",
        },
    ),
    Mistake(
        "one-scale",
        "You allow for the stretch by c once, but it happens in each of the D dimensions.",
        edits={_CORRECTION: "log_p - math.log(max_action) - log_slope.sum(dim=-1)"},
    ),
    Mistake(
        "unscaled-action",
        "Your action lies in [−1, 1], whatever the bound is.",
        edits={"max_action * torch.tanh(u)": "torch.tanh(u)"},
    ),
    Mistake(
        "averages-over-dimensions",
        "You average the correction over the dimensions. Each dimension's slope counts in full.",
        edits={"log_slope).sum": "log_slope).mean"},
        keeps=SLIP,
    ),
    Mistake(
        "column-broadcast",
        hints.BROADCAST,
        edits={"log_slope).sum(dim=-1)": "log_slope).sum(dim=-1, keepdim=True)"},
        keeps=HALF,
    ),
    Mistake(
        "sample-detached",
        _CONSTANT_SAMPLE,
        edits={"torch.tanh(u)": "torch.tanh(u).detach()"},
        keeps=HALF,
    ),
    Mistake(
        "constant-correction",
        "No gradient flows through your correction. It depends on u.",
        edits={"+ log_slope": "+ log_slope.detach()"},
    ),
    Mistake(
        "unguarded",
        "Where tanh(u) rounds to ±1, your result is not finite. The docstring gives two cures.",
        edits={_SLOPE: "torch.log(1 - u.tanh() ** 2)"},
    ),
    Mistake(
        "density-at-the-action",
        "You take the Gaussian's density at the squashed action. It is u that is Gaussian.",
        edits={
            "    log_slope =": (
                "    log_p = gaussian_sample(mean, log_std, (u.tanh() - mean) / "
                "log_std.exp())[1]\n    log_slope ="
            ),
        },
        keeps=HALF,
    ),
    Mistake(
        "tanh-not-squared",
        "Your correction has 1 − tanh(u) for the slope. What is the derivative of tanh?",
        edits={_SLOPE: "torch.log(1 - u.tanh() + 1e-6)"},
        keeps=HALF,
    ),
    Mistake(
        "slope-without-logarithm",
        "Your correction is the slope itself. A log-density needs its logarithm.",
        edits={_SLOPE: "1 - u.tanh() ** 2"},
        keeps=HALF,
    ),
    Mistake(
        "scale-sign-reversed",
        "Your density rises with c. Stretching the actions by c thins it.",
        edits={"math.log(max_action) +": "-math.log(max_action) +"},
    ),
    Mistake(
        "unreduced",
        "You return a log-density for each dimension. One action has one, so the shape is (B,).",
        edits={
            "log_slope).sum(dim=-1)": "log_slope)",
            "log_densities.sum(dim=-1)": "log_densities",
        },
        keeps=SLIP,
    ),
    Mistake(
        "averages-the-log-density",
        "You average the log-densities of an action's dimensions. Densities multiply, so logs add.",
        edits={"log_slope).sum": "log_slope).mean", "log_densities.sum": "log_densities.mean"},
        keeps=SLIP,
    ),
]
