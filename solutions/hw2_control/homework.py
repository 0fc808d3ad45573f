"""Homework 2's questions: what each is worth, and on which cases."""

from collections.abc import Sequence
from pathlib import Path

from autograder.authoring import (
    Answer,
    Criterion,
    Homework,
    Mistake,
    Question,
    Replay,
    Sample,
    Value,
    Variant,
    Written,
    pencil,
)
from bellmark.harnesses import stored
from bellmark.judging.probe import Function
from reference_impl import backups, control, policies
from solutions.hw2_control import answers, rubrics
from solutions.hw2_control.cases import backups as steps
from solutions.hw2_control.cases import loops as runs
from solutions.hw2_control.cases import policies as rows
from solutions.hw2_control.mistakes import answers as wrong_answers
from solutions.hw2_control.mistakes import backups as wrong_backups
from solutions.hw2_control.mistakes import loops as wrong_loops
from solutions.hw2_control.mistakes import monte_carlo as wrong_monte_carlo
from solutions.hw2_control.mistakes import policies as wrong_policies
from solutions.hw2_control.mistakes import randomness as hidden_faults
from solutions.hw2_control.variants import backups as other_backups
from solutions.hw2_control.variants import loops as other_loops
from solutions.hw2_control.variants import policies as other_policies

TIES = "Equal maxima, and no others, share the greedy probability"
NEGATIVE = "Very negative values are handled"
TERMINAL = "A terminal state has no value"
TRUNCATED = "A truncated step ends the episode, but still bootstraps"
VALUE, CHOICES, CHANGED = ["value"], ["choices"], ["changed"]
LARGE = "Large values are not cut off"
REPLAY = Replay(remember=[policies.epsilon_greedy_probs], seeds_apart=True)
NO_SEED_OR_LIMIT = Criterion(
    "It has no constant seed, and no limit of its own on steps",
    0.5,
    runs.varied_episodes,
    parts=["seeds", "limits"],
    public=[runs.public_ties, runs.public_exploration],
)

PROBABILITIES = Question(
    policies.epsilon_greedy_probs,
    [
        Criterion("The probabilities are right with one maximum", 3, rows.one_maximum),
        Criterion(TIES, 1, rows.tied_maxima),
        Criterion(NEGATIVE, 0.5, rows.negative_rows),
        Criterion("q is left unchanged", 0.5, rows.one_maximum, parts=CHANGED),
    ],
    kind=Value(scale=1),
    mistakes=wrong_policies.PROBABILITIES,
    variants=other_policies.PROBABILITIES,
)

POLICIES = [
    Question(
        policies.greedy_policy,
        [
            Criterion("The best action gets all the probability", 2, rows.plain_tables),
            Criterion(TIES, 1, rows.tied_tables),
            Criterion(NEGATIVE, 0.5, rows.negative_tables),
            Criterion("Q is left unchanged", 0.5, rows.plain_tables, parts=CHANGED),
        ],
        kind=Value(scale=1),
        mistakes=wrong_policies.GREEDY_POLICY,
        variants=other_policies.GREEDY_POLICY,
    ),
    Question(
        policies.policy_iteration,
        [
            Criterion("It finds the optimal values", 3, rows.endless_models),
            Criterion(
                "γ may be 0 or near 1, values may be small or large, and one action always best",
                1,
                [rows.slow_models, rows.small_models, rows.extreme_models, rows.one_way_models],
            ),
            Criterion(TERMINAL, 2, rows.ending_models),
        ],
        kind=Value(tolerance=1e-4),  # evaluation by sweeps stops a little short
        mistakes=[*wrong_policies.POLICY_ITERATION, *hidden_faults.POLICY_ITERATION],
        variants=other_policies.POLICY_ITERATION,
    ),
    PROBABILITIES,
    Question(
        policies.epsilon_greedy,
        [
            Criterion("The draws are right with one maximum", 3, rows.draws_with_one_maximum),
            Criterion(TIES, 1, rows.draws_with_ties),
            Criterion(NEGATIVE, 0.5, rows.draws_with_negative_rows),
            Criterion("q is left unchanged", 0.5, rows.draws_with_one_maximum, parts=CHANGED),
        ],
        kind=Sample(),
        mistakes=wrong_policies.DRAWS,
        variants=other_policies.DRAWS,
        builds_on=[],  # with the probabilities left blank, all that remains is a wrapper
    ),
    Question(
        policies.glie_epsilon,
        [
            Criterion("ε falls as ε₀ / √k", 2, rows.decayed_episodes),
            Criterion("ε is never above 1", 1, rows.capped_episodes),
        ],
        kind=Value(scale=0),
        mistakes=wrong_policies.SCHEDULE,
        variants=other_policies.SCHEDULE,
    ),
]


