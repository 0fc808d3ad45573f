"""Mistakes in putting the parts together."""

from dataclasses import replace

from autograder.authoring import Mistake
from solutions.hw4_actor_critic.mistakes import losses, targets
from solutions.hw4_actor_critic.mistakes.symptoms import BROADCAST
from solutions.hw4_actor_critic.variants.agents import SUMMED

_THROUGH_THE_TARGET = targets.THROUGH_NEXT_VALUES | {"targets.detach()": "targets"}
_MOVING_TARGET = (
    "The critic's gradient also flows through the target, "
    "dragging it towards the prediction. Which side of the error should be a constant?"
)
_NOTHING_CONSTANT = (
    "Neither the advantage nor the target is a constant. "
    "The actor's loss trains the critic, and the critic moves its own target."
)
_NO_DENOMINATOR = (
    "Only the chosen action's logit gets gradient. Are logits used as log-probabilities, or is "
    "the softmax's denominator held constant?"
)
_REWARDS = "The critic is fitted to the immediate rewards. A value also counts what comes after."
_ADVANTAGES = "The critic is fitted to the advantages. What must be added to make them values?"
_FIT = "value_loss(values, targets)"
_BOTH = f"policy_gradient_loss(log_probs, targets, values), {_FIT}"

LOSSES = [
    *losses.WEIGHTING,
    *losses.CRITIC_LOSS,
    *losses.SOFTMAX,
    *(replace(m, hint=_NO_DENOMINATOR) for m in (losses.AS_LOG_PROBS, losses.CHOSEN_TERM_ONLY)),
    *targets.BOOTSTRAP,
    Mistake("target-carries-gradient", _MOVING_TARGET, edits=_THROUGH_THE_TARGET),
    Mistake(
        "target-carries-gradient-unhalved",
        f"{_MOVING_TARGET} Also, is the squared error halved?",
        edits=targets.THROUGH_NEXT_VALUES
        | {"targets.detach()) ** 2).mean() / 2": "targets) ** 2).mean()"},
    ),
    Mistake(
        "nothing-detached", _NOTHING_CONSTANT, edits=_THROUGH_THE_TARGET | losses.THROUGH_THE_WEIGHT
    ),
    Mistake(
        "next-values-not-detached",
        losses.LEAK_TO_CRITIC,
        edits=targets.THROUGH_NEXT_VALUES | losses.THROUGH_THE_WEIGHT,
    ),
    losses.leak_with_another_fault("actor_loss.grad.critic"),
    Mistake(
        "targets-broadcast",
        BROADCAST,
        edits={"batch.terminated, gamma)": "batch.terminated, gamma)[:, None]"},
    ),
    Mistake("rewards-broadcast", BROADCAST, edits={"batch.rewards": "batch.rewards[:, None]"}),
    Mistake(
        "next-values-broadcast",
        BROADCAST,
        edits={"(batch.next_states)": "(batch.next_states)[:, None]"},
    ),
    Mistake(
        "values-broadcast",
        BROADCAST,
        edits={"critic(batch.states)": "critic(batch.states)[:, None]"},
    ),
    Mistake(
        "advantage-lacks-the-reward",
        "The advantage has no reward in it. What did the step itself earn?",
        edits={"log_probs, targets,": "log_probs, targets - batch.rewards,"},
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
    ),
    Mistake(
        "swapped",
        "The losses come back in the wrong order. The actor's is first.",
        edits={_BOTH: f"({_BOTH})[::-1]"},
    ),
]

_TARGETS = "targets = advantages + values"
_CRITIC_LOSS = f"critic_loss = {_FIT}"
_WEIGHTS = "standardise(advantages)"
_UNCLEARED = (
    "A second call steps along the first call's gradients as well as its own. "
    "`backward` adds to what is already there."
)


def _written_out(mistake: Mistake) -> Mistake:
    """Put a wrong softmax in the update itself. Its own edit would land in `mean_entropy`."""
    (log_softmax,) = mistake.edits.values()
    picked = f"{log_softmax}[range(len(actions)), actions]"
    return replace(mistake, edits={"action_log_probs(logits, actions)": picked})


UPDATE = [
    *losses.FITTING,
    _written_out(replace(losses.AS_LOG_PROBS, hint=_NO_DENOMINATOR)),
    *map(_written_out, losses.SOFTMAX),
    losses.BY_B_MINUS_ONE,
    *targets.GAE_SUM,
    Mistake("sign-reversed", losses.ASCENT, edits={"-(log_probs *": "(log_probs *"}),
    Mistake(
        "probability-in-place-of-log",
        losses.PROBABILITY,
        edits={"(log_probs *": "(log_probs.exp() *"},
    ),
    Mistake(
        "advantage-carries-gradient",
        "The actor's loss sends gradient into the critic. Are the advantages constants?",
        edits={_WEIGHTS: "standardise(targets - values)"} | SUMMED,
    ),
    Mistake(
        "target-carries-gradient",
        "The critic does not move. If its target holds V(s_t) with gradient, the two cancel in the "
        "error. Is y_t a constant, and does the critic's optimizer take a step?",
        edits={_CRITIC_LOSS: "critic_loss = ((values - (advantages + values)) ** 2).mean() / 2"},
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
        edits={"- beta": "+ beta"},
    ),
    Mistake(
        "no-entropy-bonus",
        "β has no effect. Is the entropy bonus in the actor's loss, with its gradient?",
        edits={" - beta * mean_entropy(logits)": ""},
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
    Mistake("target-is-the-reward-alone", _REWARDS, edits={_TARGETS: "targets = rewards"}),
    Mistake("critic-fitted-to-advantages", _ADVANTAGES, edits={_TARGETS: "targets = advantages"}),
    Mistake(
        "targets-from-standardised-advantages",
        "The critic's targets are built from the standardised advantages, which have lost the "
        "scale of the rewards. Only the actor uses those.",
        edits={_TARGETS: f"targets = {_WEIGHTS} + values"},
    ),
    Mistake(
        "one-step-target",
        "The critic is fitted to one-step targets. Here y_t is made from the GAE advantage.",
        edits={_TARGETS: "targets = rewards + gamma * next_values * ~terminated"},
    ),
    Mistake(
        "advantages-not-standardised",
        "The actor is weighted by the advantages as they come. It should get standardised ones.",
        edits={_WEIGHTS: "advantages"},
    ),
    Mistake(
        "baseline-subtracted-twice",
        "V(s_t) is subtracted from the advantages, which already have a baseline in them.",
        edits={_WEIGHTS: f"({_WEIGHTS} - values.detach())"},
    ),
    Mistake(
        "flags-swapped",
        "`terminated` and `truncated` have changed places. Check the order of the arguments.",
        edits={"next_states, terminated, truncated =": "next_states, truncated, terminated ="},
    ),
    Mistake(
        "rates-swapped",
        "γ and λ have changed places. Check the order of the arguments.",
        edits={"truncated, gamma, lam)": "truncated, lam, gamma)"},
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
]
