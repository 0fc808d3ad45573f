"""Homework 4's questions: what each is worth, and on which cases."""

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
from solutions.hw4_actor_critic import answers, cases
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


def _along_a_rollout(extremes: str) -> list[Criterion]:
    return [
        Criterion("It is right within one episode", 3, cases.one_episode, parts=VALUE),
        Criterion(
            "It stops at a terminal state, which has no value",
            1,
            [cases.several_episodes, cases.doubly_ended_episodes],
            parts=VALUE,
        ),
        Criterion(
            "It stops at a truncation, but bootstraps", 1, cases.truncated_episodes, parts=VALUE
        ),
        Criterion("An unfinished last step bootstraps", 1, cases.unfinished_episodes, parts=VALUE),
        _at_extremes(extremes),
        _unchanged(cases.one_episode, cases.several_episodes, cases.truncated_episodes),
    ]


ONE_STEP = [
    Criterion("It is right on ordinary steps", 2, cases.ordinary_steps, parts=VALUE),
    Criterion(TERMINAL, 1, cases.terminal_steps, parts=VALUE),
    Criterion(CONSTANT, 1.5, [cases.ordinary_steps, cases.terminal_steps], parts=GRADIENTS),
    _unchanged(cases.ordinary_steps, cases.terminal_steps),
]

CRITIC = [
    Question(
        critics.reward_to_go,
        [
            Criterion("It is right within one episode", 2, cases.one_episode, parts=VALUE),
            Criterion("Episodes are kept apart", 1, cases.several_episodes, parts=VALUE),
            _at_extremes("γ may be 0 or 1, and B may be 1 or large"),
            _unchanged(cases.one_episode, cases.several_episodes),
        ],
        kind=Value(tensor_harness),
        mistakes=wrong_targets.REWARD_TO_GO,
        variants=other_targets.REWARD_TO_GO,
    ),
    Question(
        critics.td_targets,
        ONE_STEP,
        kind=Value(tensor_harness),
        mistakes=wrong_targets.TD_TARGETS,
        variants=other_targets.TD_TARGETS,
    ),
    Question(
        critics.n_step_targets,
        _along_a_rollout("γ may be 0 or 1, and n may exceed B"),
        kind=Value(tensor_harness),
        mistakes=wrong_targets.N_STEP,
        variants=other_targets.N_STEP,
    ),
    Question(
        critics.value_loss,
        [
            Criterion(
                "The gradient is right", 2.5, cases.predictions, parts=["loss.shape", "loss.grad.*"]
            ),
            _unchanged(cases.predictions),
        ],
        kind=Value(loss_harness),
        mistakes=wrong_losses.VALUE_LOSS,
        variants=other_losses.VALUE_LOSS,
    ),
    Question(
        critics.td_advantages,
        ONE_STEP,
        kind=Value(tensor_harness),
        mistakes=wrong_targets.TD_ADVANTAGES,
        variants=other_targets.TD_ADVANTAGES,
    ),
    Question(
        critics.gae,
        _along_a_rollout("γ and λ may be 0 or 1, and B may be 1 or large"),
        kind=Value(tensor_harness),
        mistakes=wrong_targets.GAE,
        variants=other_targets.GAE,
    ),
]


def _of_a_softmax(output: str) -> list[Criterion]:
    value = [f"{output}.shape", f"{output}.value"]
    return [
        Criterion("The value is right", 1.5, cases.ordinary_logits, parts=value),
        Criterion("The gradient is right", 1.5, cases.ordinary_logits, parts=[f"{output}.grad.*"]),
        Criterion("Large logits do not overflow", 0.5, cases.large_logits, parts=value),
        _unchanged(cases.ordinary_logits),
    ]


