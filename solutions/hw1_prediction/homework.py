"""The questions of homework 1, and what each is worth."""

from pathlib import Path

from autograder.authoring import Answer, Criterion, Homework, Question, Value, Written, pencil
from bellmark.harnesses import stored
from reference_impl import prediction, returns, values
from solutions.hw1_prediction import answers, rubrics, variants
from solutions.hw1_prediction.cases import monte_carlo as monte_carlo_cases
from solutions.hw1_prediction.cases import n_step as n_step_cases
from solutions.hw1_prediction.cases import planning as planning_cases
from solutions.hw1_prediction.cases import td as td_cases
from solutions.hw1_prediction.mistakes import answers as wrong_answers
from solutions.hw1_prediction.mistakes import monte_carlo as wrong_monte_carlo
from solutions.hw1_prediction.mistakes import n_step as wrong_n_step
from solutions.hw1_prediction.mistakes import planning as wrong_planning
from solutions.hw1_prediction.mistakes import td as wrong_td

UNCHANGED = "Leaves its arguments unchanged"
TERMINAL = "A terminal state is worth 0"
TRUNCATION = "A truncated episode still bootstraps"
AT_ONCE = "Each update takes effect at once, and the episodes are left unchanged"
LONG = "Long episodes, steps that repeat, and very large values"
LARGE = "Very large values"
REPETITIVE = Criterion(
    LONG,
    1,
    [td_cases.repetitive_episodes, td_cases.large_episodes, td_cases.long_wanderings],
    public=[td_cases.repetitive_episodes, td_cases.large_episodes],
)
LEARNING = Value(stored.learn, tolerance=2e-5)

