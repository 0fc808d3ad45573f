"""Quiz problems on control."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Draft, Step, pick, problem, wholes
from bellmark.harnesses.recording import ScriptedEnv
from bellmark.judging.probe import Function

ACTIONS = ["a₁", "a₂", "a₃", "a₄", "a₅"]
SLIPS = ["next-value-not-discounted", "target-as-error", "step-size-is-one-minus-alpha"]


def _chance(rng: RandomState, n_best: int) -> Draft:
    n, epsilon = pick(rng, 3, 4, 5), rng.randint(1, 19) / 20
    values = sorted(wholes(rng, n - n_best + 1))
    q = rng.permutation(values + values[-1:] * (n_best - 1)).tolist()
    a = pick(rng, *(a for a in range(n) if q[a] == max(q)))
    exploring = Step("By exploring: ε / number of actions", f"{epsilon} / {n}")
    greedy = Step(
        "By being greedy: (1 − ε) / number of best actions", f"(1 - {epsilon}) / {n_best}"
    )
    return Draft(
        given=f"An agent in state S is ε-greedy, with ε = {epsilon}."
        + " It breaks ties uniformly at random." * (n_best > 1),
        table=[["", *ACTIONS[:n]], ["Q(S, ·)", *q]],
        ask=f"What is the probability that it takes {ACTIONS[a]}?",
        solve=lambda probabilities: probabilities(np.array(q, float), epsilon)[a],
        working=[exploring, greedy, Step("In all", f"{exploring} + {greedy}")],
    )


@problem(
    "An ε-greedy probability",
    "epsilon_greedy_probs",
    [
        "greedy-lacks-exploration-share",
        "epsilon-is-the-greedy-chance",
        "never-explores-the-last-action",
    ],
)
def epsilon_greedy(rng: RandomState) -> Draft:
    return _chance(rng, 1)


@problem(
    "ε-greedy with a tie",
    "epsilon_greedy_probs",
    [
        "ties-go-to-the-first-action",
        "ties-go-to-the-last-action",
        "greedy-lacks-exploration-share",
        "epsilon-is-the-greedy-chance",
    ],
)
def epsilon_greedy_tie(rng: RandomState) -> Draft:
    return _chance(rng, 2)


class _Backup:
    """A step from S, which is row 0, to S′, in which the agent then explores."""

    def __init__(self, rng: RandomState, n_actions: int = 3) -> None:
        self.actions = ACTIONS[:n_actions]
        self.Q = [wholes(rng, n_actions), wholes(rng, n_actions)]
        self.best = self.Q[1].index(max(self.Q[1]))
        self.a, (self.r,) = rng.randint(n_actions), wholes(rng, 1)
        self.a_next = pick(rng, *(a for a in range(n_actions) if a != self.best))
        self.alpha, self.gamma = pick(rng, 0.1, 0.2, 0.25, 0.4), pick(rng, 0.5, 0.8, 0.9)

    def draft(
        self,
        ask: str,
        solve: Callable[[Function], Any],
        future: list[Step],
        other: list[list[int]] | None = None,
    ) -> Draft:
        """The last step of `future` is the value of S′. `other` is Double Q's second table."""
        old, name = self.Q[0][self.a], "Q₁" if other else "Q"
        rows = [[f"{name}(S, ·)", *self.Q[0]], [f"{name}(S′, ·)", *self.Q[1]]]
        rows += [["Q₂(S, ·)", *other[0]], ["Q₂(S′, ·)", *other[1]]] if other else []
        entry = f"{name}(S, {self.actions[self.a]})"
        target = Step("Target: R + γ × next value", f"{self.r} + {self.gamma} * {future[-1]}")
        update = Step(
            f"{entry} + α [target − {entry}]", f"{old} + {self.alpha} * ({target} - {old})"
        )
        return Draft(
            given=f"In S the agent takes {self.actions[self.a]}, receives R = {self.r} and reaches "
            f"S′, which is not terminal. There it will take {self.actions[self.a_next]}. "
            f"α = {self.alpha} and γ = {self.gamma}.",
            table=[["", *self.actions], *rows],
            ask=ask.format(entry),
            solve=solve,
            working=[*future, target, update],
        )


@problem(
    "A SARSA backup",
    "sarsa_update",
    ["bootstraps-from-the-best-action", "bootstraps-from-the-same-action", *SLIPS],
)
def sarsa_backup(rng: RandomState) -> Draft:
    b = _Backup(rng)
    return b.draft(
        "What is {} after one SARSA update?",
        lambda f: f(np.array(b.Q, float), 0, b.a, b.r, 1, b.a_next, False, b.alpha, b.gamma),
        [Step(f"Next value: Q(S′, {b.actions[b.a_next]})", f"{b.Q[1][b.a_next]}")],
    )


@problem(
    "An Expected SARSA backup",
    "expected_sarsa_update",
    [
        "averages-actions-equally",
        "bootstraps-from-the-best-action",
        "next-action-from-current-state",
        *SLIPS,
    ],
)
def expected_sarsa_backup(rng: RandomState) -> Draft:
    b, epsilon = _Backup(rng, 4), pick(rng, 0.2, 0.4)
    mean = Step("Mean of Q(S′, ·)", f"({' + '.join(map(str, b.Q[1]))}) / 4")
    expected = f"(1 - {epsilon}) * {max(b.Q[1])} + {epsilon} * {mean}"
    return b.draft(
        f"The agent is ε-greedy, with ε = {epsilon}. What is {{}} after one Expected SARSA update?",
        lambda f: f(np.array(b.Q, float), 0, b.a, b.r, 1, False, b.alpha, b.gamma, epsilon),
        [mean, Step("Next value: (1 − ε) × best + ε × mean", expected)],
    )


class _Draws:
    """Stands in for `rng`, and draws the given actions."""

    def __init__(self, *actions: int) -> None:
        self.actions = list(actions)

    def choice(self, n: int, p: Any) -> int:
        return self.actions.pop(0)


# The loop, not the update, is asked: only a loop can make the mistake of learning from A′.
@problem(
    "A Q-learning backup",
    "q_learning",
    [
        "sarsa-target",
        "maximum-over-current-state",
        "best-action-from-current-state",
        "error-uses-the-best-value",
        *SLIPS,
    ],
)
def q_learning_backup(rng: RandomState) -> Draft:
    b = _Backup(rng)

    def solve(learn: Function) -> float:
        one_step = ScriptedEnv(2, 3, [(0, b.r, 1, False, True)])
        Q = learn(one_step, np.array(b.Q, float), 1, b.alpha, b.gamma, 0.5, _Draws(b.a, b.a_next))
        return Q[0, b.a]

    return b.draft(
        "What is {} after one Q-learning update?",
        solve,
        [Step("Next value: max Q(S′, ·)", f"max({', '.join(map(str, b.Q[1]))})")],
    )


@problem(
    "A Double Q-learning backup",
    "double_q_update",
    [
        "own-table-chooses-and-evaluates",
        "roles-swapped",
        "other-table-chooses-and-evaluates",
        "error-uses-the-other-table",
    ],
)
def double_q_backup(rng: RandomState) -> Draft:
    b, other = _Backup(rng), [wholes(rng, 3), wholes(rng, 3)]
    best = b.actions[b.best]
    return b.draft(
        "Double Q-learning's coin says to update Q₁. What is {} afterwards?",
        lambda f: f(*np.array([b.Q, other], float), 0, b.a, b.r, 1, False, b.alpha, b.gamma),
        [Step(f"Next value: Q₁ prefers {best} in S′, so Q₂(S′, {best})", f"{other[1][b.best]}")],
        other,
    )