ACTOR = [
    Question(
        actor_critic.action_log_probs,
        _of_a_softmax("result"),
        kind=Value(tensor_harness, WITH_A_LOGARITHM),
        mistakes=wrong_losses.LOG_PROBS,
        variants=other_losses.LOG_PROBS,
    ),
    Question(
        actor_critic.policy_gradient_loss,
        [
            Criterion(
                "The policy's gradient is right",
                3,
                cases.weighted_steps,
                parts=["loss.shape", "loss.grad.log_probs"],
            ),
            Criterion(
                "The baseline gets no gradient",
                1.5,
                cases.weighted_steps,
                parts=["loss.grad.baselines"],
            ),
            _unchanged(cases.weighted_steps),
        ],
        kind=Value(loss_harness),
        mistakes=wrong_losses.POLICY_GRADIENT,
        variants=other_losses.POLICY_GRADIENT,
    ),
    Question(
        actor_critic.mean_entropy,
        _of_a_softmax("loss"),
        kind=Value(loss_harness, WITH_A_LOGARITHM),
        mistakes=wrong_losses.ENTROPY,
        variants=other_losses.ENTROPY,
    ),
    Question(
        actor_critic.standardise,
        [
            Criterion("The mean is 0 and the spread 1", 1.5, cases.spread_advantages, parts=VALUE),
            Criterion("A spread of 0 is guarded", 1, cases.equal_advantages, parts=VALUE),
            _unchanged(cases.spread_advantages),
        ],
        kind=Value(tensor_harness, WITH_A_SPREAD, scale=1),
        mistakes=wrong_losses.STANDARDISE,
        variants=other_losses.STANDARDISE,
    ),
]

OF_THE_ACTOR = ["actor_loss.shape", "actor_loss.grad.actor"]
OF_THE_CRITIC = ["critic_loss.shape", "critic_loss.grad.critic"]
BATCHES = [cases.ordinary_batches, cases.terminal_batches]

AGENTS = [
    Question(
        actor_critic.actor_critic_losses,
        [
            Criterion(
                "The actor's gradient is right", 3, cases.ordinary_batches, parts=OF_THE_ACTOR
            ),
            Criterion(
                "The critic's gradient is right", 2, cases.ordinary_batches, parts=OF_THE_CRITIC
            ),
            Criterion(
                "Neither loss sends gradient into the other's network",
                2,
                BATCHES,
                parts=["actor_loss.grad.critic", "critic_loss.grad.actor"],
            ),
            Criterion(
                "The actor's gradient is right with terminal steps",
                1,
                cases.terminal_batches,
                parts=OF_THE_ACTOR,
            ),
            Criterion(
                "The critic's gradient is right with terminal steps",
                0.5,
                cases.terminal_batches,
                parts=OF_THE_CRITIC,
            ),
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
    ),
    Question(
        actor_critic.actor_critic_update,
        [
            Criterion("The critic's step is right", 3, cases.plain_updates, parts=["step.critic"]),
            Criterion(
                "The actor's step is right at β = 0", 3, cases.plain_updates, parts=["step.actor"]
            ),
            Criterion(
                "The actor's step is right with an entropy bonus",
                1,
                cases.exploring_updates,
                parts=["step.*"],
            ),
            Criterion(
                "Both are right when episodes end in mid-rollout",
                1,
                cases.ending_updates,
                parts=["step.*"],
            ),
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
    ),
]

ON_PAPER = [
    pencil(answers.softmax_step_by_hand, 2, Answer(), mistakes=wrong_answers.SOFTMAX_STEP),
    pencil(answers.harmless_baselines, 2, Answer("abcde"), mistakes=wrong_answers.BASELINES),
    pencil(answers.targets_by_hand, 2, Answer(), mistakes=wrong_answers.TARGETS),
    pencil(answers.gae_by_hand, 2, Answer(), mistakes=wrong_answers.GAE),
    pencil(answers.forgotten_detach, 1, Answer("abcd"), mistakes=wrong_answers.DETACH),
]

_BY_ID = {question.id: question for question in [*CRITIC, *ACTOR, *AGENTS, *ON_PAPER]}
_LESSON_ORDER = """
    reward_to_go action_log_probs policy_gradient_loss softmax_step_by_hand harmless_baselines
    td_targets n_step_targets targets_by_hand value_loss td_advantages gae gae_by_hand
    actor_critic_losses forgotten_detach mean_entropy standardise actor_critic_update
"""

HOMEWORK = Homework(
    "Policy gradients and actor-critic",
    Path(__file__).parent,
    [_BY_ID[name] for name in _LESSON_ORDER.split()],
    written=[
        Written("choosing_lambda", "Written: choosing λ", 3),
        Written("learning_from_failure", "Written: learning from failure", 3),
    ],
)
