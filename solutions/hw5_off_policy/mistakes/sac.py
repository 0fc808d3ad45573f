"""Wrong Gaussian samplers and SAC losses."""

from autograder.authoring import Mistake
from solutions.hw5_off_policy.mistakes import hints

_U = "mean + log_std.exp() * noise"
_NORMAL = "torch.distributions.Normal(mean, log_std.exp())"
_DENSITY = "-noise.square() / 2 - log_std - math.log(2 * math.pi) / 2"
_SPREAD = "σ, σ² and log σ are mixed up. You are given log σ, and the noise is scaled by σ."
_CONSTANT_SAMPLE = (
    "Your numbers are right, but the sample is a constant: no gradient reaches μ and σ through "
    "it. That path is the point of reparameterising."
)

_CLAMPED = Mistake(
    "clamped",
    "You clamp log σ. A policy network may do that, but this function takes it as it comes.",
    edits={f"u = {_U}": f"log_std = log_std.clamp(-20, 2)\n    u = {_U}"},
)

GAUSSIAN = [
    _CLAMPED,
    Mistake("scales-by-log-std", _SPREAD, edits={"log_std.exp()": "log_std"}),
    Mistake("scales-by-the-variance", _SPREAD, edits={"log_std.exp()": "(2 * log_std).exp()"}),
    Mistake("scales-by-root-of-std", _SPREAD, edits={"log_std.exp()": "(log_std / 2).exp()"}),
    Mistake(
        "normaliser-uses-the-variance",
        "Your density's normaliser has the wrong power of σ.",
        edits={"- log_std -": "- 2 * log_std -"},
    ),
    Mistake(
        "sample-detached",
        _CONSTANT_SAMPLE,
        edits={_U: f"({_U}).detach()", _DENSITY: f"{_NORMAL}.log_prob(u)"},
        above="import torch",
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
    ),
    Mistake(
        "unreduced",
        "You return a log-density for each dimension. One action has one, so the shape is (B,).",
        edits={".sum(dim=-1)": ""},
    ),
    Mistake(
        "column",
        "Your log-densities are a column (B, 1), which would broadcast against a vector (B,).",
        edits={"dim=-1": "dim=-1, keepdim=True"},
    ),
    Mistake(
        "density-of-noise",
        "You return the density of the noise. Stretching it by σ thins it by the same factor.",
        edits={" - log_std -": " -"},
    ),
    Mistake(
        "no-constant",
        "The density's constant is missing. It has no gradient, but it counts in the entropy.",
        edits={" - math.log(2 * math.pi) / 2": ""},
    ),
    Mistake(
        "one-constant",
        "You take off the density's constant once, but each of the D dimensions has its own.",
        edits={
            " - math.log(2 * math.pi) / 2": "",
            "sum(dim=-1)": "sum(dim=-1) - math.log(2 * math.pi) / 2",
        },
    ),
]

_SLOPE = "2 * (math.log(2) - u - nn.functional.softplus(-2 * u))"
_CORRECTION = "log_p - (math.log(max_action) + log_slope).sum(dim=-1)"

SQUASHED = [
    _CLAMPED,
    Mistake(
        "no-squashing-correction",
        "You return the density of u. Squashing packs samples closer, which raises it.",
        edits={_CORRECTION: "log_p"},
    ),
    Mistake(
        "correction-sign-reversed",
        "Your correction has the wrong sign. Where tanh is flat, is the density higher or lower?",
        edits={"log_p - (": "log_p + ("},
    ),
    Mistake(
        "tanh-twice",
        "Your correction takes tanh of an action that is squashed already. The slope is at u.",
        edits={_SLOPE: "torch.log(1 - u.tanh().tanh() ** 2 + 1e-6)"},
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
        "no-scale",
        "The density leaves out the stretch by c, which thins it in every dimension.",
        edits={"math.log(max_action) + ": ""},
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
    ),
    Mistake(
        "column-broadcast",
        hints.BROADCAST,
        edits={"log_slope).sum(dim=-1)": "log_slope).sum(dim=-1, keepdim=True)"},
    ),
    Mistake(
        "sample-detached",
        _CONSTANT_SAMPLE,
        edits={"torch.tanh(u)": "torch.tanh(u).detach()"},
    ),
    Mistake(
        "constant-correction",
        "Your numbers are right, but no gradient flows through the correction. It depends on u.",
        edits={"+ log_slope": "+ log_slope.detach()"},
    ),
    Mistake(
        "unguarded",
        "Where tanh(u) rounds to ±1 you take the logarithm of 0. The docstring gives two cures.",
        edits={_SLOPE: "torch.log(1 - u.tanh() ** 2)"},
    ),
]

