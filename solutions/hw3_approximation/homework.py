"""The questions of homework 3, and what each is worth."""

from pathlib import Path

from autograder.authoring import (
    Answer,
    Criterion,
    Homework,
    Question,
    Sample,
    Value,
    Written,
    pencil,
)
from autograder.homework.questions import CaseGenerator
from bellmark.harnesses import buffers, featured, networks
from reference_impl import dqn, linear, replay
from solutions.hw3_approximation import answers, rubrics, variants
from solutions.hw3_approximation.cases import dqn as dqn_cases
from solutions.hw3_approximation.cases import linear as linear_cases
from solutions.hw3_approximation.cases import replay as replay_cases
from solutions.hw3_approximation.mistakes import acting as wrong_acting
from solutions.hw3_approximation.mistakes import answers as wrong_answers
from solutions.hw3_approximation.mistakes import dqn as wrong_dqn
from solutions.hw3_approximation.mistakes import linear as wrong_linear
from solutions.hw3_approximation.mistakes import replay as wrong_replay
from solutions.hw3_approximation.mistakes import targets as wrong_targets

UNCHANGED = "Leaves its arguments unchanged"
TERMINAL = "A terminal state is worth 0"
ANY_BATCH = "A batch of one, a long batch and large values, left unchanged"
HELD = ["a new *", "len *", "the *"]
VALUES = ["result.shape", "result.value"]


def update_criteria(
    ordinary: CaseGenerator, terminal: CaseGenerator, large: CaseGenerator
) -> list[Criterion]:
    return [
        Criterion("The semi-gradient step", 4, ordinary),
        Criterion(TERMINAL, 2, terminal),
        Criterion(UNCHANGED, 1, [ordinary, terminal], parts=["changed"]),
        Criterion("Large values are not clipped", 1, large),
    ]


def target_criteria(
    ordinary: CaseGenerator, terminal: CaseGenerator, extreme: CaseGenerator
) -> list[Criterion]:
    return [
        Criterion("The targets' values", 4, ordinary, parts=VALUES),
        Criterion(TERMINAL, 2, terminal, parts=VALUES),
        Criterion("They carry no gradient", 2, [ordinary, terminal], parts=["the gradient"]),
        Criterion(ANY_BATCH, 1, extreme, parts=[*VALUES, "changed"]),
    ]


SARSA_UPDATE = Question(
    linear.linear_sarsa_update,
    update_criteria(
        linear_cases.sarsa_steps, linear_cases.terminal_sarsa_steps, linear_cases.large_sarsa_steps
    ),
    mistakes=wrong_linear.LINEAR_SARSA_UPDATE,
    variants=variants.LINEAR_SARSA_UPDATE,
    builds_on=[linear.linear_td_update],
)

