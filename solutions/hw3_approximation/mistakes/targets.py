"""Mistakes in the targets of DQN and Double DQN."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw3_approximation.mistakes import hints

_MASK = "torch.where(batch.terminated, 0.0, future)"
_BACKUP = f"batch.rewards + gamma * {_MASK}"
_SQUARE = "Your result is a square. Has a column (B, 1) been combined with a vector (B,)?"
_TARGETS = [
    Mistake(
        "bootstraps-from-terminal", hints.TERMINAL_VALUE, edits={"0.0, future": "future, future"}
    ),
    Mistake(
        "target-carries-gradient",
        "Your targets carry gradient, so the loss could pull them towards the predictions. What "
        "should autograd know about them?",
        edits={"no_grad": "enable_grad"},
    ),
    Mistake(
        "terminal-mask-inverted",
        hints.INVERTED_MASK,
        edits={"(batch.terminated": "(~batch.terminated"},
        keeps=HALF,
    ),
    Mistake(
        "drops-the-last-reward",
        hints.MASKED_REWARD,
        edits={"batch.rewards": "batch.rewards * ~batch.terminated"},
    ),
    Mistake("column-broadcast", _SQUARE, edits={"future)": "future[:, None])"}, keeps=HALF),
    Mistake("masked-column-broadcast", _SQUARE, edits={_MASK: f"{_MASK}[:, None]"}, keeps=HALF),
    Mistake(
        "reward-column-broadcast",
        _SQUARE,
        edits={"batch.rewards": "batch.rewards[:, None]"},
        keeps=HALF,
    ),
    Mistake("next-value-not-discounted", hints.NO_DISCOUNT, edits={"gamma * ": ""}, keeps=HALF),
    Mistake(
        "evaluates-current-states",
        "You evaluate the states that were left. The target looks one step ahead.",
        edits={"target_net(batch.next_states)": "target_net(batch.states)"},
        keeps=HALF,
    ),
    Mistake(
        "overwrites-rewards",
        "You change the batch's rewards. Is your result written into them in place?",
        edits={"return ": "y = ", "future)\n": "future)\n        return batch.rewards.copy_(y)\n"},
    ),
    Mistake(
        "reward-discounted-too",
        hints.DISCOUNTED_REWARD,
        edits={"batch.rewards": "gamma * batch.rewards"},
        keeps=HALF,
    ),
    Mistake("discount-is-fixed", hints.FIXED_DISCOUNT, edits={"gamma * ": "0.99 * "}, keeps=SLIP),
    Mistake(
        "rewards-clipped",
        hints.CLIPPED_REWARD,
        edits={"batch.rewards": "batch.rewards.clamp(-1, 1)"},
        keeps=SLIP,
    ),
    Mistake("future-subtracted", hints.FUTURE_SUBTRACTED, edits={"+ gamma": "- gamma"}, keeps=HALF),
    Mistake("leaves-out-the-reward", hints.NO_REWARD, edits={"batch.rewards + ": ""}, keeps=LITTLE),
    Mistake(
        "one-terminal-masks-the-batch",
        "One terminal transition takes the future from the whole batch. Each has its own flag.",
        edits={"batch.terminated,": "batch.terminated.any(),"},
    ),
    Mistake(
        "negative-values-cut-off",
        "A next value below 0 counts as 0 in your target. Action values can be negative.",
        edits={"future)": "future.relu())"},
        keeps=SLIP,
    ),
    Mistake(
        "squeezes-a-batch-of-one",
        "For a batch of one your result has no dimension left. It should have the shape (1,).",
        edits={_BACKUP: f"({_BACKUP}).squeeze()"},
    ),
    Mistake(
        "large-targets-clipped",
        hints.CLIPPED_VALUES,
        edits={_BACKUP: f"({_BACKUP}).clamp(-100, 100)"},
    ),
    Mistake(
        "large-values-clipped", hints.CLIPPED_VALUES, edits={"future)": "future.clamp(-100, 100))"}
    ),
]
_BEST = ".amax(dim=1)"
_STORED_ACTION = (
    "You bootstrap from the stored action. It was chosen in another state, by an older policy."
)
_INDEX_AS_VALUE = "Your target holds the best action's index, where its value is needed."
_WRONG_AXIS = "You maximise over the batch. Which axis holds the actions?"
_WORST_ACTION = "You bootstrap from the worst next action, where the best is needed."
DQN_TARGETS = [
    Mistake(
        "maximum-over-whole-batch",
        "You take one maximum over the whole batch. Each transition has its own next state.",
        edits={_BEST: ".amax()"},
        keeps=HALF,
    ),
    Mistake("argmax-in-place-of-max", _INDEX_AS_VALUE, edits={"amax": "argmax"}, keeps=HALF),
    *_TARGETS,
    Mistake("maximum-along-the-batch", _WRONG_AXIS, edits={"dim=1": "dim=0"}, keeps=HALF),
    Mistake(
        "bootstraps-from-the-stored-action",
        _STORED_ACTION,
        edits={_BEST: ".gather(1, batch.actions[:, None])[:, 0]"},
        keeps=LITTLE,
    ),
    Mistake(
        "first-row-for-the-whole-batch",
        "Every transition gets the first one's next value. Is there an index too many?",
        edits={_BEST: f"{_BEST}[0]"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-the-mean",
        "You bootstrap from the mean of the next action values, where the best is needed.",
        edits={"amax": "mean"},
        keeps=LITTLE,
    ),
    Mistake("bootstraps-from-the-worst-action", _WORST_ACTION, edits={"amax": "amin"}, keeps=HALF),
]
_CHOOSER, _JUDGE = "best = q_net", "future = target_net"
DOUBLE_DQN_TARGETS = [
    Mistake(
        "target-network-chooses-and-evaluates",
        "The target network both chooses and evaluates, which is plain DQN.",
        edits={_CHOOSER: "best = target_net"},
        keeps=LITTLE,
    ),
    Mistake(
        "trained-network-chooses-and-evaluates",
        "The trained network both chooses and evaluates, so its luckiest error is believed.",
        edits={_JUDGE: "future = q_net"},
        keeps=LITTLE,
    ),
    Mistake(
        "roles-swapped",
        hints.SWAPPED_JOBS,
        edits={_CHOOSER: "best = target_net", _JUDGE: "future = q_net"},
        keeps=HALF,
    ),
    Mistake(
        "best-action-from-current-state",
        "You choose the action in the state that was left. It is to be taken in the next one.",
        edits={"q_net(batch.next_states)": "q_net(batch.states)"},
        keeps=HALF,
    ),
    *_TARGETS,
    Mistake(
        "indexes-all-actions-in-each-row",
        "Your result is a square: each next state is valued at every row's best action. It needs "
        "only its own.",
        edits={".gather(1, best).squeeze(1)": "[:, best[:, 0]]"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-the-stored-action",
        _STORED_ACTION,
        edits={"gather(1, best)": "gather(1, batch.actions[:, None])"},
        keeps=LITTLE,
    ),
    Mistake(
        "takes-the-smaller-value",
        "You take the smaller of the two networks' values. That is clipped double Q.",
        edits={".gather": ".minimum(q_net(batch.next_states)).gather"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-from-the-worst-action", _WORST_ACTION, edits={"argmax": "argmin"}, keeps=HALF
    ),
    Mistake(
        "left-frozen",
        "`q_net` is left frozen. It is the network that the next step has to train.",
        edits={"q_net(batch": "q_net.requires_grad_(False)(batch"},
    ),
]
