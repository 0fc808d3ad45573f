"""Wrong answers to the pencil-and-paper questions."""

from autograder.authoring import Mistake
from solutions.hw3_approximation.mistakes.hints import FULL_GRADIENT, SWAPPED_JOBS

ONE_UPDATE = [
    Mistake(
        "unvisited-state-unchanged",
        "A state that was not visited keeps its value only in a table. Does it share a feature "
        "with one that was?",
        statement="think that a linear update leaves the values of unvisited states unchanged",
        edits={"0.2 + 2.0": "2.0"},
    ),
]
GROWING_WEIGHT = [
    Mistake(
        "differentiates-the-target",
        FULL_GRADIENT,
        statement="differentiate the target too in semi-gradient TD",
        body="return dict(factor=1 - 0.1 * 0.8**2, gamma=0.5)",
    ),
]
DQN_TARGETS_BY_HAND = [
    Mistake(
        "roles-swapped",
        SWAPPED_JOBS,
        statement="think that in Double DQN the target network chooses the action and the trained"
        " network values it",
        edits={"0.5 * 2": "0.5 * 3"},
    ),
]
SAFE_FROM_DIVERGENCE = [
    Mistake(
        "linear-is-safe",
        "Baird's counterexample is linear too. Which of the three ingredients does each case lack?",
        statement="think that off-policy Q-learning cannot diverge with linear features",
        edits={'"d"}': '"c", "d"}'},
    ),
]
