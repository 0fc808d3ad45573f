"""Homework 4's questions: what each is worth, and on which cases."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.authoring import Answer, Criterion, Homework, Question, Value, Written, pencil
from autograder.homework.questions import CaseGenerator
from bellmark.harnesses.gradients import (
    actor_critic_harness,
    loss_harness,
    step_harness,
    tensor_harness,
)
from reference_impl import actor_critic, critics
from solutions.hw4_actor_critic import answers, cases, rubrics
from solutions.hw4_actor_critic.mistakes import agents as wrong_agents
from solutions.hw4_actor_critic.mistakes import answers as wrong_answers
from solutions.hw4_actor_critic.mistakes import losses as wrong_losses
from solutions.hw4_actor_critic.mistakes import targets as wrong_targets
from solutions.hw4_actor_critic.variants import agents as other_agents
from solutions.hw4_actor_critic.variants import losses as other_losses
from solutions.hw4_actor_critic.variants import targets as other_targets

# Twice the usual, which lets a guard as large as float32's epsilon stand inside a logarithm.
WITH_A_LOGARITHM = 1e-5
# Admits any usual guard beside the spread. The wrong estimator of it is 500 times further off.
WITH_A_SPREAD = 5e-5

TERMINAL = "A terminal state has no value"
CONSTANT = "The result carries no gradient"
VALUE, GRADIENTS = ["result.value"], ["result.grad.*"]


def _unchanged(*generators: CaseGenerator) -> Criterion:
    return Criterion("No argument is changed", 0.5, generators, parts=["changed"])


def _at_extremes(title: str) -> Criterion:
    hidden = [cases.extremes, cases.long_episodes]
    return Criterion(title, 0.5, hidden, parts=VALUE, public=cases.extremes)


def _at_any_size(parts: Sequence[str], large: CaseGenerator, long: CaseGenerator) -> Criterion:
    title = "The numbers may be large, and so may B"
    return Criterion(title, 0.5, [large, long], parts=parts, public=large)


def _without(question: Question, *ids: str) -> Question:
    """Return a helper, less the mistakes that its caller would describe in other words."""
    return replace(question, mistakes=[m for m in question.mistakes if not m.id.startswith(ids)])


def _along_a_rollout(extremes: str) -> list[Criterion]:
    return [
        Criterion("It is right within one episode", 1.5, cases.one_episode, parts=VALUE),
        Criterion(
            "It stops at a terminal state, which has no value",
            1.5,
            [cases.several_episodes, cases.doubly_ended_episodes],
            parts=VALUE,
        ),
        Criterion(
            "It stops at a truncation, but bootstraps", 1.5, cases.truncated_episodes, parts=VALUE
        ),
        Criterion(
            "An unfinished last step bootstraps", 1.5, cases.unfinished_episodes, parts=VALUE
        ),
        _at_extremes(extremes),
        _unchanged(cases.one_episode, cases.several_episodes, cases.truncated_episodes),
    ]


ONE_STEP = [
    Criterion("It is right on ordinary steps", 1, cases.ordinary_steps, parts=VALUE),
    Criterion(TERMINAL, 1.5, cases.terminal_steps, parts=VALUE),
    Criterion(CONSTANT, 1.5, [cases.ordinary_steps, cases.terminal_steps], parts=GRADIENTS),
    Criterion("The numbers may be large", 0.5, cases.large_steps, parts=VALUE),
    _unchanged(cases.ordinary_steps, cases.terminal_steps),
]

REWARD_TO_GO = Question(
    critics.reward_to_go,
    [
        Criterion("It is right within one episode", 1.5, cases.one_episode, parts=VALUE),
        Criterion("Episodes are kept apart", 1.5, cases.several_episodes, parts=VALUE),
        _at_extremes("γ may be 0 or 1, B may be 1 or large, and rewards may be large"),
        _unchanged(cases.one_episode, cases.several_episodes),
    ],
    kind=Value(tensor_harness),
    mistakes=wrong_targets.REWARD_TO_GO,
    variants=other_targets.REWARD_TO_GO,
)

TD_TARGETS = Question(
    critics.td_targets,
    ONE_STEP,
    kind=Value(tensor_harness),
    mistakes=wrong_targets.TD_TARGETS,
    variants=other_targets.TD_TARGETS,
)

N_STEP = Question(
    critics.n_step_targets,
    _along_a_rollout("γ may be 0 or 1, n may exceed B, and B and the rewards may be large"),
    kind=Value(tensor_harness),
    mistakes=wrong_targets.N_STEP,
    variants=other_targets.N_STEP,
)

VALUE_LOSS = Question(
    critics.value_loss,
    [
        Criterion(
            "The gradient is right", 2, cases.predictions, parts=["loss.shape", "loss.grad.*"]
        ),
        _at_any_size(["loss.grad.*"], cases.large_predictions, cases.many_predictions),
        _unchanged(cases.predictions),
    ],
    kind=Value(loss_harness),
    mistakes=wrong_losses.VALUE_LOSS,
    variants=other_losses.VALUE_LOSS,
)

TD_ADVANTAGES = Question(
    critics.td_advantages,
    ONE_STEP,
    kind=Value(tensor_harness),
    mistakes=wrong_targets.TD_ADVANTAGES,
    variants=other_targets.TD_ADVANTAGES,
    inherits=[TD_TARGETS],
)

GAE = Question(
    critics.gae,
    _along_a_rollout("γ and λ may be 0 or 1, B may be 1 or large, and rewards may be large"),
    kind=Value(tensor_harness),
    mistakes=wrong_targets.GAE,
    variants=other_targets.GAE,
    inherits=[TD_ADVANTAGES],
)


def _of_a_softmax(output: str) -> list[Criterion]:
    value = [f"{output}.shape", f"{output}.value"]
    return [
        Criterion("The value is right", 1.5, cases.ordinary_logits, parts=value),
        Criterion("The gradient is right", 1.5, cases.ordinary_logits, parts=[f"{output}.grad.*"]),
        _at_any_size(value, cases.large_logits, cases.many_logits),
        _unchanged(cases.ordinary_logits),
    ]


LOG_PROBS = Question(
    actor_critic.action_log_probs,
    _of_a_softmax("result"),
    kind=Value(tensor_harness, WITH_A_LOGARITHM),
    mistakes=wrong_losses.LOG_PROBS,
    variants=other_losses.LOG_PROBS,
)

POLICY_GRADIENT = Question(
    actor_critic.policy_gradient_loss,
    [
        Criterion(
            "The policy's gradient is right",
            2.5,
            cases.weighted_steps,
            parts=["loss.shape", "loss.grad.log_probs"],
        ),
        Criterion(
            "The baseline gets no gradient",
            1.5,
            cases.weighted_steps,
            parts=["loss.grad.baselines"],
        ),
        _at_any_size(["loss.grad.log_probs"], cases.large_weights, cases.many_weights),
        _unchanged(cases.weighted_steps),
    ],
    kind=Value(loss_harness),
    mistakes=wrong_losses.POLICY_GRADIENT,
    variants=other_losses.POLICY_GRADIENT,
)

ENTROPY = Question(
    actor_critic.mean_entropy,
    _of_a_softmax("loss"),
    kind=Value(loss_harness, WITH_A_LOGARITHM),
    mistakes=wrong_losses.ENTROPY,
    variants=other_losses.ENTROPY,
)

STANDARDISE = Question(
    actor_critic.standardise,
    [
        Criterion("The mean is 0 and the spread 1", 1.5, cases.spread_advantages, parts=VALUE),
        Criterion("A spread of 0 is guarded", 0.5, cases.equal_advantages, parts=VALUE),
        Criterion("An outlier is kept", 0.5, cases.outlying_advantages, parts=VALUE),
        _unchanged(cases.spread_advantages),
    ],
    kind=Value(tensor_harness, WITH_A_SPREAD, scale=1),
    mistakes=wrong_losses.STANDARDISE,
    variants=other_losses.STANDARDISE,
)


OF_THE_ACTOR = ["actor_loss.shape", "actor_loss.grad.actor"]
OF_THE_CRITIC = ["critic_loss.shape", "critic_loss.grad.critic"]
BATCHES = [cases.ordinary_batches, cases.terminal_batches]

LOSSES = Question(
    actor_critic.actor_critic_losses,
    [
        Criterion("The actor's gradient is right", 2.5, cases.ordinary_batches, parts=OF_THE_ACTOR),
        Criterion(
            "The critic's gradient is right", 1.5, cases.ordinary_batches, parts=OF_THE_CRITIC
        ),
        Criterion(
            "Neither loss sends gradient into the other's network",
            2,
            BATCHES,
            parts=["actor_loss.grad.critic", "critic_loss.grad.actor"],
        ),
        Criterion(
            "The actor's gradient is right with terminal steps",
            1.5,
            cases.terminal_batches,
            parts=OF_THE_ACTOR,
        ),
        Criterion(
            "The critic's gradient is right with terminal steps",
            0.5,
            cases.terminal_batches,
            parts=OF_THE_CRITIC,
        ),
        _at_any_size(OF_THE_ACTOR + OF_THE_CRITIC, cases.large_batches, cases.long_batches),
        _unchanged(*BATCHES),
    ],
    kind=Value(actor_critic_harness, WITH_A_LOGARITHM),
    mistakes=wrong_agents.LOSSES,
    variants=other_agents.LOSSES,
    builds_on=[
        actor_critic.action_log_probs,
        actor_critic.policy_gradient_loss,
        critics.td_advantages,
        critics.value_loss,
    ],
    inherits=[VALUE_LOSS, POLICY_GRADIENT, LOG_PROBS, TD_TARGETS],
)

UPDATE = Question(
    actor_critic.actor_critic_update,
    [
        Criterion("The critic's step is right", 3, cases.plain_updates, parts=["step.critic"]),
        Criterion(
            "The actor's step is right at β = 0", 2.5, cases.plain_updates, parts=["step.actor"]
        ),
        Criterion(
            "The actor's step is right with an entropy bonus",
            1,
            cases.exploring_updates,
            parts=["step.*"],
        ),
        Criterion(
            "Both are right when episodes end in mid-rollout, or are unfinished",
            1,
            [cases.ending_updates, cases.mixed_updates],
            parts=["step.*"],
            public=cases.ending_updates,
        ),
        _at_any_size(["step.*"], cases.large_updates, cases.long_updates),
        Criterion(
            "No gradient leaks into the next call",
            2,
            cases.repeated_updates,
            parts=["leftover.*"],
        ),
    ],
    kind=Value(step_harness, WITH_A_SPREAD, scale=1),
    mistakes=wrong_agents.UPDATE,
    variants=other_agents.UPDATE,
    builds_on=[
        actor_critic.action_log_probs,
        actor_critic.policy_gradient_loss,
        actor_critic.mean_entropy,
        actor_critic.standardise,
        critics.gae,
        critics.value_loss,
    ],
    inherits=[
        _without(GAE, "normalises", "returns-in-place"),
        VALUE_LOSS,
        STANDARDISE,
        LOG_PROBS,
        # Here the entropy has a small criterion of its own, which sets the price.
        replace(ENTROPY, mistakes=[replace(m, keeps=None) for m in ENTROPY.mistakes]),
    ],
)


SOFTMAX_STEP = pencil(
    answers.softmax_step_by_hand, 2, Answer(), mistakes=wrong_answers.SOFTMAX_STEP
)
BASELINES = pencil(answers.harmless_baselines, 2, Answer("abcde"), mistakes=wrong_answers.BASELINES)
TARGETS_BY_HAND = pencil(answers.targets_by_hand, 2, Answer(), mistakes=wrong_answers.TARGETS)
GAE_BY_HAND = pencil(answers.gae_by_hand, 2, Answer(), mistakes=wrong_answers.GAE)
DETACH = pencil(answers.forgotten_detach, 1, Answer("abcd"), mistakes=wrong_answers.DETACH)

HOMEWORK = Homework(
    "Policy gradients and actor-critic",
    Path(__file__).parent,
    [
        REWARD_TO_GO,
        LOG_PROBS,
        POLICY_GRADIENT,
        SOFTMAX_STEP,
        BASELINES,
        TD_TARGETS,
        N_STEP,
        TARGETS_BY_HAND,
        VALUE_LOSS,
        TD_ADVANTAGES,
        GAE,
        GAE_BY_HAND,
        LOSSES,
        DETACH,
        ENTROPY,
        STANDARDISE,
        UPDATE,
    ],
    written=[
        Written("choosing_lambda", "Written: choosing λ", 3, rubric=rubrics.CHOOSING_LAMBDA),
        Written(
            "learning_from_failure",
            "Written: learning from failure",
            3,
            rubric=rubrics.LEARNING_FROM_FAILURE,
        ),
    ],
)
