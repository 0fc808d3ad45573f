"""Wrong surrogate losses and KL penalties."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw5_off_policy.mistakes import hints

_RATIO = "torch.exp(log_probs - old_log_probs)"

BIASED_STANDARD = "(advantages - advantages.mean()) / (advantages.std(unbiased=False) + 1e-8)"

_RATIOS = [
    Mistake(
        "ratio-upside-down",
        "Your ratio is upside down. The weight should be large for an action that the current "
        "policy likes more than the old one did.",
        edits={_RATIO: "torch.exp(old_log_probs - log_probs)"},
        keeps=LITTLE,
    ),
    Mistake(
        "divides-log-probabilities",
        "You divide one log-probability by the other. The ratio is of the probabilities.",
        edits={_RATIO: "log_probs / old_log_probs"},
        keeps=LITTLE,
    ),
    Mistake(
        "also-multiplies-by-log-probability",
        "You multiply by log π as well as by the ratio. Since ∇ρ = ρ ∇log π, the ratio already "
        "brings the score with it.",
        edits={"ratios = ": "advantages = advantages * log_probs\n    ratios = "},
        keeps=HALF,
    ),
    Mistake("sign-reversed", hints.SIGN, edits={"return -": "return "}),
    Mistake("no-gradient", hints.NO_GRADIENT, edits={_RATIO: f"{_RATIO}.detach()"}),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}, keeps=SLIP),
    Mistake(
        "normalised",
        hints.NORMALISED,
        edits={
            "ratios = ": "advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)"
            "\n    ratios = "
        },
        keeps=SLIP,
    ),
    Mistake(
        "normalised-by-biased-std",
        hints.NORMALISED,
        edits={"ratios = ": f"advantages = {BIASED_STANDARD}\n    ratios = "},
        keeps=SLIP,
    ),
    Mistake(
        "subtracts-the-mean-advantage",
        "The mean of the advantages is taken off them. Here they are to be used as they are.",
        edits={"ratios = ": "advantages = advantages - advantages.mean()\n    ratios = "},
        keeps=SLIP,
    ),
    Mistake(
        "difference-of-probabilities",
        "Your ratio behaves as a difference of probabilities. It is the logarithms that are "
        "subtracted.",
        edits={_RATIO: "torch.exp(log_probs.exp() - old_log_probs.exp())"},
        keeps=LITTLE,
    ),
]

_UNWEIGHTED = (
    "Your gradient is the on-policy one, as if every ratio were 1. Either the log of the ratio is "
    "never exponentiated, or `old_log_probs` is not what you compare with."
)
_OWN_PAST = {"- old_log_probs": "- log_probs.detach()"}

IMPORTANCE = [
    *_RATIOS,
    Mistake(
        "ratio-not-exponentiated",
        _UNWEIGHTED,
        edits={_RATIO: "log_probs - old_log_probs"},
        keeps=LITTLE,
    ),
    Mistake("ratio-always-one", _UNWEIGHTED, edits=_OWN_PAST, keeps=LITTLE),
    Mistake(
        "column-broadcast", hints.UNPAIRED, edits={"(ratios *": "(ratios[:, None] *"}, keeps=HALF
    ),
    Mistake(
        "product-of-means",
        hints.UNPAIRED,
        edits={"(ratios * advantages)": "ratios.mean() * advantages"},
        keeps=HALF,
    ),
    Mistake(
        "probability-in-place-of-log",
        "You weight by the current probability alone. How often did the old policy try the action?",
        edits={" - old_log_probs": ""},
        keeps=LITTLE,
    ),
    *(
        Mistake(
            f"ratio-capped-at-{cap}",
            "Large ratios come out capped, and this loss clips nothing.",
            edits={"(ratios *": f"(ratios.clamp(max={cap}) *"},
        )
        for cap in (10, 100)
    ),
    *(
        Mistake(
            f"weight-capped-at-{cap}",
            "Large ratios come out capped, and this loss clips nothing.",
            edits={"(ratios *": f"(ratios.detach().clamp(max={cap}) * log_probs *"},
        )
        for cap in (10, 100)
    ),
    Mistake(
        "weights-sum-to-one",
        "Your weights are divided by their total. This loss divides by B.",
        edits={"(ratios *": "(ratios / ratios.mean().detach() *"},
        keeps=HALF,
    ),
    Mistake(
        "weights-and-total-carry-gradient",
        "Your weights are divided by their total. This loss divides by B.",
        edits={"(ratios *": "(ratios / ratios.mean() *"},
        keeps=HALF,
    ),
    Mistake(
        "product-of-ratios",
        "Each row's weight includes the ratios of the rows before it. Here a row has its own "
        "ratio alone.",
        edits={"(ratios *": "(ratios.cumprod(0) *"},
        keeps=HALF,
    ),
]

_MINIMUM = "torch.minimum(ratios * advantages, clipped * advantages)"
_BAND = "ratios.clamp(1 - clip, 1 + clip)"
_WRONG_BAND = "The band is not where it should be: it is for the ratio, from 1 − ε to 1 + ε."

CLIP = [
    *_RATIOS,
    Mistake(
        "ratio-not-exponentiated",
        "Your ratio behaves as a difference of logarithms. Is it ever exponentiated?",
        edits={_RATIO: "log_probs - old_log_probs"},
        keeps=LITTLE,
    ),
    Mistake(
        "ratio-always-one",
        "Every ratio of yours is 1, so nothing is weighted or clipped. Use `old_log_probs`.",
        edits=_OWN_PAST,
        keeps=LITTLE,
    ),
    Mistake(
        "clips-without-the-minimum",
        "A sample that has moved the wrong way beyond the band has no gradient to bring it back. "
        "Is the unclipped term ever the one that counts?",
        edits={_MINIMUM: "(clipped * advantages)"},
    ),
    Mistake(
        "minimum-before-multiplying",
        "You take the smaller ratio, and then multiply by the advantage. A negative advantage "
        "reverses which term is the smaller.",
        edits={_MINIMUM: "(torch.minimum(ratios, clipped) * advantages)"},
    ),
    Mistake(
        "keeps-the-larger-term",
        "You keep the more hopeful of the two terms. Mind that negating them turns a minimum into "
        "a maximum.",
        edits={"torch.minimum": "torch.maximum"},
        keeps=LITTLE,
    ),
    Mistake(
        "clips-the-product",
        "You clip the product of ratio and advantage. Only the ratio belongs near 1.",
        edits={"clipped * advantages": "(ratios * advantages).clamp(1 - clip, 1 + clip)"},
        keeps=HALF,
    ),
    Mistake(
        "clips-around-zero", _WRONG_BAND, edits={_BAND: "ratios.clamp(-clip, clip)"}, keeps=HALF
    ),
    Mistake(
        "log-band",
        _WRONG_BAND,
        edits={_BAND: "(log_probs - old_log_probs).clamp(-clip, clip).exp()"},
        keeps=SLIP,
    ),
    Mistake(
        "fixed-band",
        "You use ε = 0.2 whatever `clip` is.",
        edits={_BAND: "ratios.clamp(0.8, 1.2)"},
        keeps=SLIP,
    ),
    Mistake(
        "minimum-of-the-means",
        "You average each term and then take one minimum. Each sample needs a minimum of its own.",
        edits={
            _MINIMUM: "torch.minimum((ratios * advantages).mean(), (clipped * advantages).mean())"
        },
        keeps=HALF,
    ),
    Mistake(
        "unclipped",
        "Nothing is clipped: an action keeps its gradient however far it has been pushed.",
        edits={_BAND: "ratios"},
        keeps=LITTLE,
    ),
    Mistake("column-broadcast", hints.BROADCAST, edits={_RATIO: f"{_RATIO}[:, None]"}, keeps=HALF),
    Mistake(
        "clipped-term-lacks-advantage",
        "Your clipped term is the clipped ratio alone. Both terms are weighted by the advantage.",
        edits={"clipped * advantages": "clipped"},
        keeps=HALF,
    ),
    Mistake(
        "no-lower-edge",
        "A bad action keeps its gradient however far it has been pushed down. The band has two "
        "edges.",
        edits={"1 - clip,": "None,"},
    ),
    Mistake(
        "band-has-no-width",
        _WRONG_BAND,
        edits={"1 - clip, 1 + clip": "1 + clip, 1 - clip"},
        keeps=HALF,
    ),
]

_TERMS = "log_pi_old.exp() * (log_pi_old - log_pi)"
_LOG_PI = "torch.log_softmax(logits, dim=-1)"
_LOG_PI_OLD = "torch.log_softmax(old_logits, dim=-1)"

KL = [
    Mistake(
        "divergence-reversed",
        "You have KL(π ‖ π_old). The divergence is not symmetric: which policy gives the weights?",
        edits={_TERMS: "log_pi.exp() * (log_pi - log_pi_old)"},
        keeps=HALF,
    ),
    Mistake(
        "negated",
        "Your result has the wrong sign. A KL divergence is never negative.",
        edits={"(log_pi_old - log_pi)": "(log_pi - log_pi_old)"},
    ),
    Mistake(
        "cross-entropy",
        "You have the cross-entropy, which is not 0 when the two policies are the same.",
        edits={"(log_pi_old - log_pi)": "-log_pi"},
        keeps=HALF,
    ),
    Mistake(
        "unweighted",
        "Every action counts the same in your sum. Each is weighted by a probability.",
        edits={"log_pi_old.exp() * ": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "logits-as-log-probabilities",
        "You take logits for log-probabilities. They have yet to be normalised.",
        edits={"(log_pi_old - log_pi)": "(old_logits - logits)"},
        keeps=LITTLE,
    ),
    Mistake(
        "softmax-along-the-batch",
        "Your softmax runs down the batch. It should run along each row, across the actions.",
        edits={_LOG_PI: "logits.log_softmax(0)", _LOG_PI_OLD: "old_logits.log_softmax(0)"},
        keeps=HALF,
    ),
    Mistake(
        "softmax-overflows",
        "Your result is not finite for large logits, whose exponential overflows. A softmax is "
        "unchanged when its row is shifted, and torch's own functions make use of that.",
        edits={_LOG_PI: "(logits.exp() / logits.exp().sum(-1, keepdim=True)).log()"},
    ),
    Mistake(
        "mean-over-actions",
        "You average over the actions as well as the states. Over the actions it is a sum; "
        "`kl_div` averages over both unless it is told otherwise.",
        edits={".sum(dim=-1)": ""},
        keeps=SLIP,
    ),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}, keeps=SLIP),
    Mistake("no-gradient", hints.NO_GRADIENT, edits={".mean()": ".mean().detach()"}),
    Mistake(
        "probability-in-place-of-log",
        "π stands where log π belongs. `kl_div`, for one, expects log-probabilities as its first "
        "argument.",
        edits={"- log_pi)": "- log_pi.exp())"},
        keeps=HALF,
    ),
    Mistake(
        "new-logits-not-normalised",
        "The current policy's logits stand where log π belongs. They have yet to be normalised.",
        edits={"- log_pi)": "- logits)"},
        keeps=HALF,
    ),
    Mistake(
        "weights-by-log-probability",
        "Each action is weighted by a log-probability. The weights are probabilities.",
        edits={"log_pi_old.exp() *": "log_pi_old *"},
        keeps=LITTLE,
    ),
    Mistake(
        "symmetric",
        "You have the mean of the two directions of the divergence. Only KL(π_old ‖ π) is asked "
        "for.",
        edits={"log_pi_old.exp() *": "(log_pi_old.exp() - log_pi.exp()) / 2 *"},
        keeps=HALF,
    ),
    Mistake(
        "squared-difference",
        "You have half the squared log-ratio, which only approximates the divergence. The exact "
        "one is asked for.",
        edits={"(log_pi_old - log_pi)": "(log_pi_old - log_pi).square() / 2"},
        keeps=HALF,
    ),
    Mistake(
        "in-bits",
        "Your result is in bits. The logarithms here are natural.",
        edits={".mean()": ".mean() / 0.693147"},
        keeps=SLIP,
    ),
]
