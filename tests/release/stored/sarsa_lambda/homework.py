"""SARSA(λ), as docs/authoring.md builds it."""

from pathlib import Path

import numpy as np

from autograder.authoring import (
    Criterion,
    Homework,
    Mistake,
    Question,
    Replay,
    Variant,
    between,
    chain,
    loop_case,
)


def choose_action(q, epsilon, rng):
    """Return an ε-greedy action for one state's values. Equal maxima are equally likely."""
    best = q == q.max()
    probs = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return rng.choice(len(q), p=probs)


def sarsa_lambda(env, Q, n_episodes, alpha, gamma, lam, epsilon, rng):
    """Learn action values by SARSA(λ) with accumulating traces, and return the table.

    The traces E have Q's shape, and are zero at the start of each episode. At each step, choose
    A' ε-greedily, update, and then take that same A':

        δ = R + γ Q(S', A') − Q(S, A);    E(S, A) += 1;    Q += α δ E;    E *= γ λ

    A terminal state's value is 0, whatever Q holds there. A step that is only truncated ends its
    episode, but still bootstraps. Q has shape (n_states, n_actions): change it or a copy.
    """
    for _episode in range(n_episodes):
        E = np.zeros(Q.shape)
        s, _ = env.reset()
        a = choose_action(Q[s], epsilon, rng)
        terminated = truncated = False
        while not (terminated or truncated):
            s_next, r, terminated, truncated, _ = env.step(a)
            a_next = choose_action(Q[s_next], epsilon, rng)
            future = 0.0 if terminated else Q[s_next, a_next]
            delta = r + gamma * future - Q[s, a]
            E[s, a] += 1
            Q += alpha * delta * E
            E *= gamma * lam
            s, a = s_next, a_next
    return Q


def case(rng, patterns, n_actions, epsilon=0.0, **options):
    return loop_case(rng, patterns, n_actions, epsilon, **options) | {"lam": between(rng, 0.4, 0.7)}


def steps(rng):
    yield case(rng, ["ab.", "abc."], 3)
    yield case(rng, ["ab."], 2, epsilon=0.7)


def exploration(rng, scale=1):
    yield case(rng, [chain(4)] * 75 * scale, 5, epsilon=between(rng, 0.66, 0.74))


def revisits(rng):
    yield case(rng, ["aaaaa."], 2)  # with two actions, some pair must come twice


def terminal_rows(rng):
    yield case(rng, ["ab.", "a!"], 2, terminal_row=5)


def truncations(rng):
    yield case(rng, ["abc|"], 2)
    yield case(rng, ["abc|"], 2, epsilon=0.9)


SARSA_LAMBDA = Question(
    sarsa_lambda,
    [
        Criterion("Every update is right", 5, [steps, exploration], parts=["value"], public=steps),
        Criterion("Actions are ε-greedy", 2, exploration, parts=["choices"], public=steps),
        Criterion("Traces accumulate on a revisit", 1, revisits, parts=["value"]),
        Criterion("A terminal state has no value", 1, terminal_rows, parts=["value"]),
        Criterion("A truncated step still bootstraps", 1, truncations, parts=["value"]),
    ],
    kind=Replay(traces=True),
    mistakes=[
        Mistake("no-discount", "Traces fade by λ alone. What else?", edits={"gamma * lam": "lam"}),
        Mistake(
            "one-step",
            "Only the latest pair learns. Which pairs have a trace?",
            edits={"Q += alpha * delta * E": "Q[s, a] += alpha * delta"},
        ),
        Mistake(
            "kept-traces",
            "One episode's rewards reach the steps of the one before. When are traces cleared?",
            edits={"E = np.zeros(Q.shape)": "E = E if _episode else np.zeros(Q.shape)"},
        ),
        Mistake("replacing", "A revisit sets the trace to 1. Should it?", edits={"+= 1": "= 1"}),
        Mistake(
            "off-policy",
            "The target uses the best next action. Which one does SARSA learn from?",
            edits={"Q[s_next, a_next]": "Q[s_next].max()"},
        ),
        Mistake(
            "past-the-end",
            "The target uses a terminal state's stored value. What can follow the end?",
            edits={"0.0 if terminated else ": ""},
        ),
        Mistake(
            "time-limit",
            "A truncated step is treated as terminal. Has the task ended, or only the clock?",
            edits={"0.0 if terminated": "0.0 if terminated or truncated"},
        ),
        Mistake(
            "greedy",
            "The updates are right, but the agent never explores. Where is ε used?",
            edits={"best = q == q.max()": "best = q == q.max(); epsilon = 0"},
        ),
    ],
    variants=[
        Variant(
            "fades-first",
            edits={"E *= gamma * lam": "", "E[s, a] += 1": "E *= gamma * lam; E[s, a] += 1"},
        ),
        Variant(
            "own-draws",
            above="import random",
            edits={
                "rng.choice(len(q), p=probs)": (
                    "random.choice(np.flatnonzero(best | (random.random() < epsilon)))"
                )
            },
        ),
    ],
)

HOMEWORK = Homework("SARSA(λ)", Path(__file__).parent, [SARSA_LAMBDA])
