"""Other right ways to write a one-step update."""

from autograder.authoring import Variant

_UPDATE = "Q[s, a] + alpha * (target - Q[s, a])"

UPDATE = [
    Variant(
        "single-precision",
        edits={_UPDATE: "np.float32(Q[s, a]) + alpha * (np.float32(target) - np.float32(Q[s, a]))"},
    ),
    Variant("other-number-types", edits={_UPDATE: f"float({_UPDATE})"}),
    Variant("returns-an-array", edits={_UPDATE: f"np.array({_UPDATE})"}),
    Variant("weighted-average", edits={_UPDATE: "(1 - alpha) * Q[s, a] + alpha * target"}),
    Variant("multiplies-by-a-mask", edits={"0.0 if terminated else ": "(1 - terminated) * "}),
]

Q_LEARNING = [
    Variant("value-at-argmax", edits={"Q[s_next].max()": "Q[s_next][np.argmax(Q[s_next])]"})
]

EXPECTED_SARSA = [
    Variant(
        "closed-form",
        edits={
            "epsilon_greedy_probs(Q[s_next], epsilon) @ Q[s_next]": (
                "epsilon * Q[s_next].mean() + (1 - epsilon) * Q[s_next].max()"
            )
        },
    )
]

DOUBLE_Q = [
    Variant(
        "random-ties-in-argmax",
        edits={
            "Q[s_next].argmax()": "np.random.choice(np.flatnonzero(Q[s_next] == Q[s_next].max()))"
        },
    )
]
