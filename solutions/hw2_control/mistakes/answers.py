"""Wrong answers to the pencil-and-paper questions."""

from autograder.authoring import Mistake

WITHOUT_A_MODEL = [
    Mistake(
        "improvement-needs-exploration",
        "Exploration matters for learning, but here V is already known. "
        "Try writing down the greedy action in terms of V.",
        statement="think that acting greedily on V fails for want of exploration, and not for "
        "want of a model",
        body='return "b"',
    )
]
LUCKY_SAMPLE = [
    Mistake(
        "explores-only-other-actions",
        "That has exploration always pick the other arm. Which arms can it pick?",
        statement="think that ε-greedy exploration never picks the greedy action",
        body="return 0.06",
    )
]
BY_HAND = [
    Mistake(
        "averages-actions-equally",
        "For Expected SARSA, the next actions are not equally likely.",
        statement="think that Expected SARSA weights all next actions equally",
        edits={"0.8 * 8 + 0.2 * 3": "3"},
    )
]
NO_EXPLORATION = [
    Mistake(
        "same-targets-so-same-algorithm",
        "Their targets do agree. Now follow both line by line through a bump into a wall.",
        statement="think that SARSA and Q-learning always take the same actions when ε = 0",
        body='return "a"',
    )
]
STEP_SIZES = [
    Mistake(
        "sum-of-squares-not-checked",
        "For one of these, α² is the harmonic series.",
        statement="think that the step size α = 1 / √n satisfies Σ α² < ∞",
        body='return {"b", "c", "e"}',
    )
]
SCHEDULES = [
    Mistake(
        "any-decay-is-glie",
        "All of these fall to zero. For which does the expected number of explorations grow "
        "without bound?",
        statement="think that any ε that decays to zero still tries every action infinitely often",
        body='return {"a", "c", "d", "e"}',
    )
]
