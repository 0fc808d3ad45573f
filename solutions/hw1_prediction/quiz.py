"""Quiz problems on prediction."""

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Draft, Step, pick, problem, wholes
from bellmark import Model, Transition

STATES = "ABCDEF"


def _episode(states: list[int], rewards: list[int], terminated: bool = True) -> list[Transition]:
    """`states` includes the one in which it ends."""
    ends = [t == len(rewards) - 1 for t in range(len(rewards))]
    return [
        Transition(s, 0, r, s_next, end and terminated, end and not terminated)
        for s, r, s_next, end in zip(states[:-1], rewards, states[1:], ends, strict=True)
    ]


def _discounted(rewards: list[int], gamma: float) -> str:
    factors = ["", f"{gamma} * ", *(f"{gamma}**{k} * " for k in range(2, len(rewards)))]
    return " + ".join(f"{factor}{r}" for factor, r in zip(factors, rewards, strict=False))


@problem(
    "A discounted return",
    "discounted_returns",
    [
        "first-reward-discounted",
        "rewards-not-discounted",
        "sums-earlier-rewards",
        "whole-return-for-every-step",
    ],
)
def discounted_return(rng: RandomState) -> Draft:
    rewards, gamma = [2 * r for r in wholes(rng, 4)], pick(rng, 0.5, 0.5, 0.8)
    return Draft(
        given=f"An episode terminates after four steps. The discount is γ = {gamma}.",
        table=[["", "R₁", "R₂", "R₃", "R₄"], ["Reward", *rewards]],
        ask="What is the return G₁, which follows the state S₁? The episode starts in S₀.",
        solve=lambda returns: returns(np.array(rewards, float), gamma)[1],
        working=[Step("G₁ = R₂ + γ R₃ + γ² R₄", _discounted(rewards[1:], gamma))],
    )


@problem(
    "First-visit Monte Carlo",
    "mc_prediction",
    [
        "every-visit",
        "last-visit",
        "first-visit-ever",
        "keeps-only-the-latest-return",
        "rewards-not-discounted",
        "sample-is-one-reward",
    ],
)
def first_visit(rng: RandomState) -> Draft:
    first, second, gamma = wholes(rng, 3), wholes(rng, 2), 0.5
    returns = [
        Step("Return from the first A in episode 1", _discounted(first, gamma)),
        Step("Return from A in episode 2", _discounted(second[1:], gamma)),
    ]
    return Draft(
        given=f"Two episodes are shown, with the reward for leaving each state. γ = {gamma}.",
        table=[
            ["Episode", "Step 1", "Step 2", "Step 3"],
            [1, *(f"{s}, reward {r}" for s, r in zip("ABA", first, strict=True))],
            [2, *(f"{s}, reward {r}" for s, r in zip("BA", second, strict=True)), "–"],
        ],
        ask="Both then terminate. What is the first-visit Monte Carlo estimate of V(A)?",
        solve=lambda predict: predict(
            [_episode([0, 1, 0, 2], first), _episode([1, 0, 2], second)], 3, gamma
        )[0],
        working=[*returns, Step("V(A)", f"({returns[0]} + {returns[1]}) / 2")],
    )


def _td_backup(rng: RandomState, terminated: bool) -> Draft:
    (here, there, r), alpha = wholes(rng, 3), pick(rng, 0.1, 0.2, 0.25, 0.4)
    gamma = pick(rng, 0.5, 0.8, 0.9)
    target = (
        Step("Target: nothing follows a terminal state, so R", f"{r}")
        if terminated
        else Step("Target: R + γ V(B)", f"{r} + {gamma} * {there}")
    )
    return Draft(
        given=f"The agent moves from A to B, which is {'' if terminated else 'not '}terminal, and "
        f"receives R = {r}. The step size is α = {alpha} and the discount γ = {gamma}.",
        table=[["", "A", "B"], ["Stored V", here, there]],
        ask="What is V(A) after one TD(0) update?",
        solve=lambda update: update(
            np.array([here, there], float), 0, r, 1, terminated, alpha, gamma
        ),
        working=[
            target,
            Step("V(A) + α [target − V(A)]", f"{here} + {alpha} * ({target} - {here})"),
        ],
    )


@problem(
    "A TD(0) backup",
    "td0_update",
    [
        "target-as-error",
        "next-value-not-discounted",
        "reward-discounted-too",
        "error-sign-reversed",
        "step-size-is-one-minus-alpha",
        "old-estimate-subtracted-twice",
    ],
)
def td_backup(rng: RandomState) -> Draft:
    return _td_backup(rng, terminated=False)


