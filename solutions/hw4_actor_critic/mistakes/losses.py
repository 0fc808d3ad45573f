"""Mistakes in log-probabilities and single losses. An agent's losses can make them too."""

from autograder.authoring import Mistake
from solutions.hw4_actor_critic.mistakes.symptoms import BROADCAST, is_square, sends_gradient

_LOG_SOFTMAX = "logits.log_softmax(dim=1)"
_NO_GRADIENT = (
    "No gradient comes back, so nothing would be learned. "
    "Does it pass through `.detach()`, `.item()`, NumPy or a new `torch.tensor`?"
)
_SUM = "It adds over the batch, so the step grows with B. Is a sum asked for, or a mean?"
_NOT_REDUCED = "It returns one number for each step. A loss is a single number."
ASCENT = (
    "The gradient has the wrong sign, so good actions would become rarer. "
    "An optimizer minimises: what should it be given?"
)
PROBABILITY = "It uses π where log π belongs. Which of them does the policy gradient differentiate?"
PAIRED = f"{BROADCAST} Multiplying two batch means has the same effect."
LEAK_TO_CRITIC = (
    "The actor's loss sends gradient into the critic, which would bend "
    "its estimates to shrink that loss. Which factor should be a constant?"
)
LEAK_AMONG_OTHERS = (
    "The actor's loss sends gradient into the critic. Its weight should be a constant."
)

AS_LOG_PROBS = Mistake(
    "logits-as-log-probabilities",
    "Logits are used as log-probabilities. Do their exponentials add up to 1?",
    edits={_LOG_SOFTMAX: "logits"},
)
SOFTMAX = [
    Mistake(
        "softmax-twice",
        "Softmax is applied twice. Does the function that you call expect logits or probabilities?",
        edits={_LOG_SOFTMAX: "logits.softmax(dim=1).log_softmax(dim=1)"},
    ),
    Mistake(
        "softmax-along-the-batch",
        "The softmax runs across the batch. Along which axis should probabilities add up to 1?",
        edits={_LOG_SOFTMAX: "logits.log_softmax(dim=0)"},
    ),
]
CHOSEN_TERM_ONLY = Mistake(
    "only-chosen-logit-gets-gradient",
    "The value is right, but the softmax's denominator gets no gradient. "
    "When one action becomes likelier, what must happen to the others?",
    edits={_LOG_SOFTMAX: "(logits - logits.logsumexp(dim=1, keepdim=True).detach())"},
)
_OVERFLOW = (
    "exp of a logit far from 0 overflows or underflows. A softmax is unchanged by subtracting each "
    "row's own maximum from it, and torch's own functions use that."
)
_OF_ANY_SOFTMAX = [
    AS_LOG_PROBS,
    *SOFTMAX,
    CHOSEN_TERM_ONLY,
    Mistake(
        "softmax-overflows",
        _OVERFLOW,
        edits={_LOG_SOFTMAX: "(logits.exp() / logits.exp().sum(dim=1, keepdim=True)).log()"},
    ),
    Mistake(
        "softmax-denominator-overflows",
        _OVERFLOW,
        edits={_LOG_SOFTMAX: "(logits - logits.exp().sum(dim=1, keepdim=True).log())"},
    ),
    Mistake(
        "changes-input-in-place",
        "It shifts the logits in place. `-=` changes the caller's tensor.",
        edits={_LOG_SOFTMAX: f"logits.sub_(logits.detach().amax(1, True)){_LOG_SOFTMAX[6:]}"},
    ),
]

