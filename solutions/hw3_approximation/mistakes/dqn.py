"""Mistakes in DQN's acting, targets, loss and target network."""

from autograder.authoring import Mistake
from solutions.hw3_approximation.mistakes.hints import (
    DISCOUNTED_REWARD,
    INVERTED_MASK,
    MASKED_REWARD,
    NO_DISCOUNT,
    SWAPPED_JOBS,
    TERMINAL_VALUE,
)

_EXPLORE = "int(rng.integers(len(q)))"
_NO_EXPLORING = (
    "In a given state you always return the same action. Is ε used, and does each call draw new "
    "random numbers?"
)
DQN_ACTION = [
    Mistake(
        "epsilon-is-the-greedy-chance",
        "You act greedily with probability ε. That is the chance of exploring.",
        edits={"< epsilon": "> epsilon"},
    ),
    Mistake(
        "explores-only-other-actions",
        "You never explore with the greedy action. Exploring is uniform over all of them.",
        edits={_EXPLORE: "int(q.argmax() + 1 + rng.integers(len(q) - 1)) % len(q)"},
    ),
    Mistake(
        "never-explores-the-last-action",
        "You never explore the last action. The upper bound of `rng.integers` is already excluded.",
        edits={"len(q)": "len(q) - 1"},
    ),
    Mistake(
        "assumes-two-actions",
        "You explore among two actions. CartPole has two; how many has this network?",
        edits={"len(q)": "2"},
    ),
    Mistake(
        "explores-only-action-zero",
        "You always explore with action 0. The first axis of the network's output is the batch.",
        edits={"len(q)": "1"},
    ),
    Mistake(
        "one-draw-used-twice",
        "You use one random number both to decide and to choose. Once it is known to be below ε, "
        "it is no longer uniform.",
        edits={"rng.random()": "(u := rng.random())", _EXPLORE: "int(u * len(q))"},
    ),
    Mistake(
        "reseeds-every-call",
        _NO_EXPLORING,
        above="import numpy as np",
        edits={"    if rng": "    rng = np.random.default_rng(0)\n    if rng"},
    ),
    Mistake(
        "returns-the-value-not-the-action",
        "You return the largest value. The action is its index.",
        edits={"int(q.argmax())": "q.max().item()"},
    ),
    Mistake("never-explores", _NO_EXPLORING, edits={"< epsilon": "< 0"}),
]

_MASK = "torch.where(batch.terminated, 0.0, future)"
_BACKUP = f"batch.rewards + gamma * {_MASK}"
_TARGETS = [
    Mistake("bootstraps-from-terminal", TERMINAL_VALUE, edits={_MASK: "future"}),
    Mistake(
        "drops-the-last-reward",
        MASKED_REWARD,
        edits={_BACKUP: "(batch.rewards + gamma * future) * ~batch.terminated"},
    ),
    Mistake("terminal-mask-inverted", INVERTED_MASK, edits={_MASK: "future * batch.terminated"}),
    Mistake("next-value-not-discounted", NO_DISCOUNT, edits={"gamma * ": ""}),
    Mistake(
        "reward-discounted-too",
        DISCOUNTED_REWARD,
        edits={_BACKUP: f"gamma * (batch.rewards + {_MASK})"},
    ),
    Mistake(
        "target-carries-gradient",
        "Your targets carry gradient, so the loss could pull them towards the predictions. Their "
        "values are right; what should autograd know about them?",
        edits={"no_grad": "enable_grad"},
    ),
    Mistake(
        "column-broadcast",
        "Your result is a square. A column (B, 1) and a vector (B,) broadcast to (B, B).",
        edits={_MASK: f"{_MASK}[:, None]"},
    ),
    Mistake(
        "returns-a-column",
        "Your targets are a column (B, 1). In the loss, that would broadcast against a vector.",
        edits={_BACKUP: f"({_BACKUP})[:, None]"},
    ),
    Mistake(
        "evaluates-current-states",
        "You evaluate the states that were left. The target looks one step ahead.",
        edits={"target_net(batch.next_states)": "target_net(batch.states)"},
    ),
    Mistake(
        "overwrites-rewards",
        "You write into the batch's rewards. `+=` on a tensor works in place.",
        edits={_BACKUP: f"batch.rewards.add_(gamma * {_MASK})"},
    ),
]
_BEST = ".amax(dim=1)"
_STORED_ACTION = (
    "You bootstrap from the stored action. It was chosen in another state, by an older policy."
)
DQN_TARGETS = [
    *_TARGETS,
    Mistake(
        "bootstraps-from-the-stored-action",
        _STORED_ACTION,
        edits={_BEST: ".gather(1, batch.actions[:, None])[:, 0]"},
    ),
    Mistake(
        "argmax-in-place-of-max",
        "Your target holds the best action's index, where its value is needed.",
        edits={_BEST: ".argmax(dim=1)"},
    ),
    Mistake(
        "maximum-over-whole-batch",
        "You take one maximum over the whole batch. Each transition has its own next state.",
        edits={_BEST: ".max()"},
    ),
    Mistake(
        "maximum-along-the-batch",
        "You maximise over the batch. Which axis holds the actions?",
        edits={_BEST: ".amax(dim=0)"},
    ),
]
_CHOOSER, _JUDGE = "best = q_net", "future = target_net"
DOUBLE_DQN_TARGETS = [
    Mistake(
        "left-frozen",
        "You freeze `q_net` and leave it so. It is the network that the next step has to train.",
        edits={"q_net(batch": "q_net.requires_grad_(False)(batch"},
    ),
    *_TARGETS,
    Mistake(
        "trained-network-chooses-and-evaluates",
        "The trained network both chooses and evaluates, so its luckiest error is believed.",
        edits={_JUDGE: "future = q_net"},
    ),
    Mistake(
        "roles-swapped",
        SWAPPED_JOBS,
        edits={_CHOOSER: "best = target_net", _JUDGE: "future = q_net"},
    ),
    Mistake(
        "target-network-chooses-and-evaluates",
        "The target network both chooses and evaluates, which is plain DQN.",
        edits={_CHOOSER: "best = target_net"},
    ),
    Mistake(
        "takes-the-smaller-value",
        "You take the smaller of the two networks' values. That is clipped double Q.",
        edits={".gather": ".minimum(q_net(batch.next_states)).gather"},
    ),
    Mistake(
        "best-action-from-current-state",
        "You choose the action in the state that was left, and evaluate it in the next one.",
        edits={"q_net(batch.next_states)": "q_net(batch.states)"},
    ),
    Mistake(
        "bootstraps-from-the-stored-action",
        _STORED_ACTION,
        edits={"gather(1, best)": "gather(1, batch.actions[:, None])"},
    ),
]

