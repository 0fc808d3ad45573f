"""Mistakes in putting the parts together."""

from dataclasses import replace

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw4_actor_critic.mistakes import losses, targets
from solutions.hw4_actor_critic.mistakes.common import BROADCAST, clamping, cutting_short
from solutions.hw4_actor_critic.variants.agents import SUMMED

_THROUGH_THE_TARGET = targets.THROUGH_NEXT_VALUES | {"targets.detach()": "targets"}
_MOVING_TARGET = (
    "The critic's gradient also flows through the target, "
    "dragging it towards the prediction. Which side of the error should be a constant?"
)
_NO_DENOMINATOR = (
    "Only the chosen action's logit gets gradient. Are logits used as log-probabilities, or is "
    "the softmax's denominator held constant?"
)
_REWARDS = "The critic is fitted to the immediate rewards. A value also counts what comes after."
_ADVANTAGES = "The critic is fitted to the advantages. What must be added to make them values?"
_FIT = "value_loss(values, targets)"
_BOTH = f"policy_gradient_loss(log_probs, targets, values), {_FIT}"

_BOTH_GRADIENTS = ["actor_loss.grad.actor", "critic_loss.grad.critic"]

LOSSES = [
    Mistake("target-carries-gradient", _MOVING_TARGET, edits=_THROUGH_THE_TARGET),
    *losses.FITTING,
    *losses.WEIGHTING,
    Mistake(
        "next-values-not-detached",
        losses.LEAK_TO_CRITIC,
        edits=targets.THROUGH_NEXT_VALUES | losses.THROUGH_THE_WEIGHT,
    ),
    *targets.BOOTSTRAP,
    *losses.SOFTMAX,
    replace(losses.AS_LOG_PROBS, hint=_NO_DENOMINATOR),
    targets.NO_BOOTSTRAP,
    Mistake(
        "targets-broadcast",
        BROADCAST,
        edits={"batch.terminated, gamma)": "batch.terminated, gamma)[:, None]"},
        keeps=HALF,
    ),
    Mistake(
        "rewards-broadcast",
        BROADCAST,
        edits={"batch.rewards": "batch.rewards[:, None]"},
        keeps=HALF,
    ),
    Mistake(
        "next-values-broadcast",
        BROADCAST,
        edits={"(batch.next_states)": "(batch.next_states)[:, None]"},
        keeps=HALF,
    ),
    Mistake(
        "values-broadcast",
        BROADCAST,
        edits={"critic(batch.states)": "critic(batch.states)[:, None]"},
        keeps=HALF,
    ),
    *(
        Mistake(
            f"entropy-bonus-{size}",
            "The actor's loss has an entropy bonus. This one has none.",
            edits={", values),": f", values) - {weight} * entropy(actor(batch.states)),"},
            above="""
            def entropy(logits):
                return -(logits.softmax(1) * logits.log_softmax(1)).sum(1).mean()
            """,
            keeps=SLIP,
        )
        for size, weight in (("usual", 0.01), ("small", 0.001))
    ),
    Mistake(
        "bootstraps-from-the-same-state",
        "The target bootstraps from V(s_t). Which state did the step lead to?",
        edits={"batch.next_states": "batch.states"},
        keeps=HALF,
    ),
    Mistake(
        "advantage-lacks-the-reward",
        "The advantage has no reward in it. What did the step itself earn?",
        edits={"log_probs, targets,": "log_probs, targets - batch.rewards,"},
        keeps=HALF,
    ),
    Mistake(
        "target-is-the-reward-alone", _REWARDS, edits={_FIT: "value_loss(values, batch.rewards)"}
    ),
    Mistake(
        "critic-fitted-to-advantages",
        _ADVANTAGES,
        edits={_FIT: "value_loss(values, targets - values)"},
    ),
    Mistake(
        "rows-weighted-by-discount",
        "Later rows are weighted by γ^t. This loss has no such factor.",
        edits={"(log_probs, t": "(log_probs * gamma ** torch.arange(len(values)), t"},
        keeps=SLIP,
    ),
    Mistake(
        "swapped",
        "The losses come back in the wrong order. The actor's is first.",
        edits={_BOTH: f"({_BOTH})[::-1]"},
        keeps=SLIP,
    ),
    *clamping("td_targets(batch.rewards, next_values, batch.terminated, gamma)", _BOTH_GRADIENTS),
    cutting_short(
        {
            "    log_probs = action": "    batch = batch._make(x[:64] for x in batch)\n"
            "    log_probs = action"
        },
        _BOTH_GRADIENTS,
    ),
]

