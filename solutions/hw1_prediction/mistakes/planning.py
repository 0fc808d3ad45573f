"""Mistakes in relating V, Q and A, and in dynamic programming. The commonest come first."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw1_prediction.mistakes import hints
from solutions.hw1_prediction.mistakes.limits import clamps, fails_only

_LOOKAHEAD = "model.R + gamma * (model.P @ future)"
_EXPECTED = "(model.P @ future)"
_FUTURE = "np.where(model.terminal, 0.0, V)"
_ENDLESS = "np.where(model.terminal[:, None], 0.0, Q)"
NO_TERMINALS = Mistake(
    "ignores-terminal-states",
    "Terminal states are treated like any others. Such a state is worth 0, and no action is taken "
    "in it, whatever the arrays hold.",
    edits={_FUTURE: "V", _ENDLESS: "Q"},
)
# With any of these, sweeps still converge.
LOOKAHEAD = [
    Mistake(
        "terminal-rows-not-zero",
        "Your terminal states have values of their own. No action is taken there.",
        edits={_ENDLESS: "Q"},
    ),
    Mistake(
        "terminal-state-keeps-its-reward",
        "A terminal state still earns the reward in its row of R. No action is taken there.",
        edits={_ENDLESS: "np.where(model.terminal[:, None], model.R, Q)"},
    ),
    Mistake(
        "reward-discounted-too",
        hints.DISCOUNTED_REWARD,
        edits={_LOOKAHEAD: "gamma * (model.R + model.P @ future)"},
        keeps=SLIP,
    ),
    Mistake(
        "reward-added-for-each-state",
        "The reward is added once for every next state. R(s, a) is already an expectation.",
        edits={"model.R + ": "len(V) * model.R + "},
        keeps=HALF,
    ),
    Mistake(
        "drops-rewards-into-terminal",
        "The reward is lost when the step ends in a terminal state. Nothing follows that step, but "
        "was its own reward not earned?",
        edits={"model.R + ": "model.R * (model.P @ ~model.terminal) + "},
    ),
    Mistake(
        "only-the-last-next-state",
        "Only the last next state counts. Does each term of the sum replace the one before it?",
        edits={_LOOKAHEAD: "model.P[:, :, -1] * (model.R + gamma * future[-1])"},
        keeps=HALF,
    ),
    Mistake(
        "averages-next-states-twice",
        "You weigh by P and then divide by the number of states. The weights already sum to 1.",
        edits={_EXPECTED: f"{_EXPECTED} / len(V)"},
        keeps=SLIP,
    ),
]
Q_FROM_V = [
    NO_TERMINALS,
    Mistake("bootstraps-from-terminal", hints.TERMINAL_VALUE, edits={_FUTURE: "V"}),
    *LOOKAHEAD,
    Mistake("next-value-not-discounted", hints.NO_DISCOUNT, edits={"gamma * ": ""}, keeps=HALF),
    Mistake(
        "uses-the-likeliest-state",
        "You look only at the likeliest next state. An expectation weighs them all.",
        edits={_EXPECTED: "future[model.P.argmax(axis=2)]"},
        keeps=LITTLE,
    ),
    Mistake(
        "backs-up-own-value",
        "You back up the value of the state that is left. Whose value comes after the reward?",
        edits={_EXPECTED: "future[:, None]"},
        keeps=LITTLE,
    ),
    Mistake(
        "transitions-transposed",
        "You read P with the two states swapped. The next state is its last axis.",
        edits={"model.P @ future": "model.P.T @ future"},
        keeps=HALF,
    ),
    Mistake(
        "changes-v-in-place",
        hints.CHANGED_V,
        edits={f"future = {_FUTURE}": "future = V; V[model.terminal] = 0"},
    ),
    *clamps(_ENDLESS),
]

_AVERAGE = "(policy * Q).sum(axis=1)"
AVERAGE = [
    Mistake(
        "uses-the-best-action", hints.BEST_ACTION, edits={_AVERAGE: "Q.max(axis=1)"}, keeps=LITTLE
    ),
    Mistake(
        "averages-actions-equally", hints.UNIFORM, edits={_AVERAGE: "Q.mean(axis=1)"}, keeps=LITTLE
    ),
    Mistake(
        "uses-the-likeliest-action",
        "You use only the policy's likeliest action. It takes the others too.",
        edits={_AVERAGE: "Q[range(len(Q)), policy.argmax(axis=1)]"},
        keeps=LITTLE,
    ),
    Mistake(
        "averages-twice",
        "You weigh by π and then divide by the number of actions. The weights already sum to 1.",
        edits={_AVERAGE: "(policy * Q).mean(axis=1)"},
        keeps=SLIP,
    ),
    Mistake(
        "only-the-last-action",
        "Only the last action counts. Does each term of the sum replace the one before it?",
        edits={_AVERAGE: "(policy * Q)[:, -1]"},
        keeps=HALF,
    ),
]
V_FROM_Q = [
    *AVERAGE,
    Mistake("wrong-axis", hints.WRONG_AXIS, edits={"axis=1": "axis=0"}, keeps=HALF),
    Mistake(
        "sums-over-states-too",
        "Your sum runs over the states as well as the actions. Each state has a value of its own.",
        edits={"axis=1": ""},
        keeps=HALF,
    ),
    Mistake(
        "actions-not-weighted",
        "You add up the action values without their probabilities.",
        edits={"(policy * Q)": "Q"},
        keeps=LITTLE,
    ),
    Mistake(
        "sum-carries-over",
        "Each state's value includes those of the states before it. "
        "Where does your sum start again from 0?",
        edits={_AVERAGE: f"{_AVERAGE}.cumsum()"},
        keeps=HALF,
    ),
    Mistake("changes-q-in-place", hints.CHANGED_Q, body="Q *= policy\nreturn Q.sum(axis=1)"),
    *clamps(_AVERAGE),
]
_ADVANTAGE = "Q - v_from_q(Q, policy)[:, None]"
ADVANTAGES = [
    *AVERAGE,
    Mistake(
        "advantage-sign-reversed",
        "Your signs are reversed. An action that beats the policy has a positive advantage.",
        edits={_ADVANTAGE: f"-({_ADVANTAGE})"},
    ),
    Mistake("wrong-axis", hints.WRONG_AXIS, edits={"[:, None]": ""}),
    Mistake(
        "changes-q-in-place",
        hints.CHANGED_Q,
        edits={_ADVANTAGE: "np.subtract(Q, v_from_q(Q, policy)[:, None], out=Q)"},
    ),
    Mistake(
        "one-baseline-for-all-states",
        "You subtract the same number in every state: the sum of all their values. "
        "Each has its own.",
        edits={"[:, None]": ".sum()"},
        keeps=HALF,
    ),
    Mistake(
        "subtracts-own-share",
        "From each action you subtract only its own share of V. The whole of V(s) is wanted.",
        edits={"v_from_q(Q, policy)[:, None]": "policy * Q"},
        keeps=LITTLE,
    ),
    *clamps(_ADVANTAGE),
]

_CHANGE = "np.abs(V_new - V).max()"
_BACKUP = "v_from_q(q_from_v(model, V, gamma), policy)"
_SWEEP = f"V_new = {_BACKUP}"
_EACH_STATE = "\n        for s in range(len(V)):\n            "
ONE_SWEEP = (
    "You stop after a sweep or two. If you meant to go on, check that the old and the new values "
    "are not one and the same array when you compare them."
)
STOPS_SHORT = (
    "Your values stop short of settling when γ is near 1. Does your loop end at a change larger "
    "than 1e-8, or after a fixed number of sweeps?"
)
PART_SUM = (
    "When a state can lead to itself, your backup does not use that state's old value. Is V(s) "
    "overwritten while its sum is still being added up?"
)


def _sweeps(count: int) -> dict[str, str]:
    return {"while True": f"for sweep in range({count})", "1e-8": f"1e-8 or sweep == {count - 1}"}


POLICY_EVALUATION = [
    NO_TERMINALS,
    *(Mistake(f"stops-at-1e-{k}", STOPS_SHORT, edits={"1e-8": f"1e-{k}"}) for k in (2, 3, 4, 5)),
    Mistake("fixed-number-of-sweeps", STOPS_SHORT, edits=_sweeps(100)),
    Mistake("stops-after-1000-sweeps", STOPS_SHORT, edits=_sweeps(1000)),
    Mistake(
        "stops-too-soon",
        STOPS_SHORT,
        edits=_sweeps(500),
        symptom=fails_only(lambda case: 0.95 < case.arguments["gamma"] < 1),
    ),
    Mistake("only-one-sweep", ONE_SWEEP, edits={"change <= 1e-8": "True"}, keeps=HALF),
    Mistake(
        "only-one-sweep-in-place",
        ONE_SWEEP,
        edits={_SWEEP: f"V_new = V{_EACH_STATE}V[s] = {_BACKUP}[s]"},
        keeps=HALF,
    ),
    Mistake(
        "only-two-sweeps",
        ONE_SWEEP,
        edits={_SWEEP: f"V_new = V if V.any() else V.copy(){_EACH_STATE}V_new[s] = {_BACKUP}[s]"},
        keeps=HALF,
    ),
    Mistake(
        "stops-on-signed-change",
        "You stop early when the values are falling. Is the change that you measure ever negative?",
        edits={_CHANGE: "(V_new - V).max()"},
    ),
    Mistake(
        "stops-on-last-states-change",
        "You stop as soon as the last state has settled. They all have to.",
        edits={_CHANGE: "abs(V_new[-1] - V[-1])"},
    ),
    *AVERAGE,
    *LOOKAHEAD,
    Mistake(
        "sums-into-the-old-value",
        PART_SUM,
        edits={
            _SWEEP: f"V_new = V.copy(){_EACH_STATE}V_new[s] = 0.0\n"
            "            for a, p in enumerate(policy[s]):\n"
            "                V_new[s] += p * q_from_v(model, V_new, gamma)[s, a]"
        },
        keeps=HALF,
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
        "stops-when-any-state-settles",
        "You stop as soon as any one state has settled. They all have to.",
        edits={_CHANGE: "np.abs(V_new - V).min()"},
    ),
    Mistake(
        "singular-linear-system",
        NO_TERMINALS.hint,
        body="""
            P = np.einsum("sa,sat->st", policy, model.P)
            return np.linalg.solve(np.eye(len(P)) - gamma * P, (policy * model.R).sum(axis=1))
        """,
    ),
    Mistake("rounds-the-values", hints.ROUNDED, edits={"return V": "return V.round(2)"}),
    *clamps("V"),
]