_NEXT_Q = "torch.minimum(*target_critics(batch.next_states, next_actions))"
_FUTURE = "torch.where(batch.terminated, 0.0, soft_value)"
_ERRORS = "((q1 - y).square() + (q2 - y).square()).mean() / 2"
_HIGHER = "You use the higher of the two critics. The second is there to curb the first's optimism."
_MEAN = "You average the two critics. SAC trusts the lower one, for each row."
_FIRST = "You use only one of the two critics. SAC trusts the lower one, for each row."
_BATCH_MINIMUM = "You take one minimum over the whole batch. Each row has its own lower critic."

CRITIC = [
    Mistake(
        "next-action-from-the-buffer",
        "Your target uses the buffer's action at s'. Draw the next action from the current policy.",
        edits={"next_states, next_actions": "next_states, batch.actions"},
    ),
    Mistake(
        "next-action-from-current-state",
        "You draw the next action in the current state. It is taken in s'.",
        edits={"policy(batch.next_states)": "policy(batch.states)"},
    ),
    Mistake(
        "fresh-prediction",
        "You fit Q at a fresh action, but r and s' came from the action that is in the buffer.",
        edits={"batch.states, batch.actions": "batch.states, policy(batch.states)[0].detach()"},
    ),
    Mistake(
        "bootstraps-from-trained-critics",
        "You bootstrap from the critics that are being trained. The target uses their copies.",
        edits={"*target_critics": "*critics"},
    ),
    Mistake("takes-the-higher-critic", _HIGHER, edits={"torch.minimum": "torch.maximum"}),
    Mistake(
        "averages-the-critics",
        _MEAN,
        edits={_NEXT_Q: "sum(target_critics(batch.next_states, next_actions)) / 2"},
    ),
    Mistake(
        "uses-one-critic",
        _FIRST,
        edits={_NEXT_Q: "target_critics(batch.next_states, next_actions)[0]"},
    ),
    Mistake("minimum-over-whole-batch", _BATCH_MINIMUM, edits={_NEXT_Q: f"{_NEXT_Q}.min()"}),
    Mistake(
        "no-entropy-term",
        "Your target has no entropy term. These critics value future randomness as well as reward.",
        edits={" - alpha * next_log_probs": ""},
    ),
    Mistake(
        "entropy-sign-reversed",
        "Your entropy term has the wrong sign: it is −log π that measures entropy.",
        edits={"- alpha": "+ alpha"},
    ),
    Mistake(
        "entropy-term-not-discounted",
        "Your entropy term is outside the discount and the terminal mask. It is earned at s'.",
        edits={" - alpha * next_log_probs": "", _FUTURE: f"{_FUTURE} - alpha * next_log_probs"},
    ),
    Mistake(
        "entropy-term-survives-terminal",
        "Your entropy term survives a termination. No action is drawn in a terminal state.",
        edits={"0.0, soft_value": "-alpha * next_log_probs, soft_value"},
    ),
    Mistake("bootstraps-from-terminal", hints.PAST_THE_END, edits={_FUTURE: "soft_value"}),
    Mistake(
        "drops-the-last-reward",
        hints.REWARD_MASKED,
        edits={"batch.rewards +": "batch.rewards * ~batch.terminated +"},
    ),
    Mistake(
        "terminal-mask-inverted", hints.MASK_INVERTED, edits={"0.0, soft_value": "soft_value, 0.0"}
    ),
    Mistake("next-value-not-discounted", hints.NO_DISCOUNT, edits={"gamma * ": ""}),
    Mistake(
        "target-carries-gradient",
        hints.TARGET_NOT_CONSTANT,
        edits={"torch.no_grad()": "torch.enable_grad()"},
    ),
    Mistake(
        "entropy-term-carries-gradient",
        "The target's Q is a constant, but its log π still sends gradient into the policy.",
        edits={
            "torch.no_grad()": "torch.enable_grad()",
            "q_next - alpha": "q_next.detach() - alpha",
        },
    ),
    Mistake(
        "no-gradient",
        hints.NO_GRADIENT,
        edits={_ERRORS: f"{_ERRORS.removesuffix(' / 2')}.detach() / 2"},
    ),
    Mistake(
        "column-broadcast",
        hints.BROADCAST,
        edits={"    q1, q2 =": "    y = y[:, None]\n    q1, q2 ="},
    ),
    Mistake(
        "rewards-broadcast", hints.BROADCAST, edits={"batch.rewards": "batch.rewards[:, None]"}
    ),
    Mistake(
        "lower-only",
        "You train only the lower critic of each row. The minimum is for the target; both learn.",
        edits={_ERRORS: "(torch.minimum(q1, q2) - y).square().mean() / 2"},
    ),
    Mistake(
        "not-halved",
        "Your gradient is twice as large as it should be. Each squared error has a factor of ½.",
        edits={".mean() / 2": ".mean()"},
    ),
    Mistake(
        "halved-twice",
        "Your gradient is half as large as it should be. The two critics' losses are added.",
        edits={".mean() / 2": ".mean() / 4"},
    ),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}),
]

