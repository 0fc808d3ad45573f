"""Mistakes in the linear updates and their loop."""

from autograder.authoring import Mistake
from solutions.hw3_approximation.mistakes.hints import (
    BINARY_FEATURES,
    BOTH_FLAGS,
    DISCOUNTED_REWARD,
    ERROR_SIGN,
    FULL_GRADIENT,
    IN_PLACE,
    INVERTED_MASK,
    MASKED_REWARD,
    NEXT_FEATURES,
    NO_DISCOUNT,
    NO_FEATURES,
    NO_OLD_ESTIMATE,
    TERMINAL_VALUE,
    TIME_LIMIT,
)

_TARGET = "r + gamma * future"
_SEMI_GRADIENT = [
    Mistake(
        "drops-the-last-reward",
        MASKED_REWARD,
        edits={_TARGET: f"(0.0 if terminated else {_TARGET})"},
    ),
    Mistake(
        "terminal-mask-inverted",
        INVERTED_MASK,
        edits={"0.0 if terminated": "0.0 if not terminated"},
    ),
    Mistake("next-value-not-discounted", NO_DISCOUNT, edits={_TARGET: "r + future"}),
    Mistake("reward-discounted-too", DISCOUNTED_REWARD, edits={_TARGET: "gamma * (r + future)"}),
    Mistake("error-sign-reversed", ERROR_SIGN, edits={"alpha * error": "-alpha * error"}),
    Mistake("bootstraps-from-terminal", TERMINAL_VALUE, edits={"0.0 if terminated else ": ""}),
    Mistake("steps-along-next-features", NEXT_FEATURES, edits={"error * x": "error * x_next"}),
    Mistake("leaves-out-the-features", NO_FEATURES, edits={"error * x": "error"}),
    Mistake("features-taken-as-binary", BINARY_FEATURES, edits={"error * x": "error * (x != 0)"}),
]
LINEAR_TD_UPDATE = [
    *_SEMI_GRADIENT,
    Mistake("target-as-error", NO_OLD_ESTIMATE, edits={" - w @ x\n": "\n"}),
    Mistake(
        "differentiates-the-target",
        FULL_GRADIENT,
        edits={"error * x": "error * (x - gamma * (not terminated) * x_next)"},
    ),
    Mistake(
        "elementwise-product-as-value",
        "Each weight gets an error of its own. A value is one number: `*` multiplies entry by "
        "entry, where a dot product is needed.",
        edits={"w @ x_next": "w * x_next", "w @ x": "w * x"},
    ),
    Mistake(
        "returns-the-change",
        "You return the change. The function should return the new weights.",
        edits={"w + ": ""},
    ),
    Mistake(
        "changes-weights-in-place",
        IN_PLACE,
        edits={"return w + alpha * error * x": "w += alpha * error * x\n    return w"},
    ),
]

_NEXT = "W[a_next] @ x_next"
_SARSA_STEP = [
    *_SEMI_GRADIENT,
    Mistake("target-as-error", NO_OLD_ESTIMATE, edits={" - W[a] @ x": ""}),
    Mistake(
        "bootstraps-from-the-best-action",
        "You bootstrap from the best next action, which is Q-learning. SARSA uses the one chosen.",
        edits={_NEXT: "(W @ x_next).max()"},
    ),
    Mistake(
        "bootstraps-from-the-same-action",
        "You bootstrap from the same action in the next state. Which action comes next?",
        edits={_NEXT: "W[a] @ x_next"},
    ),
    Mistake(
        "updates-every-action",
        "Every action's weights move. Which rows does q(S, A) depend on?",
        edits={"W_new[a] +=": "W_new +="},
    ),
    Mistake(
        "updates-the-next-action",
        "You update the next action's weights. The step is news about the action that was taken.",
        edits={"W_new[a] +=": "W_new[a_next] +="},
    ),
]
LINEAR_SARSA_UPDATE = [
    *_SARSA_STEP,
    Mistake(
        "differentiates-the-target",
        FULL_GRADIENT,
        edits={
            "return": "W_new[a_next] -= alpha * error * gamma * (not terminated) * x_next\n"
            "    return"
        },
    ),
    Mistake(
        "returns-only-one-row",
        "You return only the row that changed. The function should return all of the weights.",
        edits={"return W_new": "return W_new[a]"},
    ),
    Mistake("changes-weights-in-place", IN_PLACE, edits={"W.copy()": "W"}),
]

_ADVANCE = "x, a = x_next, a_next"
_FIRST = "a = policy(W @ x)"
_EACH_EPISODE = "for _episode in range(n_episodes):"
_FLAG = "terminated, alpha"
LINEAR_SARSA = [
    *_SARSA_STEP,
    Mistake(
        "next-action-drawn-again",
        "You bootstrap from one next action and then choose again. SARSA takes the very action "
        "that its target used.",
        edits={_ADVANCE: "x, a = x_next, policy(W @ x_next)"},
    ),
    Mistake(
        "next-action-from-current-state",
        "You choose the next action from the values of the state that was left.",
        edits={"policy(W @ x_next)": "policy(W @ x)"},
    ),
    Mistake(
        "action-never-advances",
        "Each episode repeats its first action. Is A' carried over to the next step?",
        edits={_ADVANCE: "x = x_next"},
    ),
    Mistake(
        "action-left-from-last-episode",
        "An episode starts with the action left over from the last one. Choose anew after a reset.",
        edits={_FIRST: "a = a if _episode else policy(W @ x)"},
    ),
    Mistake(
        "acts-on-starting-values",
        "You choose actions with the starting weights. The policy should see each update.",
        body="""
        old = W.copy()
        for _episode in range(n_episodes):
            s, _ = env.reset()
            x = features(s)
            a = policy(old @ x)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                x_next = features(s_next)
                a_next = policy(old @ x_next)
                W = linear_sarsa_update(W, x, a, float(r), x_next, a_next, terminated, alpha, gamma)
                x, a = x_next, a_next
        return W
        """,
    ),
    Mistake(
        "ignores-the-given-policy",
        "You take the greedy action. Every choice should come from `policy`.",
        edits={_FIRST: "a = (W @ x).argmax()", "policy(W @ x_next)": "(W @ x_next).argmax()"},
    ),
    Mistake(
        "update-not-stored",
        "W comes back as it went in. `linear_sarsa_update` only returns new weights.",
        edits={"W = linear_sarsa_update": "linear_sarsa_update"},
    ),
    Mistake(
        "skips-the-last-step",
        "The step into a terminal state makes no update. Its reward counts too.",
        edits={"x_next = ": "if terminated:\n                break\n            x_next = "},
    ),
    Mistake("truncation-as-terminal", TIME_LIMIT, edits={_FLAG: "terminated or truncated, alpha"}),
    Mistake(
        "bootstraps-when-both-flags-set",
        BOTH_FLAGS,
        edits={_FLAG: "terminated and not truncated, alpha"},
    ),
    Mistake(
        "state-never-advances",
        "Every update uses the features of the episode's first state. Do they ever move on?",
        edits={_ADVANCE: "a = a_next"},
    ),
    Mistake(
        "forgets-each-episode",
        "Each episode starts from the starting weights again, so only the last one counts.",
        edits={_EACH_EPISODE: f"old = W\n    {_EACH_EPISODE}\n        W = old"},
    ),
    Mistake(
        "ignores-truncation",
        "You keep stepping after a truncation. It ends the episode, though not the bootstrapping.",
        edits={"not (terminated or truncated)": "not terminated"},
    ),
]
