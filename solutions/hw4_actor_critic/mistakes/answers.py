"""Wrong answers to the pencil-and-paper questions."""

from autograder.authoring import Mistake

SOFTMAX_STEP = [
    Mistake(
        "only-chosen-logit-gets-gradient",
        "Only the chosen action's logit moves. The others are in the softmax's denominator too.",
        statement="think that a softmax policy gradient moves only the chosen action's logit",
        body="return [0, 1.4, 0]",
    ),
    Mistake(
        "sign-reversed",
        "That is the gradient of the loss, not of the ascent.",
        statement="give the policy gradient the sign of the loss, and not of the ascent",
        body="return [1, -1.4, 0.4]",
    ),
    Mistake(
        "no-baseline",
        "The baseline is left out of the weight.",
        statement="leave the baseline out of the policy gradient's weight",
        edits={"(5 - 3)": "5"},
    ),
    Mistake(
        "probability-in-place-of-log",
        "That is the gradient of π, not of log π.",
        statement="take the gradient of π in place of log π",
        edits={"(5 - 3)": "(5 - 3) * 0.3"},
    ),
]
BASELINES = [
    Mistake(
        "true-values-only",
        "A baseline does not have to be accurate. What is Σ_a ∇π(a | s) · b(s), for any b?",
        statement="think that an inaccurate baseline can bias the policy gradient",
        body='return {"b"}',
    ),
    Mistake(
        "accurate-or-constant",
        "A baseline does not have to be accurate. What is Σ_a ∇π(a | s) · b(s), for any b?",
        statement="think that an inaccurate baseline can bias the policy gradient",
        body='return {"a", "b"}',
    ),
    Mistake(
        "next-state",
        "A baseline must not depend on the action. Does the next state?",
        statement="think that the next state's value is an unbiased baseline",
        body='return {"a", "b", "c", "e"}',
    ),
]
TARGETS = [
    Mistake(
        "bootstraps-from-terminal",
        "The Monte Carlo target uses the critic's number for the end. Does it need a critic?",
        statement="add the critic's value of the terminal state to a Monte Carlo target",
        edits={"0.25 * 4": "0.25 * 4 + 0.125 * 8"},
    ),
    Mistake(
        "bootstrap-discounted-once",
        "The two-step bootstrap has the wrong power of γ. How many rewards come before it?",
        statement="discount a two-step bootstrap by γ, and not by γ²",
        edits={"0.25 * 2": "0.5 * 2"},
    ),
    Mistake(
        "bootstraps-one-step-early",
        "The two-step target bootstraps from the wrong state. Where do two steps lead?",
        statement="bootstrap a two-step target from the state after one step",
        edits={"0.25 * 2": "0.25 * 6"},
    ),
]
GAE = [
    Mistake(
        "runs-past-truncation",
        "The sum runs on past the truncated step. Which episode does the third step belong to?",
        statement="let the GAE sum run past a truncation, into the next episode",
        body="return [1.96, 2.4, 1, -10]",
    ),
    Mistake(
        "decays-by-lambda-alone",
        "The sum decays by λ alone. What else discounts it?",
        statement="decay the GAE sum by λ, and not by γλ",
        body="return [2, 2, 0, -10]",
    ),
]
DETACH = [
    Mistake(
        "gradient-reaches-the-actor",
        "The advantage does not depend on the actor's parameters. Whose does it depend on?",
        statement="think that an advantage that is not detached spoils the actor's gradient, and "
        "not the critic's",
        body='return "b"',
    ),
    Mistake(
        "overlooks-the-path-to-the-critic",
        "Autograd follows every path from the loss. Which network computed the advantage?",
        statement="think that an advantage need not be detached when the networks share no "
        "parameters",
        body='return "d"',
    ),
]
