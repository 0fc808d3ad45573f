"""Mistakes in relating V, Q and A, and in dynamic programming."""

from autograder.authoring import Mistake
from solutions.hw1_prediction.mistakes.hints import (
    BEST_ACTION,
    DISCOUNTED_REWARD,
    NO_DISCOUNT,
    TERMINAL_VALUE,
    UNIFORM,
    WRONG_AXIS,
)

_LOOKAHEAD = "model.R + gamma * (model.P @ future)"
_ENDLESS = "np.where(model.terminal[:, None], 0.0, Q)"
REWARDS = [
    Mistake(
        "reward-discounted-too",
        DISCOUNTED_REWARD,
        edits={_LOOKAHEAD: "gamma * (model.R + model.P @ future)"},
    ),
    Mistake(
        "reward-added-for-each-state",
        "The reward is added once for every next state. R(s, a) is already an expectation.",
        edits={"model.R + ": "len(V) * model.R + "},
    ),
]
Q_FROM_V = [
    Mistake(
        "uses-the-likeliest-state",
        "You look only at the likeliest next state. An expectation weighs them all.",
        edits={"(model.P @ future)": "future[model.P.argmax(axis=2)]"},
    ),
    Mistake(
        "backs-up-own-value",
        "You back up the value of the state that is left. Whose value comes after the reward?",
        edits={"(model.P @ future)": "future[:, None]"},
    ),
    Mistake(
        "transitions-transposed",
        "You read P with the two states swapped. The next state is its last axis.",
        edits={"model.P @ future": "model.P.T @ future"},
    ),
    Mistake("next-value-not-discounted", NO_DISCOUNT, edits={"gamma * ": ""}),
    *REWARDS,
    Mistake(
        "bootstraps-from-terminal", TERMINAL_VALUE, edits={"np.where(model.terminal, 0.0, V)": "V"}
    ),
    Mistake(
        "terminal-rows-not-zero",
        "Your terminal states have action values. No action is taken there.",
        edits={_ENDLESS: "Q"},
    ),
    Mistake(
        "ignores-terminal-states",
        "You never look at `model.terminal`. It matters twice: for the state that is entered, "
        "and for the state that is left.",
        edits={"np.where(model.terminal, 0.0, V)": "V", _ENDLESS: "Q"},
    ),
    Mistake(
        "changes-v-in-place",
        "You zero the terminal entries in the caller's V. Work on a copy.",
        edits={"future = np.where(model.terminal, 0.0, V)": "future = V; V[model.terminal] = 0"},
    ),
]

_AVERAGE = "(policy * Q).sum(axis=1)"
AVERAGE = [
    Mistake("uses-the-best-action", BEST_ACTION, edits={_AVERAGE: "Q.max(axis=1)"}),
    Mistake("averages-actions-equally", UNIFORM, edits={_AVERAGE: "Q.mean(axis=1)"}),
    Mistake(
        "averages-twice",
        "You weigh by π and then divide by the number of actions. The weights already sum to 1.",
        edits={_AVERAGE: "(policy * Q).mean(axis=1)"},
    ),
    Mistake(
        "uses-the-likeliest-action",
        "You use only the policy's likeliest action. It takes the others too.",
        edits={_AVERAGE: "Q[range(len(Q)), policy.argmax(axis=1)]"},
    ),
]
V_FROM_Q = [
    *AVERAGE,
    Mistake("wrong-axis", WRONG_AXIS, edits={"axis=1": "axis=0"}),
    Mistake(
        "changes-q-in-place",
        "You multiply into the caller's Q. `*=` changes an array in place.",
        body="Q *= policy\nreturn Q.sum(axis=1)",
    ),
]
ADVANTAGES = [
    *AVERAGE,
    Mistake(
        "advantage-sign-reversed",
        "Your signs are reversed. An action that beats the policy has a positive advantage.",
        body="return v_from_q(Q, policy)[:, None] - Q",
    ),
    Mistake("wrong-axis", WRONG_AXIS, edits={"[:, None]": ""}),
    Mistake(
        "changes-q-in-place",
        "You subtract from the caller's Q. `-=` changes an array in place.",
        body="Q -= v_from_q(Q, policy)[:, None]\nreturn Q",
    ),
]

_CHANGE = "np.abs(V_new - V).max()"
ONE_SWEEP = (
    "You stop after one sweep. If you meant to go on, check that the old and the new values are "
    "not one and the same array when you compare them."
)
POLICY_EVALUATION = [
    *AVERAGE,
    *REWARDS,
    Mistake(
        "ignores-terminal-states",
        "You never look at `model.terminal`. A terminal state is worth 0, whatever its rows say.",
        edits={"np.where(model.terminal, 0.0, V)": "V", _ENDLESS: "Q"},
    ),
    Mistake(
        "singular-linear-system",
        "At γ = 1 your linear system is singular. A terminal state's equation is just V(s) = 0.",
        body="""
            P = np.einsum("sa,sat->st", policy, model.P)
            return np.linalg.solve(np.eye(len(P)) - gamma * P, (policy * model.R).sum(axis=1))
        """,
    ),
    Mistake("only-one-sweep", ONE_SWEEP, edits={"change <= 1e-8": "True"}),
    Mistake(
        "stops-on-signed-change",
        "You stop early when the values are falling. Is the change that you measure ever negative?",
        edits={_CHANGE: "(V_new - V).max()"},
    ),
    Mistake(
        "stops-on-size-of-maximum",
        "You stop early when one value is still and the others fall. "
        "Which comes first: the absolute value, or the maximum?",
        edits={_CHANGE: "abs((V_new - V).max())"},
    ),
    Mistake(
        "stops-on-net-change",
        "You stop early when some values rise and others fall. Can the changes cancel in your sum?",
        edits={_CHANGE: "abs((V_new - V).sum())"},
    ),
    Mistake(
        "stops-on-last-states-change",
        "You stop as soon as the last state has settled. They all have to.",
        edits={_CHANGE: "abs(V_new[-1] - V[-1])"},
    ),
    Mistake(
        "fixed-number-of-sweeps",
        "You stop after a fixed number of sweeps. The nearer γ is to 1, the more it takes.",
        edits={"while True": "for sweep in range(100)", "change <= 1e-8": "sweep == 99"},
    ),
    Mistake(
        "terminal-rows-not-zero",
        "Your terminal states have values of their own. No action is taken there.",
        edits={_ENDLESS: "Q"},
    ),
]