_TARGETS = "targets = advantages + values"
_CRITIC_LOSS = f"critic_loss = {_FIT}"
_WEIGHTS = "standardise(advantages)"
_UNCLEARED = (
    "A second call steps along the first call's gradients as well as its own. "
    "`backward` adds to what is already there."
)


def _clipping(name: str, edits: dict[str, str]) -> Mistake:
    hint = "A large gradient gives a step that is too short. Here gradients are not clipped."
    return Mistake(f"clips-{name}", hint, edits=edits, above="import torch", keeps=SLIP)


def _clipping_each(name: str, function: str, bound: float) -> Mistake:
    clip = f"torch.nn.utils.{function}(optimizer.param_groups[0]['params'], {bound})"
    return _clipping(name, {"loss.backward()": f"loss.backward()\n        {clip}"})


def _clipping_together(name: str, bound: float) -> Mistake:
    ((steps, summed),) = SUMMED.items()
    clip = f"torch.nn.utils.clip_grad_norm_([*actor.parameters(), *critic.parameters()], {bound})"
    return _clipping(name, {steps: summed.replace(".backward()", f".backward()\n    {clip}")})


_ENTROPY = "mean_entropy(logits)"
_ONE_STEP = "rewards + gamma * next_values * ~terminated"
_AT_LAMBDA_1 = "gae(rewards, values, next_values, terminated, truncated, gamma, 1.0)"
_STEPS = ["step.*"]