def _update(
    reference: Function,
    mistakes: Sequence[Mistake],
    variants: Sequence[Variant] = (),
    also: Sequence[Criterion] = (),
    inherits: Sequence[Question] = (),
) -> Question:
    return Question(
        reference,
        [
            Criterion("The update is right on an ordinary step", 2.5, steps.ordinary_steps),
            Criterion(LARGE, 0.5, steps.large_steps),
            Criterion(TERMINAL, 1, steps.terminal_steps),
            *also,
            Criterion(
                "No table is changed",
                1,
                [steps.ordinary_steps, steps.terminal_steps],
                parts=CHANGED,
            ),
        ],
        mistakes=[
            wrong_backups.NO_MASK,
            wrong_backups.WRITES,
            *mistakes,
            *wrong_backups.AT_THE_END,
            *wrong_backups.TEMPORAL_DIFFERENCE,
            *wrong_backups.OF_THE_RESULT,
            hidden_faults.CLAMPED_ENTRY,
        ],
        inherits=inherits,
        variants=[*other_backups.UPDATE, *variants],
    )


UPDATES = [
    _update(backups.sarsa_update, wrong_backups.SARSA),
    _update(
        backups.expected_sarsa_update,
        wrong_backups.EXPECTED_SARSA,
        other_backups.EXPECTED_SARSA,
        also=[Criterion(TIES, 1, steps.steps_into_ties)],
        inherits=[PROBABILITIES],
    ),
    _update(
        backups.q_learning_update,
        [*wrong_backups.Q_LEARNING, *wrong_backups.Q_LEARNING_ENTRY],
        other_backups.Q_LEARNING,
    ),
    _update(backups.double_q_update, wrong_backups.DOUBLE_Q, other_backups.DOUBLE_Q),
]
SARSA_UPDATE, _, Q_UPDATE, DOUBLE_Q_UPDATE = UPDATES


def _loop(
    reference: Function,
    update: Question,
    draws: str,
    mistakes: Sequence[Mistake],
    variants: Sequence[Variant],
) -> Question:
    ordinary = [runs.short_episodes, runs.exploring_episodes]
    return Question(
        reference,
        [
            Criterion(
                "Every step updates the right entry, rightly",
                4,
                ordinary,
                parts=VALUE,
                public=runs.public_steps,
            ),
            Criterion(
                draws,
                2,
                [*ordinary, runs.truncated_episodes, runs.many_episodes],
                parts=CHOICES,
                public=runs.public_exploration,
            ),
            Criterion(
                TERMINAL, 1, runs.terminal_rows, parts=VALUE, public=runs.public_terminal_rows
            ),
            Criterion(
                TRUNCATED, 1, runs.truncated_episodes, parts=VALUE, public=runs.public_truncation
            ),
            Criterion(
                TIES, 1, runs.tied_episodes, parts=["value", "actions"], public=runs.public_ties
            ),
            Criterion(LARGE, 0.5, runs.large_rewards, parts=VALUE),
            NO_SEED_OR_LIMIT,
        ],
        kind=REPLAY,
        mistakes=[*mistakes, *hidden_faults.ANY_LOOP, *hidden_faults.CONSTANT_EPSILON],
        variants=variants,
        inherits=[update, PROBABILITIES],
    )


ACTS = "Actions are ε-greedy for the table as it stands"

