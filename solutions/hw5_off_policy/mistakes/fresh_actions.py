"""Wrong ways to use the current policy's actions on a buffer's steps."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw5_off_policy.mistakes import hints

_DRAW = "torch.multinomial(pi, 1)"
_ONE_DRAW = "({}.cumsum(1)[:, :-1] < torch.rand(())).sum(1, keepdim=True)"
_FUTURE = "torch.where(batch.terminated, 0.0, q_next)"
_MODE = (
    "All rows in one state get the same action. Is it an argmax, or does one random number serve "
    "the whole batch? Each row needs a draw of its own from the policy."
)
_UNIFORM = (
    "Your actions do not follow the policy: they are spread too evenly. Are they drawn uniformly, "
    "in proportion to the logits, or through a softmax that is applied twice?"
)
_DAMPED = (
    "Your gradient is damped, as if by a probability. Does π stand where log π belongs, or is a "
    "softmax applied twice?"
)
_FIRST_ROW = "You draw every row's action from the first row's probabilities."

TARGET = [
    Mistake(
        "next-action-from-the-buffer",
        "Your next action is the one in the buffer, where an old policy put it. The target must "
        "say what the current policy would do next.",
        edits={_DRAW: "batch.actions[:, None]"},
        keeps=LITTLE,
    ),
    Mistake(
        "bootstraps-from-the-best-action",
        "You bootstrap from the best action, as Q-learning does. This critic evaluates the actor.",
        edits={_DRAW: "critic(batch.next_states).argmax(1, keepdim=True)"},
        keeps=LITTLE,
    ),
    Mistake("likeliest", _MODE, edits={_DRAW: "pi.argmax(1, keepdim=True)"}, keeps=HALF),
    Mistake(
        "next-action-from-current-state",
        "You draw the next action in the current state. It is taken in s'.",
        edits={"actor(batch.next_states)": "actor(batch.states)"},
        keeps=HALF,
    ),
    Mistake(
        "same-state",
        "You bootstrap from the current state's values. The target looks one step ahead.",
        edits={"critic(batch.next_states)": "critic(batch.states)"},
        keeps=HALF,
    ),
    Mistake(
        "averages-actions-equally",
        "You average over the actions evenly. The policy's probabilities should weight them.",
        edits={".gather(1, next_actions).squeeze(1)": ".mean(1)"},
        keeps=LITTLE,
    ),
    Mistake(
        "uniform",
        _UNIFORM,
        edits={_DRAW: "torch.multinomial(torch.ones_like(pi), 1)"},
        keeps=HALF,  # noise can take it for the next one, so they must cost the same
    ),
    Mistake(
        "softmax-twice", _UNIFORM, edits={_DRAW: "torch.multinomial(pi.softmax(-1), 1)"}, keeps=HALF
    ),
    Mistake(
        "first-row",
        _FIRST_ROW,
        edits={_DRAW: "torch.multinomial(pi[:1].expand_as(pi), 1)"},
        keeps=HALF,
    ),
    Mistake(
        "weights-the-draw-by-probability",
        "You weight the drawn action's value by its probability. Drawing has done that already.",
        edits={"critic(batch.next_states).gather": "(pi * critic(batch.next_states)).gather"},
    ),
    Mistake("bootstraps-from-terminal", hints.PAST_THE_END, edits={_FUTURE: "q_next"}),
    Mistake(
        "drops-the-last-reward",
        hints.REWARD_MASKED,
        edits={"batch.rewards +": "batch.rewards * ~batch.terminated +"},
    ),
    Mistake(
        "terminal-mask-inverted",
        hints.MASK_INVERTED,
        edits={"0.0, q_next": "q_next, 0.0"},
        keeps=HALF,
    ),
    Mistake("next-value-not-discounted", hints.NO_DISCOUNT, edits={"gamma * ": ""}, keeps=HALF),
    Mistake(
        "reward-discounted-too",
        hints.REWARD_DISCOUNTED,
        edits={"batch.rewards": "gamma * batch.rewards"},
        keeps=HALF,
    ),
    Mistake(
        "target-carries-gradient",
        hints.TARGET_NOT_CONSTANT,
        edits={"torch.no_grad()": "torch.enable_grad()"},
    ),
    Mistake("column-broadcast", hints.BROADCAST, edits={".squeeze(1)": ""}),
    Mistake(
        "mean-over-actions",
        "Your next value is too small by the number of actions. An expectation is a weighted sum, "
        "not a weighted mean.",
        edits={"gamma * ": "gamma / pi.shape[1] * "},
        keeps=SLIP,
    ),
    Mistake(
        "no-reward",
        "Your target leaves out the reward.",
        edits={"batch.rewards + ": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "rewards-clipped",
        hints.REWARDS_CLIPPED,
        edits={"batch.rewards": "batch.rewards.clamp(-1, 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "logits-as-probabilities",
        _UNIFORM,
        edits={"(pi, 1)": "(actor(batch.next_states).clamp(min=0), 1)"},
        keeps=HALF,
    ),
    Mistake("target-capped", hints.CAPPED, edits={"0.0, q_next": "0.0, q_next.clamp(-100, 100)"}),
    Mistake(
        "constant-seed",
        hints.SEEDED,
        edits={"    with torch": "    torch.manual_seed(0)\n    with torch"},
    ),
    Mistake("rows-share-one-draw", _MODE, edits={_DRAW: _ONE_DRAW.format("pi")}),
]

_ACTIONS = "torch.multinomial(log_pi.detach().exp(), 1)"
_UNRELATED = (
    "Your gradient averages to nothing, as when log π and Q are not about the same action. Is one "
    "of them the buffer's, a second draw, or another row's? Print the shape of each, too."
)
_PRODUCT = "(log_probs * q).mean()"
_TAKEN = "log_pi.gather(1, actions).squeeze(1)"

ACTOR = [
    Mistake(
        "action-from-the-buffer",
        "You use the buffer's actions, which old policies chose. The policy gradient is an "
        "average over the current policy's.",
        edits={_ACTIONS: "batch.actions[:, None]"},
        keeps=LITTLE,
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
    Mistake("sign-reversed", hints.SIGN, edits={"return -": "return "}, keeps=HALF),
    Mistake(
        "probability-in-place-of-log",
        _DAMPED,
        edits={_PRODUCT: "(log_probs.exp() * q).mean()"},
    ),
    Mistake(
        "weights-the-draw-by-probability",
        "You weight the drawn action's term by its probability. Drawing has done that already.",
        edits={_PRODUCT: "(log_probs.exp() * log_probs * q).mean()"},
    ),
    Mistake(
        "gradient-through-the-weights",
        "In your sum over the actions, gradient flows through the weights π as well as through "
        "log π. Only one of the two may carry it.",
        edits={_PRODUCT: "(log_pi.exp() * log_pi * critic(batch.states).detach()).sum(1).mean()"},
        keeps=HALF,
    ),
    Mistake(
        "only-chosen-logit-gets-gradient",
        "You take the drawn action's logit for its log-probability, so the other actions' logits "
        "get no gradient from it.",
        edits={_TAKEN: "actor(batch.states).gather(1, actions).squeeze(1)"},
    ),
    Mistake(
        "softmax-twice",
        _DAMPED,
        edits={"log_softmax(actor(batch.states),": "log_softmax(actor(batch.states).softmax(-1),"},
    ),
    Mistake(
        "q-carries-gradient",
        "The actor's loss sends gradient into the critic, through Q. Here Q is a constant.",
        edits={".squeeze(1).detach()": ".squeeze(1)"},
    ),
    Mistake(
        "no-gradient", hints.NO_GRADIENT, edits={"(log_probs * q)": "(log_probs.detach() * q)"}
    ),
    Mistake(
        "gradient-through-the-drawn-action",
        "Gradient flows through your drawn action as well as through log π, as it does with a "
        "straight-through sample. The score already accounts for the draw: ã is a constant.",
        body="""
        log_pi = torch.log_softmax(actor(batch.states), dim=-1)
        actions = torch.multinomial(log_pi.detach().exp(), 1)
        chosen = torch.zeros_like(log_pi).scatter(1, actions, 1.0)
        chosen = chosen + log_pi.exp() - log_pi.exp().detach()
        log_probs = (chosen * log_pi).sum(1)
        q = (chosen * critic(batch.states).detach()).sum(1)
        return -(log_probs * q).mean()
        """,
    ),
    Mistake(
        "next-states",
        "You improve the policy in the next states. The loss is about the states of the batch.",
        edits={
            "actor(batch.states)": "actor(batch.next_states)",
            "critic(batch.states)": "critic(batch.next_states)",
        },
        keeps=HALF,
    ),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}, keeps=SLIP),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}, keeps=SLIP),
    # These three average to no gradient and are mostly noise, so they come after the exact ones.
    Mistake(
        "q-of-the-buffers-action",
        _UNRELATED,
        edits={"actions).squeeze(1).detach()": "batch.actions[:, None]).squeeze(1).detach()"},
    ),
    Mistake("column-broadcast", _UNRELATED, edits={_TAKEN: "log_pi.gather(1, actions)"}),
    Mistake("product-of-means", _UNRELATED, edits={_PRODUCT: "log_probs.mean() * q.mean()"}),
    Mistake(
        "mean-over-actions",
        "Your gradient is too small by the number of actions. An expectation is a weighted sum, "
        "not a weighted mean.",
        edits={".mean()": ".mean() / log_pi.shape[1]"},
        keeps=SLIP,
    ),
    Mistake(
        "constant-seed",
        hints.SEEDED,
        edits={"    log_pi =": "    torch.manual_seed(0)\n    log_pi ="},
    ),
    Mistake("rows-share-one-draw", _MODE, edits={_ACTIONS: _ONE_DRAW.format("log_pi.exp()")}),
]