@problem(
    "Another TD(0) backup",
    "td0_update",
    [
        "bootstraps-from-terminal",
        "drops-the-last-reward",
        "error-sign-reversed",
        "target-as-error",
        "step-size-is-one-minus-alpha",
    ],
)
def td_terminal_backup(rng: RandomState) -> Draft:
    return _td_backup(rng, terminated=True)


def _window(rng: RandomState, length: int, n: int, ending: str) -> Draft:
    V, rewards, gamma = [2 * v for v in wholes(rng, length + 1)], wholes(rng, length), 0.5
    m, states = min(n, length), STATES[: length + 1]
    episode = _episode(list(range(length + 1)), rewards, terminated=False)
    total = Step(f"The first {m} rewards, discounted", _discounted(rewards[:m], gamma))
    return Draft(
        given=f"The agent passes through {', '.join(states)}, {ending}. γ = {gamma}.",
        table=[["", *states], ["V", *V], ["Reward for leaving", *rewards, "–"]],
        ask=f"What is the {n}-step TD target for V(A)?",
        solve=lambda target: target(np.array(V, float), list(episode), 0, n, gamma),
        working=[
            total,
            Step(f"Add V({states[m]}), discounted {m} times", f"{total} + {gamma}**{m} * {V[m]}"),
        ],
    )


@problem(
    "An n-step target",
    "n_step_target",
    [
        "bootstrap-discounted-once",
        "window-too-long",
        "bootstraps-one-step-early",
        "bootstraps-one-step-late",
        "no-bootstrap",
        "rewards-not-discounted",
    ],
)
def n_step_target(rng: RandomState) -> Draft:
    return _window(rng, 4, pick(rng, 2, 3), "none of which is terminal")


@problem(
    "An n-step target at a time limit",
    "n_step_target",
    [
        "truncation-as-terminal",
        "short-window-discounted-by-n",
        "bootstrap-discounted-once",
        "bootstraps-one-step-early",
        "rewards-not-discounted",
    ],
)
def n_step_truncated(rng: RandomState) -> Draft:
    return _window(rng, 2, 3, "none of which is terminal, and a time limit then stops it")


@problem(
    "Q from V and a model",
    "q_from_v",
    [
        "uses-the-likeliest-state",
        "backs-up-own-value",
        "next-value-not-discounted",
        "reward-discounted-too",
    ],
)
def lookahead(rng: RandomState) -> Draft:
    *V, r = wholes(rng, 4)
    p, gamma = pick(rng, 0.2, 0.25, 0.4, 0.6, 0.75, 0.8), pick(rng, 0.5, 0.8, 0.9)
    P = np.array([[[0, p, q := round(1 - p, 2)]], [[0, 1, 0]], [[0, 0, 1]]])
    mean = Step("Expected next value", f"{p} * {V[1]} + {q} * {V[2]}")
    return Draft(
        given=f"In state A, action a pays R = {r}, and leads to B with probability {p} and "
        f"otherwise to C. No state is terminal. γ = {gamma}.",
        table=[["", "A", "B", "C"], ["V", *V]],
        ask="Looking one step ahead to V, what is Q(A, a)?",
        solve=lambda q_from_v: q_from_v(
            Model(P.copy(), np.full((3, 1), float(r)), np.zeros(3, bool)), np.array(V, float), gamma
        )[0, 0],
        working=[mean, Step("R + γ × that", f"{r} + {gamma} * {mean}")],
    )


@problem(
    "An advantage from Q",
    "advantages",
    [
        "averages-actions-equally",
        "uses-the-best-action",
        "advantage-sign-reversed",
        "uses-the-likeliest-action",
    ],
)
def advantage(rng: RandomState) -> Draft:
    q, a = wholes(rng, 3), rng.randint(3)
    pi = rng.permutation(pick(rng, [0.5, 0.3, 0.2], [0.6, 0.3, 0.1], [0.7, 0.2, 0.1])).tolist()
    actions = ["a₁", "a₂", "a₃"]
    v = Step("V(s) = Σ π(a | s) Q(s, a)", " + ".join(f"{pi[i]} * {q[i]}" for i in range(3)))
    return Draft(
        given="The table shows a policy π and its action values in one state s.",
        table=[["", *actions], ["π(a | s)", *pi], ["Q(s, a)", *q]],
        ask=f"What is the advantage A(s, {actions[a]})?",
        solve=lambda advantages: advantages(np.array([q], float), np.array([pi]))[0, a],
        working=[v, Step(f"Q(s, {actions[a]}) − V(s)", f"{q[a]} - {v}")],
    )
