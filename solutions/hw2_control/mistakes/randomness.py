"""Mistakes that a short run hides: constant seeds, shared draws, slow decay, and round limits."""

from autograder.authoring import Mistake
from autograder.cases.case import Trial
from autograder.cases.versions import REFERENCE

_RESET = "s, _ = env.reset()"
_STEP = "s_next, r, terminated, truncated, _ = env.step(a)"
_LESS_AND_LESS = (
    "The agent explores less and less as the episodes go by. Is ε meant to change here?"
)

ANY_LOOP = [
    Mistake(
        "constant-seed",
        "It seeds a generator or the environment with the same number each time, so the same "
        "random numbers come again. Draw from `rng`, and leave the seeding to the caller.",
        edits={"env.reset()": "env.reset(seed=0)"},
    ),
    Mistake(
        "step-limit",
        "It leaves a long episode before the environment has ended it. Only the two flags from "
        "`env.step` end an episode: does your loop have a limit of its own?",
        edits={
            "terminated = truncated = False": "terminated = truncated = False; n_steps = 0",
            _STEP: f"{_STEP}; n_steps += 1; truncated = truncated or n_steps == 100",
        },
    ),
    Mistake(
        "one-draw-used-twice",
        "Exploration favours the first actions. Does one random number decide both whether to "
        "explore and which action to take? Once you know it is below ε, it is no longer uniform.",
        edits={
            "epsilon / len(q) +": "np.clip(epsilon - np.arange(len(q)) / len(q), 0, 1 / len(q)) +"
        },
    ),
]

CONSTANT_EPSILON = [
    Mistake("epsilon-creeps-down", _LESS_AND_LESS, edits={_RESET: f"{_RESET}; epsilon *= 0.999"}),
    Mistake(
        "epsilon-creeps-down-each-step", _LESS_AND_LESS, edits={_STEP: f"{_STEP}; epsilon *= 0.999"}
    ),
]

# The chance that the number which decided on exploring was below ½, given the action.
_BELOW_HALF = """
def below_half(q, a, epsilon):
    share = (q[a] == q.max()) / np.count_nonzero(q == q.max())
    below = min(epsilon, 0.5) / len(q) + max(0.5 - epsilon, 0) * share
    above = max(epsilon - 0.5, 0) / len(q) + min(1 - epsilon, 0.5) * share
    return np.array([below, above]) / (below + above) if below + above else np.full(2, 0.5)
"""

SHARED_COIN = [
    Mistake(
        name,
        "Which table is updated depends on whether the agent explored. Does the coin have a "
        "random number of its own?",
        above=_BELOW_HALF,
        edits={"rng.integers(2)": f"rng.choice(2, p=below_half(Q1[s] + Q2[s], a, epsilon){order})"},
    )
    for name, order in (("coin-follows-exploring", "[::-1]"), ("coin-opposes-exploring", ""))
]


def _clamping(old: str, new: str) -> Mistake:
    hint = "It is right for small values, but large ones are cut off at ±100. Is a bound asked for?"
    return Mistake("values-clamped", hint, edits={old: new})


CLAMPED_ENTRY = _clamping(
    "Q[s, a] + alpha * (target - Q[s, a])",
    "np.clip(Q[s, a] + alpha * (target - Q[s, a]), -100, 100)",
)
CLAMPED_TABLE = _clamping("return Q", "return np.clip(Q, -100, 100)")
CLAMPED_TABLES = _clamping("return Q1, Q2", "return np.clip([Q1, Q2], -100, 100)")

SWEEP_LIMIT = Mistake(
    "sweep-limit",
    "It stops after 1,000 sweeps, even when n_sweeps asks for more.",
    edits={"range(n_sweeps)": "range(min(n_sweeps, 1000))"},
)


def _wrong_only_when_slow(trials: list[Trial]) -> bool:
    return all(
        "error" not in trial.observation
        and bool(trial.case.question.kind.doubt(trial, REFERENCE, ()))
        == (trial.case.arguments["gamma"] > 0.99)
        for trial in trials
    )


POLICY_ITERATION = [
    CLAMPED_TABLE,
    Mistake(
        "stops-if-action-zero-is-greedy",
        "When action 0 is greedy in every state, it returns the uniform policy's values. What "
        "does argmax give for a uniform row, and has the policy really stayed the same?",
        edits={"< 1e-8": "< 1e-8 or (np.isinf(previous).all() and not Q.argmax(axis=1).any())"},
    ),
    Mistake(
        "evaluation-cut-short",
        "The values are right except when γ is very near 1, where evaluation takes thousands of "
        "sweeps. Does yours go on until no value moves by 1e-8, however long that takes?",
        edits={
            "Q = (R +": "V -= np.linalg.matrix_power(gamma * P_policy, 1000) @ V\n        Q = (R +"
        },
        symptom=_wrong_only_when_slow,
    ),
]
