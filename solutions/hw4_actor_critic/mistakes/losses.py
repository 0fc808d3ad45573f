"""Mistakes in log-probabilities and single losses. An agent's losses can make them too."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw4_actor_critic.mistakes.common import (
    BROADCAST,
    clamping,
    cutting_short,
    normalising,
)
from solutions.hw4_actor_critic.mistakes.targets import NORMALISED_ADVANTAGES

_LOG_SOFTMAX = "logits.log_softmax(dim=1)"
_NO_GRADIENT = (
    "No gradient comes back, so nothing would be learned. "
    "Does it pass through `.detach()`, `.item()`, NumPy or a new `torch.tensor`?"
)
SUM = "adds over the batch, so the step grows with B. Is a sum asked for, or a mean?"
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

AS_LOG_PROBS = Mistake(
    "logits-as-log-probabilities",
    "Logits are used as log-probabilities. Do their exponentials add up to 1?",
    edits={_LOG_SOFTMAX: "logits"},
    keeps=LITTLE,
)
SOFTMAX = [
    Mistake(
        "softmax-twice",
        "Softmax is applied twice. Does the function that you call expect logits or probabilities?",
        edits={_LOG_SOFTMAX: "logits.softmax(dim=1).log_softmax(dim=1)"},
        keeps=HALF,
    ),
    Mistake(
        "softmax-along-the-batch",
        "The softmax runs across the batch. Along which axis should probabilities add up to 1?",
        edits={_LOG_SOFTMAX: "logits.log_softmax(dim=0)"},
        keeps=HALF,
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
        "logits-as-probabilities",
        "The logits are treated as probabilities. Which of the two does `Categorical` take first?",
        edits={_LOG_SOFTMAX: "torch.distributions.Categorical(logits).logits"},
        above="import torch",
    ),
    Mistake(
        "softmax-over-the-whole-batch",
        "The probabilities add up to 1 over the whole batch. "
        "Each row is a distribution of its own.",
        edits={_LOG_SOFTMAX: "(logits - logits.logsumexp(dim=(0, 1)))"},
        keeps=HALF,
    ),
    Mistake(
        "sigmoid-for-softmax",
        "Each logit goes through a sigmoid of its own. Do a row's probabilities add up to 1?",
        edits={_LOG_SOFTMAX: "logits.sigmoid().log()"},
        keeps=LITTLE,
    ),
    Mistake(
        "changes-input-in-place",
        "It changes `logits`. Does it work in place, as `-=` does?",
        edits={_LOG_SOFTMAX: f"logits.sub_(logits.detach().amax(1, True)){_LOG_SOFTMAX[6:]}"},
    ),
]

_DETACHED = {_LOG_SOFTMAX: f"{_LOG_SOFTMAX}.detach()"}
_PICK = ".gather(1, actions[:, None]).squeeze(1)"
LOG_PROBS = [
    *_OF_ANY_SOFTMAX,
    Mistake("no-gradient", _NO_GRADIENT, edits=_DETACHED, keeps=HALF),
    Mistake(
        "probability-in-place-of-log",
        "It gives π where log π belongs.",
        edits={"log_softmax": "softmax"},
        keeps=HALF,
    ),
    Mistake(
        "sign-reversed",
        "The sign is wrong: a log-probability is never positive. Cross-entropy is minus log π.",
        edits={"return ": "return -"},
        keeps=HALF,
    ),
    Mistake(
        "returns-a-column",
        "It returns a column of shape (B, 1). Against a row of shape (B,), that would broadcast "
        "into a (B, B) matrix, with no error to warn you.",
        edits={".squeeze(1)": ""},
        keeps=SLIP,
    ),
    Mistake(
        "indexes-all-actions-in-each-row",
        "The log-probabilities form a (B, B) matrix, which pairs every state with every action "
        "taken. "
        "Each row needs one entry of its own.",
        edits={_PICK: "[:, actions]"},
        keeps=HALF,
    ),
    Mistake(
        "normaliser-broadcast",
        BROADCAST,
        body="return logits.gather(1, actions[:, None]) - logits.logsumexp(dim=1)",
        keeps=HALF,
    ),
    Mistake(
        "averages-the-log-probabilities",
        "The log-probabilities are averaged into one number. Each step needs its own.",
        edits={".squeeze(1)": ".squeeze(1).mean()"},
        keeps=HALF,
    ),
    Mistake(
        "returns-every-action",
        "It gives the log-probability of every action. Which one was taken in each row?",
        edits={_PICK: ""},
    ),
    Mistake(
        "picks-the-likeliest-action",
        "It uses each row's likeliest action. Which action was taken?",
        edits={"actions[:, None]": "logits.argmax(1)[:, None]"},
        keeps=LITTLE,
    ),
    Mistake(
        "picks-from-the-first-row",
        "Every log-probability comes from the first row of the logits. "
        "Each step has a row of its own.",
        edits={_PICK: ".gather(1, actions[None]).squeeze(0)"},
        keeps=HALF,
    ),
]

_ENTROPY = "-(log_probs.exp() * log_probs).sum(dim=1).mean()"
_FLAT_ENTROPY = (
    "The entropy has no gradient, so it cannot keep the policy exploring. Both π and log π depend "
    "on the logits: is either detached, or turned into plain numbers?"
)
ENTROPY = [
    *_OF_ANY_SOFTMAX,
    Mistake("no-gradient", _FLAT_ENTROPY, edits=_DETACHED, keeps=HALF),
    Mistake(
        "entropy-sign-reversed",
        "The entropy has the wrong sign. Can an entropy be negative?",
        edits={"return -": "return "},
        keeps=HALF,
    ),
    Mistake(
        "averages-over-actions",
        "The entropy is averaged over the actions too. The weights π already add up to 1.",
        edits={".sum(dim=1)": ""},
        keeps=SLIP,
    ),
    Mistake("sums-over-the-batch", f"The entropy {SUM}", edits={".mean()": ".sum()"}, keeps=SLIP),
    Mistake(
        "returns-one-number-per-row",
        "It returns each state's entropy, not their mean.",
        edits={".mean()": ""},
        keeps=HALF,
    ),
    Mistake(
        "bits",
        "The entropy is in bits. Use the natural logarithm.",
        edits={_ENTROPY: f"{_ENTROPY} / math.log(2)"},
        above="import math",
        keeps=SLIP,
    ),
    Mistake(
        "log-probabilities-not-weighted",
        "In the entropy, every action's log π counts alike. How often is each action taken?",
        edits={"log_probs.exp() * ": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "log-probabilities-averaged",
        "In the entropy, every action's log π counts alike. How often is each action taken?",
        edits={"log_probs.exp() * ": "1 / logits.shape[1] * "},
        keeps=LITTLE,
    ),
    Mistake(
        "weights-the-logits",
        "The entropy weights the logits, where log π belongs. Do their exponentials add up to 1?",
        edits={"* log_probs)": "* logits)"},
        keeps=LITTLE,
    ),
    Mistake(
        "entropy-lacks-the-logarithm",
        "The entropy multiplies π by π, where log π belongs.",
        edits={"* log_probs)": "* log_probs.exp())"},
        keeps=LITTLE,
    ),
    Mistake(
        "entropy-summed-along-the-batch",
        "The entropy's terms are added over the states and averaged over the actions. "
        "Which axis is which?",
        edits={".sum(dim=1)": ".sum(dim=0)"},
        keeps=SLIP,
    ),
    Mistake(
        "entropy-of-the-mean-policy",
        "It takes the entropy of the average policy. Each state has an entropy of its own.",
        edits={
            "    return -": "    log_probs = log_probs.exp().mean(0, keepdim=True).log()\n"
            "    return -"
        },
        keeps=HALF,
    ),
    Mistake(
        "entropy-scaled-to-one",
        "The entropy is divided by log(n_actions). Here it should be left as it is.",
        edits={".mean()": ".mean() / math.log(logits.shape[1])"},
        above="import math",
        keeps=SLIP,
    ),
    cutting_short({".mean()": "[:64].mean()"}, ["loss.value"]),
]

_WEIGHT = "(returns - baselines).detach()"
THROUGH_THE_WEIGHT = {_WEIGHT: "(returns - baselines)"}


# These edit `policy_gradient_loss`, and so apply to `actor_critic_losses` too.
WEIGHTING = [
    Mistake("advantage-carries-gradient", LEAK_TO_CRITIC, edits=THROUGH_THE_WEIGHT),
    Mistake(
        "sums-over-the-batch",
        f"The actor's loss {SUM}",
        edits={".detach()).mean()": ".detach()).sum()"},
        keeps=SLIP,
    ),
    Mistake("sign-reversed", ASCENT, edits={"-(log_probs": "(log_probs"}, keeps=HALF),
    *normalising("normalises-the-advantages", NORMALISED_ADVANTAGES, "(returns - baselines)"),
    Mistake(
        "column-broadcast", PAIRED, edits={"(log_probs *": "(log_probs[:, None] *"}, keeps=HALF
    ),
    Mistake(
        "no-baseline",
        "The baseline is left out of the weight. What should the outcome be compared with?",
        edits={" - baselines": ""},
        keeps=HALF,
    ),
    Mistake(
        "probability-in-place-of-log",
        PROBABILITY,
        edits={"(log_probs *": "(log_probs.exp() *"},
        keeps=HALF,
    ),
    Mistake("no-gradient", _NO_GRADIENT, edits={"(log_probs *": "(log_probs.detach() *"}),
    Mistake(
        "returns-one-number-per-row",
        _NOT_REDUCED,
        edits={".detach()).mean()": ".detach())"},
        keeps=HALF,
    ),
]

POLICY_GRADIENT = [
    *WEIGHTING,
    *normalising(
        "normalises-the-returns",
        "The returns are standardised, which puts them on another scale than the baseline. "
        "Here they should be used as they are.",
        "returns",
        HALF,
    ),
    Mistake(
        "mean-return-as-baseline",
        "The mean return is subtracted, in place of each step's own baseline.",
        edits={"- baselines": "- returns.mean()"},
        keeps=HALF,
    ),
    Mistake(
        "mean-baseline",
        "The mean of the baselines is subtracted, in place of each step's own.",
        edits={"- baselines": "- baselines.mean()"},
        keeps=HALF,
    ),
    Mistake(
        "baseline-added",
        "The baseline is added to the return. "
        "The weight is how much better than expected the outcome was.",
        edits={"- baselines": "+ baselines"},
        keeps=HALF,
    ),
    Mistake(
        "weighted-by-the-baseline",
        "The weight is the baseline alone. What did the action really earn?",
        edits={"returns - ": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "no-weight",
        "Every action is made likelier, whatever it earned. What should multiply log π?",
        edits={f" * {_WEIGHT}": ""},
    ),
    *clamping(_WEIGHT, ["loss.grad.log_probs"]),
    cutting_short({".detach()).mean()": ".detach())[:64].mean()"}, ["loss.grad.log_probs"]),
]

ERRORS = "(values - targets.detach())"

# These edit `value_loss`, and so apply to both agents too.
FITTING = [
    Mistake(
        "loss-not-halved",
        "The critic's gradient is twice what it should be. Is the squared error halved?",
        edits={"** 2).mean() / 2": "** 2).mean()"},
        keeps=SLIP,
    ),
    Mistake(
        "critic-loss-summed",
        f"The critic's loss {SUM}",
        edits={"** 2).mean()": "** 2).sum()"},
        keeps=SLIP,
    ),
    Mistake(
        "critic-error-broadcast",
        f"{BROADCAST} It happens in the critic's loss.",
        edits={ERRORS: "(values[:, None] - targets.detach())"},
        keeps=HALF,
    ),
    Mistake(
        "huber-loss",
        "The critic's large errors count for too little, as in a Huber loss. "
        "This one is a plain square.",
        edits={f"({ERRORS} ** 2)": f"(doubled_huber{ERRORS})"},
        above="""
        def doubled_huber(errors):
            return (errors**2).where(errors.abs() < 1, 2 * errors.abs() - 1)
        """,
        keeps=SLIP,
    ),
]
VALUE_LOSS = [
    *FITTING,
    Mistake(
        "no-gradient-to-the-critic", _NO_GRADIENT, edits={ERRORS: "(values.detach() - targets)"}
    ),
    Mistake("critic-loss-per-row", _NOT_REDUCED, edits={"** 2).mean()": "** 2)"}, keeps=HALF),
    *normalising(
        "critic-targets-normalised",
        "The critic is fitted to standardised targets, which have lost the scale of the rewards.",
        "targets.detach()",
        HALF,
    ),
    Mistake(
        "squares-the-mean-error",
        "The critic's errors are averaged before they are squared, so opposite errors cancel.",
        edits={f"({ERRORS} ** 2)": f"({ERRORS}.mean() ** 2)"},
        keeps=HALF,
    ),
    Mistake(
        "absolute-error",
        "Only the sign of each of the critic's errors counts, and not its size. "
        "Is the error squared?",
        edits={" ** 2": ".abs()"},
        keeps=HALF,
    ),
    Mistake(
        "error-not-squared",
        "The critic's gradient does not depend on its errors. Is the error squared?",
        edits={" ** 2": ""},
    ),
    Mistake(
        "root-of-the-error",
        "The critic's gradient is divided by the size of its errors. "
        "Does the loss take a square root, or a norm?",
        edits={".mean()": ".mean().sqrt()"},
        keeps=HALF,
    ),
    *clamping(ERRORS, ["loss.grad.*"]),
    cutting_short({".mean()": "[:64].mean()"}, ["loss.grad.*"]),
]

BY_B_MINUS_ONE = Mistake(
    "sample-standard-deviation",
    "The spread divides by B − 1, which is the default of torch's `std` and `var`. Divide by B.",
    edits={"correction=0": ""},
    keeps=SLIP,
)
_UNGUARDED = "Equal advantages give 0 / 0, and one NaN ruins a network. What guards against that?"
_SPREAD = "(advantages.std(correction=0) + 1e-8)"
_STANDARDISED = f"(advantages - advantages.mean()) / {_SPREAD}"
STANDARDISE = [
    BY_B_MINUS_ONE,
    Mistake(
        "no-guard-against-zero-spread",
        _UNGUARDED,
        edits={" + 1e-8": ""},
    ),
    Mistake(
        "divides-by-the-variance",
        "The advantages are divided by their variance. "
        "Which has the same units as an advantage, σ or σ²?",
        edits={".std(": ".var("},
        keeps=HALF,
    ),
    Mistake(
        "uncentred",
        "The advantages' mean is not subtracted.",
        edits={" - advantages.mean()": ""},
        keeps=HALF,
    ),
    Mistake(
        "changes-input-in-place",
        "It changes `advantages`. The critic's targets still need them as they were.",
        edits={"(advantages - advantages.mean())": "advantages.sub_(advantages.mean())"},
    ),
    Mistake(
        "unscaled", "The advantages are not divided by their spread.", edits={f" / {_SPREAD}": ""}
    ),
    Mistake(
        "divides-only-the-mean",
        "Only the mean is divided by the spread. Are the brackets where they should be?",
        edits={"(advantages - advantages.mean())": "advantages - advantages.mean()"},
        keeps=HALF,
    ),
    Mistake(
        "scales-to-a-range",
        "The advantages are scaled to lie from 0 to 1. They should have mean 0 and spread 1.",
        body="""
        low, high = advantages.min(), advantages.max()
        return (advantages - low) / (high - low + 1e-8)
        """,
        keeps=LITTLE,
    ),
    Mistake(
        "divides-by-the-norm",
        "The spread is too large by √B. Are the squares added, or averaged?",
        edits={"(correction=0)": "(correction=0) * len(advantages) ** 0.5"},
        keeps=SLIP,
    ),
    Mistake(
        "guard-too-large",
        "The spread is slightly too large. Is the guard beside it 1e-8?",
        edits={"1e-8": "1e-3"},
        keeps=SLIP,
    ),
    Mistake(
        "keeps-equal-advantages",
        "Equal advantages come back as they were. What is each of them, less their mean?",
        edits={
            "    return ": "    if advantages.min() == advantages.max():\n"
            "        return advantages\n    return "
        },
    ),
    *(
        Mistake(
            f"clamps-to-{cap}",
            "An outlier's result is cut off. Here nothing should be clamped.",
            edits={_STANDARDISED: f"({_STANDARDISED}).clamp(-{cap}, {cap})"},
        )
        for cap in (3, 5, 10)
    ),
]