CODE = [
    DISCOUNTED_RETURNS := Question(
        returns.discounted_returns,
        [
            Criterion("The return from every step", 3, monte_carlo_cases.float_rewards),
            Criterion("Integer rewards", 1, monte_carlo_cases.integer_rewards),
            Criterion(
                "γ = 0, γ = 1, very large rewards, very short and very long episodes",
                1,
                [monte_carlo_cases.extreme_returns, monte_carlo_cases.long_returns],
                public=monte_carlo_cases.extreme_returns,
            ),
            Criterion(UNCHANGED, 1, monte_carlo_cases.float_rewards, parts=["changed"]),
        ],
        # Hundreds of steps in single precision.
        kind=Value(stored.returns, tolerance=2e-5),
        mistakes=wrong_monte_carlo.DISCOUNTED_RETURNS,
        variants=variants.DISCOUNTED_RETURNS,
    ),
    V_FROM_Q := Question(
        values.v_from_q,
        [
            Criterion("The policy's average", 1.5, planning_cases.tables_and_policies),
            Criterion(LARGE, 0.5, planning_cases.large_tables),
            Criterion(UNCHANGED, 1, planning_cases.tables_and_policies, parts=["changed"]),
        ],
        mistakes=wrong_planning.V_FROM_Q,
        variants=variants.V_FROM_Q,
    ),
    Question(
        values.advantages,
        [
            Criterion(
                "Each action against the policy's average", 1.5, planning_cases.tables_and_policies
            ),
            Criterion(LARGE, 0.5, planning_cases.large_tables),
            Criterion(UNCHANGED, 1, planning_cases.tables_and_policies, parts=["changed"]),
        ],
        mistakes=wrong_planning.ADVANTAGES,
        variants=variants.ADVANTAGES,
        inherits=[V_FROM_Q],
    ),
    Question(
        values.q_from_v,
        [
            Criterion("The expectation over next states", 2.5, planning_cases.endless_lookaheads),
            Criterion(TERMINAL, 2, planning_cases.terminal_lookaheads),
            Criterion(LARGE, 0.5, planning_cases.large_lookaheads),
            Criterion(
                UNCHANGED,
                1,
                [planning_cases.endless_lookaheads, planning_cases.terminal_lookaheads],
                parts=["changed"],
            ),
        ],
        mistakes=wrong_planning.Q_FROM_V,
        variants=variants.Q_FROM_V,
    ),
    Question(
        values.policy_evaluation,
        [
            Criterion("Solves the Bellman equation", 4, planning_cases.endless_evaluations),
            Criterion(TERMINAL, 2, planning_cases.terminal_evaluations),
            Criterion(
                "Goes on until every value has settled, however large",
                1,
                [planning_cases.slow_evaluations, planning_cases.large_evaluations],
            ),
            Criterion(UNCHANGED, 1, planning_cases.terminal_evaluations, parts=["changed"]),
        ],
        # Admits any sensible test for having settled, `np.allclose` among them.
        kind=Value(tolerance=5e-4),
        # It inherits nothing: with some of its helpers' mistakes, the sweeps would never end.
        mistakes=wrong_planning.POLICY_EVALUATION,
        variants=variants.POLICY_EVALUATION,
    ),
    Question(
        prediction.mc_prediction,
        [
            Criterion(
                "The mean of each state's returns",
                5,
                monte_carlo_cases.single_visits,
                parts=["value"],
            ),
            Criterion("First visits only", 2, monte_carlo_cases.repeated_visits, parts=["value"]),
            Criterion(
                LONG,
                1,
                [
                    monte_carlo_cases.repetitive_samples,
                    monte_carlo_cases.large_samples,
                    monte_carlo_cases.long_samples,
                    monte_carlo_cases.many_samples,
                ],
                parts=["value"],
                public=[monte_carlo_cases.repetitive_samples, monte_carlo_cases.large_samples],
            ),
            Criterion(
                "An array with unvisited states too; integer rewards, γ = 0 and γ = 1",
                1,
                monte_carlo_cases.unusual_samples,
            ),
            Criterion(UNCHANGED, 1, monte_carlo_cases.single_visits, parts=["changed"]),
        ],
        kind=Value(stored.estimate, tolerance=2e-5),
        mistakes=wrong_monte_carlo.MC_PREDICTION,
        variants=variants.MC_PREDICTION,
        inherits=[DISCOUNTED_RETURNS],
    ),
    TD0_UPDATE := Question(
        prediction.td0_update,
        [
            Criterion("The update", 2.5, td_cases.ordinary_steps),
            Criterion(TERMINAL, 1, td_cases.terminal_steps),
            Criterion(LARGE, 0.5, td_cases.large_steps),
            Criterion(
                UNCHANGED, 1, [td_cases.ordinary_steps, td_cases.terminal_steps], parts=["changed"]
            ),
        ],
        mistakes=wrong_td.TD0_UPDATE,
        variants=variants.TD0_UPDATE,
    ),
    Question(
        prediction.td0_prediction,
        [
            Criterion("One update for each step, in order", 3, td_cases.plain_episodes),
            Criterion(TERMINAL, 1, [td_cases.terminal_episodes, td_cases.doubly_ended_episodes]),
            Criterion(TRUNCATION, 2, td_cases.truncated_episodes),
            Criterion(AT_ONCE, 1, td_cases.looping_episodes, parts=["*"]),
            REPETITIVE,
        ],
        kind=LEARNING,
        mistakes=wrong_td.TD0_PREDICTION,
        variants=variants.TD0_PREDICTION,
        inherits=[TD0_UPDATE],
    ),
    Question(
        prediction.td_q_prediction,
        [
            Criterion("Bootstraps from the action taken next", 4, td_cases.plain_action_episodes),
            Criterion(TERMINAL, 2, td_cases.terminal_action_episodes),
            Criterion(AT_ONCE, 1, td_cases.looping_action_episodes, parts=["*"]),
            REPETITIVE,
        ],
        kind=LEARNING,
        mistakes=wrong_td.TD_Q_PREDICTION,
        variants=variants.TD_Q_PREDICTION,
        builds_on=[prediction.td0_update],
    ),
    N_STEP_TARGET := Question(
        returns.n_step_target,
        [
            Criterion("n rewards, then a value", 3.5, n_step_cases.inner_windows),
            Criterion(TERMINAL, 1.5, n_step_cases.terminal_windows),
            Criterion(TRUNCATION, 1.5, n_step_cases.truncated_windows),
            Criterion("γ = 0, and very large values", 0.5, n_step_cases.extreme_windows),
            Criterion(
                UNCHANGED,
                1,
                [n_step_cases.inner_windows, n_step_cases.terminal_windows],
                parts=["changed"],
            ),
        ],
        mistakes=wrong_n_step.N_STEP_TARGET,
        variants=variants.N_STEP_TARGET,
        builds_on=[returns.discounted_returns],
    ),
    Question(
        prediction.n_step_td,
        [
            Criterion("One update for each step, in order", 4, n_step_cases.long_episodes),
            Criterion("Episodes shorter than n", 1, n_step_cases.short_episodes),
            Criterion(TERMINAL, 1, n_step_cases.n_step_endings),
            Criterion(TRUNCATION, 1, n_step_cases.n_step_truncations),
            Criterion(AT_ONCE, 1, n_step_cases.n_step_loops, parts=["*"]),
            REPETITIVE,
        ],
        kind=LEARNING,
        mistakes=wrong_n_step.N_STEP_TD,
        variants=variants.N_STEP_TD,
        inherits=[N_STEP_TARGET],
        builds_on=[returns.n_step_target, returns.discounted_returns, prediction.td0_update],
    ),
]

ON_PAPER = [
    pencil(answer, 2, Answer(), mistakes=wrong)
    for answer, wrong in [
        (answers.discount_as_ending, wrong_answers.DISCOUNT_AS_ENDING),
        (answers.drums_when_lazy, wrong_answers.DRUMS_WHEN_LAZY),
        (answers.drums_by_coin, wrong_answers.DRUMS_BY_COIN),
        (answers.maze_dp_backup, wrong_answers.MAZE_DP_BACKUP),
        (answers.maze_sampled_backups, wrong_answers.MAZE_SAMPLED_BACKUPS),
        (answers.pink_and_blue, wrong_answers.PINK_AND_BLUE),
        (answers.pink_and_blue_again, wrong_answers.PINK_AND_BLUE_AGAIN),
        (answers.maze_two_step_backup, wrong_answers.MAZE_TWO_STEP_BACKUP),
    ]
]

HOMEWORK = Homework(
    "Prediction",
    Path(__file__).parent,
    [*CODE, *ON_PAPER],
    [
        Written(
            "misleading_bootstrap",
            "Written: when bootstrapping misleads",
            5,
            rubric=rubrics.MISLEADING_BOOTSTRAP,
        ),
        Written("best_n", "Written: the best n", 5, rubric=rubrics.BEST_N),
    ],
)