CODE = [
    Question(
        linear.linear_td_update,
        update_criteria(
            linear_cases.td_steps, linear_cases.terminal_td_steps, linear_cases.large_td_steps
        ),
        mistakes=wrong_linear.LINEAR_TD_UPDATE,
        variants=variants.LINEAR_TD_UPDATE,
    ),
    SARSA_UPDATE,
    Question(
        linear.linear_sarsa,
        [
            Criterion(
                "Chooses, updates, and takes the action chosen", 6, linear_cases.plain_scripts
            ),
            Criterion(TERMINAL, 2, linear_cases.terminal_scripts),
            Criterion(
                "A truncation ends the episode, and bootstraps", 3, linear_cases.truncated_scripts
            ),
            Criterion(
                "Plays a long episode to its end",
                1,
                linear_cases.long_scripts,
                parts=["how it stopped"],
            ),
        ],
        kind=Value(featured.play_with_features),
        mistakes=wrong_linear.LINEAR_SARSA,
        inherits=[SARSA_UPDATE],
        variants=variants.LINEAR_SARSA,
        builds_on=[linear.linear_sarsa_update, linear.linear_td_update],
    ),
    Question(
        replay.ReplayBuffer,
        [
            Criterion(
                "Keeps what is added, and samples from it",
                2,
                replay_cases.roomy_buffers,
                parts=HELD,
            ),
            Criterion(
                "Lets go of old transitions", 4, replay_cases.long_used_buffers, parts=[buffers.OLD]
            ),
            Criterion("When full, drops just the oldest", 3, replay_cases.full_buffers, parts=HELD),
            Criterion("Samples uniformly, and not in runs", 2, replay_cases.busy_buffers),
            Criterion(
                "The smallest buffers, and the largest batches",
                1,
                replay_cases.extreme_buffers,
                parts=["len *", buffers.SIZES],
            ),
        ],
        kind=Value(buffers.exercise),
        mistakes=wrong_replay.REPLAY_BUFFER,
        variants=variants.REPLAY_BUFFER,
    ),
    Question(
        dqn.dqn_action,
        [
            Criterion("Greedy when ε = 0", 2, dqn_cases.greedy_choices),
            Criterion("Explores with the right probabilities", 4, dqn_cases.exploring_choices),
        ],
        kind=Sample(networks.sample),
        mistakes=wrong_acting.DQN_ACTION,
        variants=variants.DQN_ACTION,
    ),
    Question(
        dqn.dqn_targets,
        target_criteria(dqn_cases.batches, dqn_cases.terminal_batches, dqn_cases.extreme_batches),
        kind=Value(networks.constant_tensor),
        mistakes=wrong_targets.DQN_TARGETS,
        variants=variants.DQN_TARGETS,
    ),
    Question(
        dqn.dqn_loss,
        [
            Criterion("Its gradient points the right way", 6, dqn_cases.fits, parts=["*direction"]),
            Criterion("It is half of the mean", 3, dqn_cases.fits, parts=["loss.*"]),
            Criterion(ANY_BATCH, 1, dqn_cases.extreme_fits, parts=["*direction", "changed"]),
        ],
        kind=Value(networks.loss_and_direction),
        mistakes=wrong_dqn.DQN_LOSS,
        variants=variants.DQN_LOSS,
    ),
    Question(
        dqn.update_target,
        [
            Criterion("Blends every parameter", 3, dqn_cases.due_updates, parts=["target_net*"]),
            Criterion(
                "At every multiple of the period",
                1,
                dqn_cases.periodic_updates,
                parts=["target_net*"],
            ),
            Criterion("At no other step", 2, dqn_cases.idle_steps, parts=["the update"]),
            Criterion(
                "Leaves the trained network unchanged, and separate",
                2,
                [dqn_cases.due_updates, dqn_cases.periodic_updates, dqn_cases.idle_steps],
                parts=["q_net*", "the two networks"],
            ),
        ],
        kind=Value(networks.transfer),
        mistakes=wrong_dqn.UPDATE_TARGET,
        variants=variants.UPDATE_TARGET,
    ),
    Question(
        dqn.double_dqn_targets,
        target_criteria(
            dqn_cases.double_batches,
            dqn_cases.terminal_double_batches,
            dqn_cases.extreme_double_batches,
        ),
        kind=Value(networks.constant_tensor),
        mistakes=wrong_targets.DOUBLE_DQN_TARGETS,
        variants=variants.DOUBLE_DQN_TARGETS,
        builds_on=[dqn.dqn_targets],
    ),
]

ON_PAPER = [
    pencil(answers.one_linear_update, 2, Answer(), mistakes=wrong_answers.ONE_UPDATE),
    pencil(answers.growing_weight, 2, Answer(), mistakes=wrong_answers.GROWING_WEIGHT),
    pencil(
        answers.safe_from_divergence,
        2,
        Answer("abcde"),
        mistakes=wrong_answers.SAFE_FROM_DIVERGENCE,
    ),
    pencil(answers.dqn_targets_by_hand, 2, Answer(), mistakes=wrong_answers.DQN_TARGETS_BY_HAND),
]

HOMEWORK = Homework(
    "Function approximation",
    Path(__file__).parent,
    [*CODE, *ON_PAPER],
    [
        Written(
            "features_or_table",
            "Written: features against a table",
            5,
            rubric=rubrics.FEATURES_OR_TABLE,
        ),
        Written(
            "target_network",
            "Written: what the target network does",
            5,
            rubric=rubrics.TARGET_NETWORK,
        ),
    ],
)
