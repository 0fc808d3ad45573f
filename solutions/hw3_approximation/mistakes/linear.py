"""Mistakes in the linear updates and their loop."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw3_approximation.mistakes import hints

_STEP = "alpha * error * x"


def _semi_gradient(estimate: str, weights: str) -> list[Mistake]:
    """Return the mistakes of both updates. The arguments are how each writes v(S) and w."""
    return [
        Mistake(
            "bootstraps-from-terminal", hints.TERMINAL_VALUE, edits={"0.0 if terminated else ": ""}
        ),
        Mistake(
            "leaves-out-the-features", hints.NO_FEATURES, edits={"error * x": "error"}, keeps=LITTLE
        ),
        Mistake(
            "error-sign-reversed",
            hints.ERROR_SIGN,
            edits={"alpha * error": "-alpha * error"},
            keeps=HALF,
        ),
        Mistake("next-value-not-discounted", hints.NO_DISCOUNT, edits={"gamma * ": ""}, keeps=HALF),
        Mistake(
            "terminal-mask-inverted",
            hints.INVERTED_MASK,
            edits={"0.0 if terminated": "0.0 if not terminated"},
            keeps=HALF,
        ),
        Mistake(
            "drops-the-last-reward",
            hints.MASKED_REWARD,
            edits={"= r + ": "= r * (not terminated) + "},
        ),
        Mistake(
            "no-update-at-terminal",
            "The step into a terminal state makes no update. Its reward counts too.",
            edits={"error * x": "error * (not terminated) * x"},
            keeps=HALF,
        ),
        Mistake(
            "steps-along-next-features",
            hints.NEXT_FEATURES,
            edits={"error * x": "error * x_next"},
            keeps=HALF,
        ),
        Mistake(
            "target-as-error", hints.NO_OLD_ESTIMATE, edits={f" - {estimate}\n": "\n"}, keeps=LITTLE
        ),
        Mistake(
            "estimate-discounted-too",
            "γ multiplies the current estimate too. Where does its bracket end?",
            edits={f"- {estimate}\n": f"- gamma * {estimate}\n"},
            keeps=HALF,
        ),
        Mistake(
            "reward-discounted-too",
            hints.DISCOUNTED_REWARD,
            edits={"= r + ": "= gamma * r + "},
            keeps=HALF,
        ),
        Mistake(
            "steps-along-the-weights",
            "You step along the weights themselves. What is the gradient of a linear value with "
            "respect to its weights?",
            edits={"error * x": f"error * {weights}"},
            keeps=LITTLE,
        ),
        Mistake(
            "no-step-size",
            "You take the whole step. Where does α come in?",
            edits={"alpha * ": ""},
            keeps=HALF,
        ),
        Mistake(
            "step-size-shared-among-features",
            "Your step is divided by the number of features. That is usual with tilings, but here "
            "α is the whole step size.",
            edits={"alpha * ": "alpha / len(x) * "},
            keeps=SLIP,
        ),
        Mistake(
            "features-taken-as-binary",
            hints.BINARY_FEATURES,
            edits={"error * x": "error * (x != 0)"},
            keeps=HALF,
        ),
        Mistake("leaves-out-the-reward", hints.NO_REWARD, edits={"= r + ": "= "}, keeps=LITTLE),
        Mistake(
            "error-clipped-to-one",
            "Your error is clipped to ±1. This update uses it as it is.",
            edits={"* error": "* np.clip(error, -1, 1)"},
            keeps=SLIP,
        ),
        Mistake(
            "large-errors-clipped",
            hints.CLIPPED_VALUES,
            edits={"* error": "* np.clip(error, -100, 100)"},
        ),
    ]


LINEAR_TD_UPDATE = [
    Mistake(
        "changes-weights-in-place",
        hints.IN_PLACE,
        edits={"return w + ": "w += ", " * x\n": " * x\n    return w\n"},
    ),
    *_semi_gradient("w @ x", "w"),
    Mistake(
        "differentiates-the-target",
        hints.FULL_GRADIENT,
        edits={"error * x": "error * (x - gamma * (not terminated) * x_next)"},
        keeps=HALF,
    ),
    Mistake(
        "elementwise-product-as-value",
        "Each weight gets an error of its own, but a value is one number. Is there a product "
        "entry by entry, where a dot product is needed?",
        edits={"w @ x_next": "w * x_next", "w @ x": "w * x"},
        keeps=LITTLE,
    ),
    Mistake(
        "returns-the-change",
        "You return the change. The function should return the new weights.",
        edits={"w + ": ""},
        keeps=HALF,
    ),
    Mistake(
        "old-weights-shrunk",
        "Your old weights shrink by 1 − α before the step is added. The error already holds the "
        "old estimate.",
        edits={"w + ": "(1 - alpha) * w + "},
        keeps=HALF,
    ),
    Mistake(
        "large-weights-clipped",
        hints.CLIPPED_VALUES,
        edits={f"w + {_STEP}": f"(w + {_STEP}).clip(-100, 100)"},
    ),
]

_EVERY_ROW = "Every action's weights move. Which rows does q(S, A) depend on?"
_NEXT = "W[a_next] @ x_next"
LINEAR_SARSA_UPDATE = [
    Mistake("changes-weights-in-place", hints.IN_PLACE, edits={"W.copy()": "W"}),
    Mistake(
        "bootstraps-from-the-best-action",
        "You bootstrap from the best next action, which is Q-learning. SARSA uses the one chosen.",
        edits={"[a_next]": "[(W @ x_next).argmax()]"},
        keeps=LITTLE,
    ),
    Mistake(
        "bootstraps-from-the-same-action",
        "You bootstrap from the same action in the next state. Which action comes next?",
        edits={"[a_next]": "[a]"},
        keeps=HALF,
    ),
    Mistake(
        "updates-every-action",
        _EVERY_ROW,
        edits={"W_new[a] +=": "W_new +="},
        keeps=LITTLE,
    ),
    *_semi_gradient("W[a] @ x", "W[a]"),
    Mistake(
        "each-action-has-its-own-error",
        _EVERY_ROW,
        body="""
        future = 0.0 if terminated else W[:, None] @ x_next
        error = r + gamma * future - W[:, None] @ x
        W_new = W.copy()
        W_new += alpha * error * x
        return W_new
        """,
        keeps=LITTLE,
    ),
    Mistake(
        "updates-the-next-action",
        "You update the next action's weights. The step is news about the action that was taken.",
        edits={"W_new[a] +=": "W_new[a_next] +="},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-the-same-state",
        "You value the next action in the state that was left. Where is it taken?",
        edits={"@ x_next": "@ x"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-the-mean",
        "You bootstrap from the mean of the next action values. SARSA uses the one chosen.",
        edits={"W[a_next]": "W.mean(axis=0)"},
        keeps=LITTLE,
    ),
    Mistake(
        "step-replaces-the-weights",
        "The action's weights are replaced by the step. It should be added to them.",
        edits={"+= ": "= "},
        keeps=HALF,
    ),
    Mistake(
        "differentiates-the-target",
        hints.FULL_GRADIENT,
        edits={
            "return": "W_new[a_next] -= alpha * error * gamma * (not terminated) * x_next\n"
            "    return"
        },
        keeps=HALF,
    ),
    Mistake(
        "returns-only-one-row",
        "You return only the row that changed. The function should return all of the weights.",
        edits={"return W_new": "return W_new[a]"},
        keeps=HALF,
    ),
    Mistake(
        "large-weights-clipped",
        hints.CLIPPED_VALUES,
        edits={"return W_new": "return W_new.clip(-100, 100)"},
    ),
]

_ADVANCE = "x, a = x_next, a_next"
_FIRST = "a = policy(W @ x)"
_EACH_EPISODE = "for _episode in range(n_episodes):"
_FLAG = "terminated, alpha"
_UPDATE = "W = linear_sarsa_update"
_GOING_ON = "not (terminated or truncated)"
LINEAR_SARSA = [
    Mistake(
        "truncation-as-terminal", hints.TIME_LIMIT, edits={_FLAG: "terminated or truncated, alpha"}
    ),
    Mistake(
        "next-action-drawn-again",
        "You bootstrap from one next action and then choose again. SARSA takes the very action "
        "that its target used.",
        edits={_ADVANCE: "x, a = x_next, policy(W @ x_next)"},
        keeps=HALF,
    ),
    Mistake(
        "ignores-truncation",
        "You keep stepping after a truncation. It ends the episode, though not the bootstrapping.",
        edits={_GOING_ON: "not (terminated)"},
    ),
    Mistake(
        "action-never-advances",
        "Each episode repeats its first action. Is A' carried over to the next step?",
        edits={_ADVANCE: "x, a = x_next, a"},
        keeps=HALF,
    ),
    Mistake(
        "state-never-advances",
        "Every update uses the features of the episode's first state. Do they ever move on?",
        edits={_ADVANCE: "x, a = x, a_next"},
        keeps=HALF,
    ),
    Mistake(
        "next-action-from-current-state",
        "You choose the next action from the values of the state that was left.",
        edits={"policy(W @ x_next)": "policy(W @ x)"},
        keeps=HALF,
    ),
    Mistake(
        "ignores-the-given-policy",
        "You take the greedy action. Every choice should come from `policy`.",
        edits={_FIRST: "a = np.argmax(W @ x)", "policy(W @ x_next)": "np.argmax(W @ x_next)"},
        keeps=HALF,
    ),
    Mistake(
        "update-not-stored",
        "W comes back as it went in. Is the result of each update kept?",
        edits={_UPDATE: "linear_sarsa_update"},
    ),
    Mistake(
        "skips-the-last-step",
        "An episode's last step makes no update. Its reward counts too.",
        edits={
            "x_next = ": "if terminated or truncated:\n                break\n            x_next = "
        },
        keeps=HALF,
    ),
    Mistake(
        "starts-from-zero-weights",
        "You start from weights of zero. Learning should start from the `W` that is given.",
        edits={_EACH_EPISODE: f"W = np.zeros_like(W)\n    {_EACH_EPISODE}"},
        keeps=SLIP,
    ),
    Mistake(
        "one-episode-too-few",
        "You play one episode fewer than `n_episodes`.",
        edits={"range(n_episodes)": "range(1, n_episodes)"},
        keeps=SLIP,
    ),
    Mistake(
        "plays-only-one-episode",
        "You return after the first episode, whatever `n_episodes` is.",
        edits={"range(n_episodes)": "range(1)"},
        keeps=HALF,
    ),
    Mistake(
        "caps-the-steps",
        "You leave a long episode before it has ended. Only the environment says when it is over.",
        edits={
            "= False": "= False\n        turns = iter(range(1, 1001))",
            _GOING_ON: f"{_GOING_ON} and next(turns, 0)",
        },
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        hints.BOTH_FLAGS,
        edits={_FLAG: "terminated and not truncated, alpha"},
    ),
    Mistake(
        "action-left-from-last-episode",
        "An episode starts with the action left over from the last one. Choose anew after a reset.",
        edits={_FIRST: "a = a if _episode else policy(W @ x)"},
        keeps=HALF,
    ),
    Mistake(
        "acts-on-starting-values",
        "You choose actions with the starting weights. The policy should see each update.",
        body="""
        start = W.copy()
        for _episode in range(n_episodes):
            s, _ = env.reset()
            x = features(s)
            a = policy(start @ x)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                x_next = features(s_next)
                a_next = policy(start @ x_next)
                W = linear_sarsa_update(W, x, a, float(r), x_next, a_next, terminated, alpha, gamma)
                x, a = x_next, a_next
        return W
        """,
        keeps=HALF,
    ),
    Mistake(
        "estimate-from-before-the-update",
        "Your q(S, A) is the value from before the last update. The weights have moved since.",
        edits={
            _FIRST: f"{_FIRST}\n        q = W[a] @ x",
            _UPDATE: f"r, q = r + W[a] @ x - q, W[a_next] @ x_next\n            {_UPDATE}",
        },
        keeps=SLIP,
    ),
    Mistake(
        "step-size-decays",
        "Your step size shrinks from one episode to the next. Here α is constant.",
        edits={"alpha, gamma": "alpha / (_episode + 1), gamma"},
        keeps=SLIP,
    ),
    Mistake(
        "updates-only-at-the-end",
        "Only an episode's last step makes an update. Is the update inside the loop over steps?",
        edits={_UPDATE: f"if terminated or truncated:\n                {_UPDATE}"},
        keeps=LITTLE,
    ),
    Mistake(
        "old-gym-api",
        "You take all that `reset` returns for the state. In Gymnasium it returns (state, info).",
        edits={"s, _ = env.reset()": "s = env.reset()"},
    ),
    Mistake(
        "forgets-each-episode",
        "Each episode starts from the starting weights again, so only the last one counts.",
        edits={_EACH_EPISODE: f"old = W\n    {_EACH_EPISODE}\n        W = old"},
        keeps=HALF,
    ),
]