LOOPS = [
    Question(
        control.mc_control,
        [
            Criterion(
                "Each entry is the mean of its returns",
                3.5,
                [runs.greedy_episodes, runs.repeated_episodes],
                parts=VALUE,
                public=runs.public_returns,
            ),
            Criterion(
                "Only a pair's first visit counts",
                2,
                runs.revisiting_episodes,
                parts=VALUE,
                public=runs.public_revisits,
            ),
            Criterion(
                f"{ACTS}, with ε on schedule",
                2,
                [runs.greedy_episodes, runs.revisiting_episodes, runs.scheduled_episodes],
                parts=CHOICES,
                public=[runs.greedy_episodes, runs.public_schedule],
            ),
            Criterion(
                "Nothing is learned from a truncated episode",
                1,
                runs.unfinished_episodes,
                parts=VALUE,
                public=runs.public_unfinished,
            ),
            Criterion(
                "γ may be 0 or 1, episodes may be long, and values large",
                0.5,
                [runs.extreme_discounts, runs.long_episodes, runs.large_rewards],
                parts=VALUE,
                public=[runs.extreme_discounts, runs.large_rewards],
            ),
            Criterion(TIES, 0.5, runs.tied_episodes, public=runs.public_ties),
            NO_SEED_OR_LIMIT,
        ],
        kind=REPLAY,
        mistakes=[*wrong_monte_carlo.CONTROL, *hidden_faults.ANY_LOOP, hidden_faults.CLAMPED_TABLE],
        variants=other_loops.MONTE_CARLO,
        inherits=[PROBABILITIES],
    ),
    _loop(
        control.sarsa,
        SARSA_UPDATE,
        ACTS,
        [*wrong_loops.SARSA, hidden_faults.CLAMPED_TABLE],
        other_loops.SARSA,
    ),
    _loop(
        control.q_learning,
        Q_UPDATE,
        ACTS,
        [*wrong_loops.Q_LEARNING, hidden_faults.CLAMPED_TABLE],
        other_loops.Q_LEARNING,
    ),
    _loop(
        control.double_q_learning,
        DOUBLE_Q_UPDATE,
        "Actions are ε-greedy for Q1 + Q2, and the coin is fair",
        [*wrong_loops.DOUBLE_Q, *hidden_faults.SHARED_COIN, hidden_faults.CLAMPED_TABLES],
        other_loops.DOUBLE_Q,
    ),
    Question(
        control.q_learning_from_transitions,
        [
            Criterion("Every transition makes its update, in order", 2.5, steps.stored_steps),
            Criterion(
                "Many sweeps, many transitions, ones that repeat, and large values",
                0.5,
                [steps.stored_repeats, steps.stored_plenty, steps.stored_extremes],
                public=[steps.stored_repeats, steps.stored_extremes],
            ),
            Criterion(TERMINAL, 1, steps.stored_endings),
            Criterion("A truncated step still bootstraps", 1, steps.stored_truncations),
        ],
        kind=Value(stored.learn, tolerance=2e-5),
        mistakes=[*wrong_loops.STORED, hidden_faults.SWEEP_LIMIT, hidden_faults.CLAMPED_TABLE],
        variants=other_loops.STORED,
        inherits=[Q_UPDATE],
    ),
]

ON_PAPER = [
    pencil(
        answers.improvement_without_a_model,
        1,
        Answer("abcd"),
        mistakes=wrong_answers.WITHOUT_A_MODEL,
    ),
    pencil(answers.lucky_sample_trap, 1, Answer(), mistakes=wrong_answers.LUCKY_SAMPLE),
    pencil(answers.backups_by_hand, 3, Answer(), mistakes=wrong_answers.BY_HAND),
    pencil(answers.with_no_exploration, 2, Answer("abcd"), mistakes=wrong_answers.NO_EXPLORATION),
    pencil(answers.converging_step_sizes, 2, Answer("abcde"), mistakes=wrong_answers.STEP_SIZES),
    pencil(answers.glie_schedules, 2, Answer("abcde"), mistakes=wrong_answers.SCHEDULES),
]

HOMEWORK = Homework(
    "Model-free control",
    Path(__file__).parent,
    [*POLICIES, *UPDATES, *LOOPS, *ON_PAPER],
    written=[
        Written(
            "cliff_routes", "Written: two routes past the cliff", 3, rubric=rubrics.CLIFF_ROUTES
        ),
        Written(
            "maximisation_bias", "Written: why two tables help", 3, rubric=rubrics.MAXIMISATION_BIAS
        ),
    ],
)