UPDATE = [
    *losses.FITTING,
    losses.BY_B_MINUS_ONE,
    Mistake(
        "advantages-not-standardised",
        "The actor is weighted by the advantages as they come. It should get standardised ones.",
        edits={_WEIGHTS: "advantages"},
        keeps=SLIP,
    ),
    Mistake(
        "targets-from-standardised-advantages",
        "The critic's targets are built from the standardised advantages, which have lost the "
        "scale of the rewards. Only the actor uses those.",
        edits={_TARGETS: f"targets = {_WEIGHTS} + values"},
        keeps=HALF,
    ),
    *targets.GAE_SUM,
    _clipping_each("each-norm-to-a-half", "clip_grad_norm_", 0.5),
    _clipping_each("each-norm-to-1", "clip_grad_norm_", 1),
    _clipping_together("the-joint-norm-to-a-half", 0.5),
    Mistake(
        "actor-loss-summed",
        f"The actor's loss {losses.SUM}",
        edits={".mean() - beta": ".sum() - len(actions) * beta"},
        keeps=SLIP,
    ),
    Mistake(
        "policy-term-summed",
        f"The actor's loss {losses.SUM}",
        edits={".mean() - beta": ".sum() - beta"},
        keeps=SLIP,
    ),
    Mistake(
        "one-step-advantages",
        "The advantages are one-step errors, so λ has no effect. Here they come from GAE.",
        edits={"truncated, gamma, lam)": "truncated, gamma, 0.0)"},
        keeps=LITTLE,
    ),
    Mistake("sign-reversed", losses.ASCENT, edits={"-(log_probs *": "(log_probs *"}, keeps=HALF),
    Mistake(
        "probability-in-place-of-log",
        losses.PROBABILITY,
        edits={"(log_probs *": "(log_probs.exp() *"},
    ),
    Mistake(
        "advantage-carries-gradient",
        "The actor's loss sends gradient into the critic. Are the advantages constants?",
        edits={_WEIGHTS: "standardise(targets - values)"} | SUMMED,
        keeps=HALF,
    ),
    Mistake(
        "target-carries-gradient",
        "The critic does not move. If its target holds V(s_t) with gradient, the two cancel in the "
        "error. Is y_t a constant, and does the critic's optimizer take a step?",
        edits={_CRITIC_LOSS: "critic_loss = ((values - (advantages + values)) ** 2).mean() / 2"},
        keeps=HALF,
    ),
    Mistake(
        "column-broadcast",
        "The advantages have no effect on the actor. Has a column of shape (B, 1) broadcast "
        "against a row of shape (B,), pairing each action with their mean, which is 0? "
        "Or does no gradient reach the log-probabilities?",
        edits={"(log_probs *": "(log_probs[:, None] *"},
    ),
    Mistake(
        "entropy-sign-reversed",
        "Entropy is punished, so the policy would stop exploring sooner. The loss is minimised: "
        "which sign makes entropy a bonus?",
        edits={_ENTROPY: f"-{_ENTROPY}"},
    ),
    Mistake(
        "no-entropy-bonus",
        "β has no effect. Is the entropy bonus in the actor's loss, with its gradient?",
        edits={_ENTROPY: f"{_ENTROPY}.detach()"},
    ),
    Mistake("gradients-not-cleared", _UNCLEARED, edits={"        optimizer.zero_grad()\n": ""}),
    Mistake(
        "actor-gradients-not-cleared",
        _UNCLEARED,
        edits={"optimizer.zero_grad()": "critic.zero_grad()"},
    ),
    Mistake(
        "critic-gradients-not-cleared",
        _UNCLEARED,
        edits={"optimizer.zero_grad()": "actor.zero_grad()"},
    ),
    Mistake(
        "no-step",
        "Neither network moves. Does each optimizer step after `backward`, with the gradients "
        "not cleared in between?",
        edits={"optimizer.step()": "optimizer.zero_grad()"},
    ),
    Mistake(
        "target-is-the-reward-alone", _REWARDS, edits={_TARGETS: "targets = rewards"}, keeps=LITTLE
    ),
    Mistake(
        "critic-fitted-to-advantages",
        _ADVANTAGES,
        edits={_TARGETS: "targets = advantages"},
        keeps=HALF,
    ),
    Mistake(
        "one-step-target",
        "The critic is fitted to one-step targets. Here y_t is made from the GAE advantage.",
        edits={_TARGETS: f"targets = {_ONE_STEP}"},
        keeps=HALF,
    ),
    Mistake(
        "baseline-subtracted-twice",
        "V(s_t) is subtracted from the advantages, which already have a baseline in them.",
        edits={_WEIGHTS: f"({_WEIGHTS} - values.detach())"},
    ),
    Mistake(
        "flags-swapped",
        "It treats `terminated` as `truncated`, and the reverse. Are they in the right order?",
        edits={"next_states, terminated, truncated =": "next_states, truncated, terminated ="},
    ),
    Mistake(
        "rates-swapped",
        "It uses γ for λ, and the reverse. Are they in the right order?",
        edits={"truncated, gamma, lam)": "truncated, lam, gamma)"},
        keeps=HALF,
    ),
    Mistake(
        "advantages-recomputed",
        "The actor's advantages come from the critic after its step. Use those from before it.",
        body="""
        states, actions, rewards, next_states, terminated, truncated = rollout

        @torch.no_grad()
        def advantages():
            values, next_values = critic(states), critic(next_states)
            return gae(rewards, values, next_values, terminated, truncated, gamma, lam)

        critic_optimizer.zero_grad()
        value_loss(critic(states), advantages() + critic(states).detach()).backward()
        critic_optimizer.step()
        weighted = action_log_probs(actor(states), actions) * standardise(advantages())
        actor_optimizer.zero_grad()
        (-weighted.mean() - beta * mean_entropy(actor(states))).backward()
        actor_optimizer.step()
        """,
    ),
    replace(losses.SOFTMAX[0], edits={"actor(states)": "actor(states).softmax(dim=1)"}),
    replace(
        losses.AS_LOG_PROBS,
        hint=_NO_DENOMINATOR,
        edits={"action_log_probs(logits, actions)": "logits[range(len(actions)), actions]"},
    ),
    Mistake(
        "actor-does-not-step",
        "The actor does not move. Does its loss reach it, and does its optimizer take a step?",
        edits={"(actor_optimizer, actor_loss)": "(actor_optimizer, 0 * actor_loss)"},
    ),
    Mistake(
        "actor-weighted-by-targets",
        "The actor is weighted by the critic's targets. An advantage is relative to V(s_t).",
        edits={_WEIGHTS: "standardise(targets)"},
    ),
    Mistake(
        "entropy-of-the-taken-actions",
        "The bonus is −log π of the actions taken. "
        "The entropy weights every action by its probability.",
        edits={_ENTROPY: "-log_probs.mean()"},
    ),
    Mistake(
        "monte-carlo-target",
        "The critic is fitted to the discounted returns, whatever λ is. "
        "Here y_t is made from the GAE advantage.",
        edits={_TARGETS: f"targets = {_AT_LAMBDA_1} + values"},
        keeps=HALF,
    ),
    _clipping_together("the-joint-norm-to-1", 1),
    _clipping_each("each-entry-to-1", "clip_grad_value_", 1),
    *(_clipping_each(f"each-norm-to-{n}", "clip_grad_norm_", n) for n in (2, 5, 10, 40)),
    *clamping("advantages + values", _STEPS),
    cutting_short({"= rollout": "= (x[:64] for x in rollout)"}, _STEPS),
]
