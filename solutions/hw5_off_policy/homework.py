"""Homework 5's questions: what each is worth, and on which cases."""

from pathlib import Path

from autograder.authoring import Answer, Criterion, Homework, Question, Value, Written, pencil
from bellmark.harnesses.fresh_actions import actor_harness, target_harness
from bellmark.harnesses.gradients import loss_harness, step_harness, tensor_harness
from bellmark.harnesses.sac import sac_loss_harness, sample_harness
from reference_impl import off_policy, ppo, sac
from solutions.hw5_off_policy import answers, rubrics
from solutions.hw5_off_policy.cases import fresh_actions as tables
from solutions.hw5_off_policy.cases import ppo as rollouts
from solutions.hw5_off_policy.cases import sac as batches
from solutions.hw5_off_policy.mistakes import answers as wrong_answers
from solutions.hw5_off_policy.mistakes import fresh_actions as wrong_fresh
from solutions.hw5_off_policy.mistakes import ppo as wrong_ppo
from solutions.hw5_off_policy.mistakes import returns as wrong_returns
from solutions.hw5_off_policy.mistakes import sac as wrong_sac
from solutions.hw5_off_policy.mistakes import samplers as wrong_samplers
from solutions.hw5_off_policy.mistakes import update as wrong_update
from solutions.hw5_off_policy.variants import fresh_actions as other_fresh
from solutions.hw5_off_policy.variants import ppo as other_ppo
from solutions.hw5_off_policy.variants import sac as other_sac

TERMINAL = "A terminal state has no value"
CONSTANT = "The target is a constant"
UNCAPPED = "Large numbers are used as they are"
AFRESH = "Each call draws afresh"


def _gradient(of: str) -> list[str]:
    """A loss is there to be differentiated, so another value with the right gradient is right."""
    return ["loss.shape", f"loss.grad.{of}"]


BY_LOG_PROBS, BY_CRITICS, BY_POLICY = map(_gradient, ("log_probs", "critics.*", "policy"))
RESULT = ["result.shape", "result.value"]
MEAN_TARGET, BY_LOGITS = ["target.shape", "each row's *"], ["loss.shape", "the gradient *"]
ONE_DRAW, SAME_DRAWS, SEED = "* share one draw", ["* draws the same"], ["* torch's seed"]
STEPS = ["step.actor", "step.critic"]
SAMPLE, SAMPLE_GRADIENTS = ["*.shape", "*.value"], ["*.grad.*"]

CLIP_LOSS = Question(
    ppo.ppo_clip_loss,
    [
        Criterion(title, points, cases, parts=BY_LOG_PROBS)
        for title, points, cases in (
            (
                "A good action is pushed up, to the band's edge",
                4,
                rollouts.good_actions_pushed_far,
            ),
            (
                "A bad action is pushed down, to the other edge",
                2,
                rollouts.bad_actions_pushed_far,
            ),
            (
                "A move the wrong way keeps its gradient",
                2,
                rollouts.actions_pushed_the_wrong_way,
            ),
        )
    ],
    kind=Value(loss_harness, 1e-4, scale=0.1),
    mistakes=wrong_ppo.CLIP,
    variants=other_ppo.CLIP,
)

LAMBDA_RETURNS = Question(
    ppo.lambda_returns,
    [
        Criterion("The returns of one episode are right", 1.5, rollouts.one_episode, parts=RESULT),
        Criterion(TERMINAL, 1, rollouts.terminations, parts=RESULT),
        Criterion(
            "A truncation bootstraps, and stops the sum", 1, rollouts.truncations, parts=RESULT
        ),
        Criterion("An unfinished last step bootstraps", 1, rollouts.unfinished, parts=RESULT),
        Criterion("No argument is changed", 1, rollouts.terminations, parts=["changed"]),
        Criterion(UNCAPPED, 0.5, rollouts.large_returns, parts=RESULT),
    ],
    kind=Value(tensor_harness),
    mistakes=wrong_returns.LAMBDA_RETURNS,
    variants=other_ppo.LAMBDA_RETURNS,
)