_DETACHED = {_LOG_SOFTMAX: f"{_LOG_SOFTMAX}.detach()"}
_PICK = ".gather(1, actions[:, None]).squeeze(1)"
LOG_PROBS = [
    *_OF_ANY_SOFTMAX,
    Mistake("no-gradient", _NO_GRADIENT, edits=_DETACHED),
    Mistake(
        "probability-in-place-of-log",
        "It returns π, and not log π.",
        edits={"log_softmax": "softmax"},
    ),
    Mistake(
        "sign-reversed",
        "The sign is wrong: a log-probability is never positive. Cross-entropy is minus log π.",
        edits={"return ": "return -"},
    ),
    Mistake(
        "returns-a-column",
        "It returns a column of shape (B, 1). Against a row of shape (B,), that would broadcast "
        "into a (B, B) matrix, with no error to warn you.",
        edits={".squeeze(1)": ""},
    ),
    Mistake(
        "indexes-all-actions-in-each-row",
        "It returns a (B, B) matrix, which pairs every state with every step's action. "
        "Each row needs one entry of its own.",
        edits={_PICK: "[:, actions]"},
    ),
    Mistake(
        "normaliser-broadcast",
        BROADCAST,
        body="return logits.gather(1, actions[:, None]) - logits.logsumexp(dim=1)",
    ),
    Mistake(
        "column-broadcast-and-more", BROADCAST, body="return logits[:, actions]", symptom=is_square
    ),
]

_ENTROPY = "-(log_probs.exp() * log_probs).sum(dim=1).mean()"
_FLAT_ENTROPY = f"{_NO_GRADIENT} Both π and log π depend on the logits."
ENTROPY = [
    *_OF_ANY_SOFTMAX,
    Mistake("no-gradient", _FLAT_ENTROPY, edits=_DETACHED),
    Mistake(
        "entropy-sign-reversed",
        "The sign is wrong. Can an entropy be negative?",
        edits={"return -": "return "},
    ),
    Mistake(
        "averages-over-actions",
        "It averages over the actions too. The weights π already add up to 1.",
        edits={".sum(dim=1)": ""},
    ),
    Mistake("sums-over-the-batch", _SUM, edits={".mean()": ".sum()"}),
    Mistake(
        "returns-one-number-per-row",
        "It returns each state's entropy, not their mean.",
        edits={".mean()": ""},
    ),
    Mistake(
        "probabilities-detached",
        _FLAT_ENTROPY,
        edits={"log_probs.exp()": "log_probs.exp().detach()"},
    ),
    Mistake(
        "bits",
        "That is the entropy in bits. Use the natural logarithm.",
        edits={_ENTROPY: f"{_ENTROPY} / math.log(2)"},
        above="import math",
    ),
]

_WEIGHT = "(returns - baselines).detach()"
THROUGH_THE_WEIGHT = {_WEIGHT: "(returns - baselines)"}
_WEIGHTED = f"(log_probs * {_WEIGHT}).mean()"

# These edit `policy_gradient_loss`, and so apply to `actor_critic_losses` too.
WEIGHTING = [
    Mistake("sign-reversed", ASCENT, edits={"-(log_probs": "(log_probs"}),
    Mistake(
        "advantage-sign-reversed", ASCENT, edits={"(returns - baselines)": "(baselines - returns)"}
    ),
    Mistake(
        "probability-in-place-of-log", PROBABILITY, edits={"(log_probs *": "(log_probs.exp() *"}
    ),
    Mistake("advantage-carries-gradient", LEAK_TO_CRITIC, edits=THROUGH_THE_WEIGHT),
    Mistake("no-gradient", _NO_GRADIENT, edits={"(log_probs *": "(log_probs.detach() *"}),
    Mistake("column-broadcast", PAIRED, edits={"(log_probs *": "(log_probs[:, None] *"}),
    Mistake(
        "product-of-means", PAIRED, edits={_WEIGHTED: f"(log_probs.mean() * {_WEIGHT}.mean())"}
    ),
    Mistake(
        "no-baseline",
        "The baseline is left out of the weight. What should the outcome be compared with?",
        edits={"(returns - baselines)": "returns"},
    ),
    Mistake("sums-over-the-batch", _SUM, edits={".detach()).mean()": ".detach()).sum()"}),
    Mistake("returns-one-number-per-row", _NOT_REDUCED, edits={".detach()).mean()": ".detach())"}),
    Mistake(
        "normalises-the-advantages",
        "The weights are normalised. Here they should be used as they are.",
        edits={
            f"return -{_WEIGHTED}": f"A = {_WEIGHT}\n"
            "    return -(log_probs * (A - A.mean()) / (A.std() + 1e-8)).mean()"
        },
    ),
]