_TAKEN = ".gather(1, batch.actions[:, None]).squeeze(1)"
_SQUARES = "((taken - targets) ** 2)"
DQN_LOSS = [
    Mistake(
        "error-uses-the-best-value",
        "You fit the best action's value. The reward is news about the action that was taken.",
        edits={_TAKEN: ".amax(dim=1)"},
    ),
    Mistake(
        "column-broadcast",
        "Every prediction is compared with every target. A column (B, 1) and a vector (B,) "
        "broadcast to (B, B).",
        edits={".squeeze(1)": ""},
    ),
    Mistake(
        "indexes-all-actions-in-each-row",
        "Indexing with `[:, actions]` gives every row all of the actions, a (B, B) square. Each "
        "row needs only its own.",
        edits={_TAKEN: "[:, batch.actions]"},
    ),
    Mistake(
        "fits-every-action",
        "You pull all of a state's action values towards the target. It is about one of them.",
        edits={_TAKEN: ".T"},
    ),
    Mistake(
        "predicts-for-next-states",
        "You predict for the next states. The target describes the state that was left.",
        edits={"batch.states": "batch.next_states"},
    ),
    Mistake(
        "no-gradient",
        "Your loss has the right value but no gradient, so nothing would learn. Is the prediction "
        "detached, or made under `no_grad`?",
        edits={"(taken - ": "(taken.detach() - "},
    ),
    Mistake("loss-not-halved", "Your loss is twice as large as asked for.", edits={" / 2": ""}),
    Mistake(
        "sums-over-the-batch",
        "You sum over the batch, so the step would grow with the batch's size.",
        edits={".mean()": ".sum()"},
    ),
    Mistake(
        "huber-loss",
        "That is the Huber loss. Many DQNs use it, but this one squares errors of every size.",
        edits={f"{_SQUARES}.mean() / 2": "nn.functional.smooth_l1_loss(taken, targets)"},
    ),
    Mistake(
        "squares-the-mean-error",
        "You square the mean error, so errors of opposite signs cancel.",
        edits={f"{_SQUARES}.mean()": "(taken - targets).mean() ** 2"},
    ),
    Mistake(
        "leaves-out-terminal-steps",
        "You leave terminal transitions out of the loss. Theirs are the only exact targets.",
        edits={_SQUARES: f"({_SQUARES} * ~batch.terminated)"},
    ),
]

_BLEND = "(1 - tau) * target + tau * trained"
_WAITING = "step % period != 0"
UPDATE_TARGET = [
    Mistake(
        "shares-swapped",
        "Your two shares are swapped. A small τ should barely move the target network.",
        edits={_BLEND: "tau * target + (1 - tau) * trained"},
    ),
    Mistake(
        "period-test-inverted",
        "You update at every step except the multiples of `period`. A remainder of 0 is false.",
        edits={_WAITING: "not step % period"},
    ),
    Mistake(
        "ignores-the-period",
        "You update at every step, whatever `period` is.",
        edits={_WAITING: "False"},
    ),
    Mistake(
        "updates-one-step-early",
        "You update one step early. `step` already counts from 1.",
        edits={_WAITING: "(step + 1) % period"},
    ),
    Mistake("ignores-tau", "You copy the whole network, whatever τ is.", edits={_BLEND: "trained"}),
    Mistake(
        "only-rebinds-the-name",
        "The target network does not change. Assigning to a name only rebinds that name; the "
        "parameter has to be written to.",
        edits={f"target.copy_({_BLEND})": f"target = {_BLEND}"},
    ),
    Mistake(
        "moves-the-trained-network",
        "You move the trained network towards the target one, and so undo its learning.",
        edits={"for target, trained": "for trained, target"},
    ),
    Mistake(
        "networks-share-memory",
        "After your copy the networks share their memory, so the target follows every gradient "
        "step. Copy the numbers, not the tensor.",
        edits={f"target.copy_({_BLEND})": f"target.data = trained.data if tau == 1 else {_BLEND}"},
    ),
    Mistake(
        "skips-the-biases",
        "You move the weights but not the biases.",
        edits={"target.copy_": "if target.ndim > 1:\n                target.copy_"},
    ),
    Mistake(
        "old-share-not-reduced",
        "You add a share of the trained network without taking any of the target away.",
        edits={"(1 - tau) * ": ""},
    ),
]