PPO = [
    Question(
        ppo.importance_weighted_loss,
        [
            Criterion("The gradient is right", 3.5, rollouts.old_actions, parts=BY_LOG_PROBS),
            Criterion(UNCAPPED, 0.5, rollouts.large_weights, parts=BY_LOG_PROBS),
        ],
        kind=Value(loss_harness, 1e-4, scale=0.1),
        mistakes=wrong_ppo.IMPORTANCE,
        variants=other_ppo.IMPORTANCE,
    ),
    Question(
        ppo.kl_penalty,
        [
            Criterion("The value and the gradient are right", 4, rollouts.moved_policies),
            Criterion("Large logits are handled", 1, rollouts.large_logits),
        ],
        # Subtracting a log-sum-exp near 1000, as Categorical does, leaves four digits.
        kind=Value(loss_harness, 1e-3, scale=1),
        mistakes=wrong_ppo.KL,
        variants=other_ppo.KL,
    ),
    CLIP_LOSS,
    LAMBDA_RETURNS,
    Question(
        ppo.ppo_update,
        [
            Criterion(
                "One epoch moves the actor rightly", 3, rollouts.one_epoch, parts=["step.actor"]
            ),
            Criterion(
                "One epoch moves the critic rightly", 2, rollouts.one_epoch, parts=["step.critic"]
            ),
            Criterion(
                "The actor stays right over several epochs",
                2,
                rollouts.several_epochs,
                parts=["step.actor"],
            ),
            Criterion(
                "The critic stays right over several epochs",
                1,
                rollouts.several_epochs,
                parts=["step.critic"],
            ),
            Criterion(
                "Endings are passed on", 1, rollouts.one_epoch_with_endings, parts=["step.actor"]
            ),
            Criterion(
                "No gradient is left over to spoil the next call",
                1,
                rollouts.one_call_after_another,
                parts=["leftover.*"],
            ),
            Criterion(
                "A long rollout is taken whole", 0.5, rollouts.long_rollout, parts=["step.critic"]
            ),
            Criterion(UNCAPPED, 0.5, rollouts.large_rewards, parts=STEPS),
        ],
        kind=Value(step_harness, 1e-4, scale=0.2),
        mistakes=wrong_update.UPDATE,
        variants=other_ppo.UPDATE,
        inherits=[LAMBDA_RETURNS, CLIP_LOSS],
    ),
]

FROM_A_BUFFER = [
    Question(
        off_policy.q_target,
        [
            Criterion(
                "It bootstraps from the policy's action at s'",
                2.5,
                tables.sure_policies,
                parts=MEAN_TARGET,
            ),
            Criterion(
                "That action has the policy's probabilities",
                1.5,
                [tables.unsure_next_actions, tables.rows_alike],
                public=[tables.public_next_actions, tables.rows_alike],
                parts=[*MEAN_TARGET, ONE_DRAW],
            ),
            Criterion(TERMINAL, 1, tables.sure_policies_with_endings, parts=MEAN_TARGET),
            Criterion(CONSTANT, 2, tables.sure_policies, parts=["networks *"]),
            Criterion(AFRESH, 0.5, tables.rows_alike, parts=SAME_DRAWS),
            Criterion(UNCAPPED, 0.5, tables.large_values, parts=MEAN_TARGET),
        ],
        kind=tables.FreshActions(target_harness),
        mistakes=wrong_fresh.TARGET,
        variants=other_fresh.TARGET,
    ),
    Question(
        off_policy.off_policy_actor_loss,
        [
            Criterion(
                "The gradient is right, on average over the fresh actions",
                5.5,
                [tables.draws_that_cannot_matter, tables.unsure_actions, tables.rows_alike],
                public=[tables.draws_that_cannot_matter, tables.public_actions, tables.rows_alike],
                parts=[*BY_LOGITS, ONE_DRAW],
            ),
            Criterion(
                "No gradient reaches the critic",
                2,
                tables.unsure_actions,
                public=tables.public_actions,
                parts=["other networks *"],
            ),
            Criterion(AFRESH, 0.5, tables.rows_alike, parts=SAME_DRAWS),
        ],
        kind=tables.FreshActions(actor_harness),
        mistakes=wrong_fresh.ACTOR,
        variants=other_fresh.ACTOR,
    ),
]

UNCLAMPED = Criterion("log σ is used as it is", 0.5, batches.wide_gaussians, parts=SAMPLE)