_Q = "torch.minimum(*critics(batch.states, actions))"
_NO_PATH = (
    "Q sends no gradient to the policy. Its action is detached, or is the buffer's, or Q itself "
    "is a constant. The slope of Q along a fresh action is what tells this actor where to go."
)

ACTOR = [
    Mistake(
        "sample-detached",
        _NO_PATH,
        edits={"batch.states, actions": "batch.states, actions.detach()"},
    ),
    Mistake(
        "action-from-the-buffer",
        _NO_PATH,
        edits={"batch.states, actions": "batch.states, batch.actions"},
    ),
    Mistake(
        "score-function-loss",
        "You multiply by log π, as the score-function loss does, but these actions carry their own "
        "gradient. A reparameterised loss needs no score.",
        edits={"- q)": "- log_probs * q.detach())"},
    ),
    Mistake(
        "weights-the-draw-by-probability",
        "You weight each drawn action's term by its density. Drawing has done that already.",
        edits={"(alpha * log_probs - q)": "(log_probs.exp() * (alpha * log_probs - q))"},
    ),
    Mistake("takes-the-higher-critic", _HIGHER, edits={"torch.minimum": "torch.maximum"}),
    Mistake("averages-the-critics", _MEAN, edits={_Q: "sum(critics(batch.states, actions)) / 2"}),
    Mistake("uses-one-critic", _FIRST, edits={_Q: "critics(batch.states, actions)[0]"}),
    Mistake("minimum-over-whole-batch", _BATCH_MINIMUM, edits={_Q: f"{_Q}.min()"}),
    Mistake("sign-reversed", hints.SIGN, edits={"return (": "return -("}),
    Mistake(
        "entropy-sign-reversed",
        "You penalise entropy. A loss that goes down should push log π down.",
        edits={"(alpha *": "(-alpha *"},
    ),
    Mistake(
        "no-entropy",
        "No gradient comes from the entropy term: it is missing, or log π is detached.",
        edits={"alpha * log_probs ": ""},
    ),
    Mistake("no-temperature", "The entropy term is not weighted by α.", edits={"alpha * ": ""}),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}),
]

TEMPERATURE = [
    Mistake(
        "temperature-sign-reversed",
        "Your α moves the wrong way. When the entropy is below its target, should α rise or fall?",
        edits={"return log_alpha": "return -log_alpha"},
    ),
    Mistake(
        "entropy-sign",
        "Your entropy has the wrong sign: it is the mean of −log π.",
        edits={"-log_probs": "log_probs"},
    ),
    Mistake(
        "target-sign",
        "You add the target, so the entropy would settle at its negative.",
        edits={"- target_entropy": "+ target_entropy"},
    ),
    Mistake(
        "alpha-in-place-of-log-alpha",
        "Your factor is α, which some authors use. This homework's is log α.",
        edits={"log_alpha *": "log_alpha.exp() *"},
    ),
    Mistake(
        "entropy-not-constant",
        "This loss sends gradient into the policy, through log π. It should only tune α.",
        edits={".detach()": ""},
    ),
    Mistake("no-gradient", hints.NO_GRADIENT, edits={"log_alpha *": "log_alpha.detach() *"}),
    Mistake(
        "sum",
        hints.SUM,
        edits={"return log_alpha": "return len(log_probs) * log_alpha"},
    ),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}),
]
