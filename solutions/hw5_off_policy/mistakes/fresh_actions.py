"""Wrong ways to use the current policy's actions on a buffer's steps."""

from autograder.authoring import Mistake
from solutions.hw5_off_policy.mistakes import hints

_DRAW = "torch.multinomial(pi, 1)"
_FUTURE = "torch.where(batch.terminated, 0.0, q_next)"
_MODE = (
    "All rows in one state get the same action. Is it an argmax, or does one random number serve "
    "the whole batch? Each row needs a draw of its own from the policy."
)
_UNIFORM = (
    "Your actions do not follow the policy: they are spread too evenly. Are they drawn uniformly, "
    "or through a softmax that is applied twice?"
)
_FIRST_ROW = "You draw every row's action from the first row's probabilities."

TARGET = [
    Mistake(
        "OP2",
        "You take the next action from the buffer, where an old policy put it. The target must "
        "say what the current policy would do next.",
        edits={_DRAW: "batch.actions[:, None]"},
    ),
    Mistake(
        "QL-max",
        "You bootstrap from the best action, as Q-learning does. This critic evaluates the actor.",
        edits={_DRAW: "critic(batch.next_states).argmax(1, keepdim=True)"},
    ),
    Mistake("likeliest", _MODE, edits={_DRAW: "pi.argmax(1, keepdim=True)"}),
    Mistake(
        "SA4",
        "You draw the next action in the current state. It is taken in s'.",
        edits={"actor(batch.next_states)": "actor(batch.states)"},
    ),
    Mistake(
        "same-state",
        "You bootstrap from the current state's values. The target looks one step ahead.",
        edits={"critic(batch.next_states)": "critic(batch.states)"},
    ),
    Mistake(
        "SA8",
        "You average over the actions evenly. The policy's probabilities should weight them.",
        edits={".gather(1, next_actions).squeeze(1)": ".mean(1)"},
    ),
    Mistake("uniform", _UNIFORM, edits={_DRAW: "torch.multinomial(torch.ones_like(pi), 1)"}),
    Mistake("AC3", _UNIFORM, edits={_DRAW: "torch.multinomial(pi.softmax(-1), 1)"}),
    Mistake("first-row", _FIRST_ROW, edits={_DRAW: "torch.multinomial(pi[:1].expand_as(pi), 1)"}),
    Mistake(
        "OP13",
        "You weight the drawn action's value by its probability. Drawing has done that already.",
        edits={"critic(batch.next_states).gather": "(pi * critic(batch.next_states)).gather"},
    ),
    Mistake("TD1", hints.PAST_THE_END, edits={_FUTURE: "q_next"}),
    Mistake(
        "TD2",
        hints.REWARD_MASKED,
        edits={"batch.rewards +": "batch.rewards * ~batch.terminated +"},
    ),
    Mistake("TD4", hints.MASK_INVERTED, edits={"0.0, q_next": "q_next, 0.0"}),
    Mistake("TD6", hints.NO_DISCOUNT, edits={"gamma * ": ""}),
    Mistake(
        "TD6-reward", hints.REWARD_DISCOUNTED, edits={"batch.rewards": "gamma * batch.rewards"}
    ),
    Mistake("AC6", hints.TARGET_NOT_CONSTANT, edits={"torch.no_grad()": "torch.enable_grad()"}),
    Mistake("AC8", hints.BROADCAST, edits={".squeeze(1)": ""}),
]

_ACTIONS = "torch.multinomial(log_pi.detach().exp(), 1)"
_PRODUCT = "(log_probs * q).mean()"
_TAKEN = "log_pi.gather(1, actions).squeeze(1)"
_Q = "critic(batch.states).gather(1, actions).squeeze(1).detach()"

ACTOR = [
    Mistake(
        "OP3",
        "You use the buffer's actions, which old policies chose. The policy gradient is an "
        "average over the current policy's.",
        edits={_ACTIONS: "batch.actions[:, None]"},
    ),
    Mistake("likeliest", _MODE, edits={_ACTIONS: "log_pi.argmax(1, keepdim=True)"}),
    Mistake(
        "greedy",
        _MODE,
        edits={_ACTIONS: "critic(batch.states).argmax(1, keepdim=True)"},
    ),
    Mistake("uniform", _UNIFORM, edits={"log_pi.detach().exp()": "torch.ones_like(log_pi)"}),
    Mistake(
        "first-row", _FIRST_ROW, edits={".detach().exp()": ".detach().exp()[:1].expand_as(log_pi)"}
    ),
    Mistake("AC1", hints.SIGN, edits={"return -": "return "}),
    Mistake(
        "AC2",
        "You multiply Q by the probability of a drawn action. It should be its logarithm.",
        edits={_PRODUCT: "(log_probs.exp() * q).mean()"},
    ),
    Mistake(
        "OP13",
        "You weight the drawn action's term by its probability. Drawing has done that already.",
        edits={_PRODUCT: "(log_probs.exp() * log_probs * q).mean()"},
    ),
    Mistake(
        "OP13-exact",
        "In your sum over the actions, gradient flows through the weights π as well as through "
        "log π. Only one of the two may carry it.",
        edits={_PRODUCT: "(log_pi.exp() * log_pi * critic(batch.states).detach()).sum(1).mean()"},
    ),
    Mistake(
        "AC13",
        "You take the drawn action's logit for its log-probability, so the other actions' logits "
        "get no gradient from it.",
        edits={_TAKEN: "actor(batch.states).gather(1, actions).squeeze(1)"},
    ),
    Mistake(
        "AC3",
        "A softmax is applied twice. The actor's outputs need exactly one.",
        edits={"log_softmax(actor(batch.states),": "log_softmax(actor(batch.states).softmax(-1),"},
    ),
    Mistake(
        "AC5",
        "The actor's loss sends gradient into the critic, through Q. Here Q is a constant.",
        edits={".squeeze(1).detach()": ".squeeze(1)"},
    ),
    Mistake("AC7", hints.NO_GRADIENT, edits={"(log_probs * q)": "(log_probs.detach() * q)"}),
    Mistake(
        "OP9",
        "Gradient flows through your drawn action as well as through log π, as it does with a "
        "straight-through sample. The score already accounts for the draw: ã is a constant.",
        edits={
            _TAKEN: "(chosen * log_pi).sum(1)",
            "    log_probs =": "    chosen = torch.zeros_like(log_pi).scatter(1, actions, 1.0)\n"
            "    chosen = chosen + log_pi.exp() - log_pi.exp().detach()\n    log_probs =",
            _Q: "(chosen * critic(batch.states).detach()).sum(1)",
        },
    ),
    Mistake(
        "next-states",
        "You improve the policy in the next states. The loss is about the states of the batch.",
        edits={
            "actor(batch.states)": "actor(batch.next_states)",
            "critic(batch.states)": "critic(batch.next_states)",
        },
    ),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}),
    # These average to no gradient and are mostly noise, so they come after any that fits exactly.
    Mistake(
        "OP3-value",
        "Your log π and your Q are about different actions: one is the buffer's, or a second "
        "draw. Both factors need the same fresh action.",
        edits={"actions).squeeze(1).detach()": "batch.actions[:, None]).squeeze(1).detach()"},
    ),
    Mistake("AC8", hints.UNPAIRED, edits={_TAKEN: "log_pi.gather(1, actions)"}),
    Mistake("AC9", hints.UNPAIRED, edits={_PRODUCT: "log_probs.mean() * q.mean()"}),
]