GAUSSIAN = Question(
    sac.gaussian_sample,
    [
        Criterion("The sample and its log-density are right", 2.5, batches.gaussians, parts=SAMPLE),
        UNCLAMPED,
        Criterion("The gradients of both are right", 2, batches.gaussians, parts=SAMPLE_GRADIENTS),
    ],
    kind=Value(sample_harness, 1e-4, scale=1),
    mistakes=wrong_samplers.GAUSSIAN,
    variants=other_sac.GAUSSIAN,
)

SAC = [
    GAUSSIAN,
    Question(
        sac.squashed_gaussian_sample,
        [
            Criterion(
                "The action and its log-density are right for c = 1",
                2.5,
                batches.unit_actions,
                parts=SAMPLE,
            ),
            Criterion(
                "The gradients of both are right", 2, batches.unit_actions, parts=SAMPLE_GRADIENTS
            ),
            UNCLAMPED,
            Criterion("Other bounds are handled", 1, batches.scaled_actions, parts=SAMPLE),
            Criterion(
                "The action is right, and all is finite, when tanh saturates",
                1,
                batches.saturated_actions,
                parts=["finite", "action.value"],
            ),
        ],
        kind=Value(sample_harness, 2e-3, scale=1),  # room for a guard inside the logarithm
        mistakes=wrong_samplers.SQUASHED,
        variants=other_sac.SQUASHED,
        inherits=[GAUSSIAN],
    ),
    Question(
        sac.sac_critic_loss,
        [
            Criterion(
                "The critics' gradients are right at α = 0",
                3,
                batches.cold_critics,
                parts=BY_CRITICS,
            ),
            Criterion("The entropy term is right", 2, batches.warm_critics, parts=BY_CRITICS),
            Criterion(TERMINAL, 1, batches.critics_with_endings, parts=BY_CRITICS),
            Criterion(
                CONSTANT, 2, batches.warm_critics, parts=["loss.grad.policy", "loss.grad.target_*"]
            ),
            Criterion(AFRESH, 0.5, batches.warm_critics, parts=SEED),
            Criterion(UNCAPPED, 0.5, batches.large_rewards, parts=BY_CRITICS),
        ],
        kind=Value(sac_loss_harness, 1e-4, scale=0.1),
        mistakes=wrong_sac.CRITIC,
        variants=other_sac.CRITIC,
    ),
    Question(
        sac.sac_actor_loss,
        [
            Criterion(
                "The policy's gradient is right at α = 0", 3.5, batches.cold_actors, parts=BY_POLICY
            ),
            Criterion("The entropy term is right", 2, batches.warm_actors, parts=BY_POLICY),
            Criterion(AFRESH, 0.5, batches.warm_actors, parts=SEED),
        ],
        kind=Value(sac_loss_harness, 1e-4, scale=0.1),
        mistakes=wrong_sac.ACTOR,
        variants=other_sac.ACTOR,
    ),
    Question(
        sac.temperature_loss,
        [
            Criterion(
                "The gradient for log α is right",
                3,
                batches.temperatures,
                parts=_gradient("log_alpha"),
            ),
            Criterion(
                "No gradient reaches the policy", 1, batches.temperatures, parts=BY_LOG_PROBS
            ),
        ],
        kind=Value(loss_harness, 1e-4, scale=0.1),
        mistakes=wrong_sac.TEMPERATURE,
        variants=other_sac.TEMPERATURE,
    ),
]

ON_PAPER = [
    pencil(answers.ratios_by_hand, 3, Answer("abcd"), mistakes=wrong_answers.RATIOS),
    pencil(answers.values_from_a_buffer, 3, Answer(), mistakes=wrong_answers.BUFFER_VALUES),
    pencil(answers.what_stays_stale, 1, Answer("abcd"), mistakes=wrong_answers.STALE),
    pencil(answers.soft_target_by_hand, 2, Answer(), mistakes=wrong_answers.SOFT_TARGET),
]

HOMEWORK = Homework(
    "Going off-policy",
    Path(__file__).parent,
    [*PPO, *FROM_A_BUFFER, *SAC, *ON_PAPER],
    written=[
        Written(
            "broken_buffer",
            "Written: why the near exit",
            5,
            rubric=rubrics.BROKEN_BUFFER,
            plots="show_maze_agents(",
        ),
        Written("ppo_or_sac", "Written: PPO or SAC", 5, rubric=rubrics.PPO_OR_SAC),
    ],
)