def leak_with_another_fault(part: str) -> Mistake:
    edits = THROUGH_THE_WEIGHT | {"-(log_probs": "(log_probs"}
    return Mistake(
        "advantage-carries-gradient-and-more",
        LEAK_AMONG_OTHERS,
        edits=edits,
        symptom=sends_gradient(part),
    )


POLICY_GRADIENT = [*WEIGHTING, leak_with_another_fault("loss.grad.baselines")]

ERRORS = "(values - targets.detach())"
SQUARES = f"({ERRORS} ** 2).mean() / 2"
NOT_HALVED = {"** 2).mean() / 2": "** 2).mean()"}

# These edit `value_loss`, and so apply to both agents too.
FITTING = [
    Mistake(
        "loss-not-halved",
        "The critic's gradient is twice what it should be. Is the squared error halved?",
        edits=NOT_HALVED,
    ),
    Mistake("critic-loss-summed", _SUM, edits={"** 2).mean()": "** 2).sum()"}),
    Mistake(
        "critic-error-broadcast", BROADCAST, edits={ERRORS: "(values[:, None] - targets.detach())"}
    ),
    Mistake(
        "squares-the-mean-error",
        "The errors are averaged before they are squared, so opposite errors cancel.",
        edits={SQUARES: f"{ERRORS}.mean() ** 2 / 2"},
    ),
    Mistake(
        "huber-loss",
        "Large errors count for too little, as in a Huber loss. This one is a plain square.",
        edits={SQUARES: "torch.nn.functional.huber_loss(values, targets.detach())"},
        above="import torch",
    ),
]
_PREDICTION_DETACHED = Mistake(
    "no-gradient-to-the-critic", _NO_GRADIENT, edits={ERRORS: "(values.detach() - targets)"}
)
CRITIC_LOSS = [
    *FITTING,
    _PREDICTION_DETACHED,
    Mistake("critic-loss-per-row", _NOT_REDUCED, edits={"** 2).mean()": "** 2)"}),
]
VALUE_LOSS = [
    *CRITIC_LOSS,
    Mistake(
        "critic-error-broadcast-unhalved",
        BROADCAST,
        edits={ERRORS: "(values[:, None] - targets)"} | NOT_HALVED,
    ),
]

BY_B_MINUS_ONE = Mistake(
    "sample-standard-deviation",
    "The spread divides by B − 1, which is the default of torch's `std` and `var`. Divide by B.",
    edits={"correction=0": ""},
)
_UNGUARDED = "Equal advantages give 0 / 0, and one NaN ruins a network. What guards against that?"
STANDARDISE = [
    BY_B_MINUS_ONE,
    Mistake(
        "no-guard-against-zero-spread",
        _UNGUARDED,
        edits={" + 1e-8": ""},
    ),
    Mistake(
        "guard-outside-the-division",
        _UNGUARDED,
        edits={"(advantages.std(correction=0) + 1e-8)": "advantages.std(correction=0) + 1e-8"},
    ),
    Mistake(
        "divides-by-the-variance",
        "It divides by the variance. Which has the same units as an advantage, σ or σ²?",
        edits={".std(": ".var("},
    ),
    Mistake("uncentred", "The mean is not subtracted.", edits={" - advantages.mean()": ""}),
    Mistake(
        "changes-input-in-place",
        "It works in place. The critic's targets still need the advantages as they were.",
        edits={"(advantages - advantages.mean())": "advantages.sub_(advantages.mean())"},
    ),
]
