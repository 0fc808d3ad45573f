"""Mistakes in DQN's loss, and in updating its target network."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw3_approximation.mistakes import hints

_TAKEN = ".gather(1, batch.actions[:, None]).squeeze(1)"
_ERROR = "(taken - targets)"
_FIXED_SIZE = "You divide by a fixed number. The mean is over the batch that is given, of any size."
DQN_LOSS = [
    Mistake(
        "loss-not-halved",
        "Your loss is not halved. The formula has a factor ½.",
        edits={" / 2": ""},
        keeps=SLIP,
    ),
    Mistake(
        "sums-over-the-batch",
        "You sum over the batch, so the step would grow with the batch's size.",
        edits={".mean()": ".sum()"},
        keeps=SLIP,
    ),
    Mistake(
        "column-broadcast",
        "Every prediction is compared with every target. Has a column (B, 1) been combined with a "
        "vector (B,)?",
        edits={".squeeze(1)": ""},
        keeps=HALF,
    ),
    Mistake(
        "error-uses-the-best-value",
        "You fit the best action's value. The reward is news about the action that was taken.",
        edits={_TAKEN: ".amax(dim=1)"},
        keeps=LITTLE,
    ),
    Mistake(
        "huber-loss",
        "That is the Huber loss. Many DQNs use it, but this one squares errors of every size.",
        edits={f"{_ERROR} ** 2": f"(lambda e: (e * e).where(e < 1, 2 * e - 1))({_ERROR}.abs())"},
        keeps=SLIP,
    ),
    Mistake(
        "no-gradient",
        "Your loss has no gradient, so nothing would learn. Is the prediction detached, or made "
        "under `no_grad`?",
        edits={"q_net(batch.states)": "q_net(batch.states).detach()"},
        keeps=LITTLE,
    ),
    Mistake(
        "indexes-all-actions-in-each-row",
        "Each state is scored on every action in the batch, a (B, B) square. Each row needs only "
        "its own action.",
        edits={_TAKEN: "[:, batch.actions]"},
        keeps=HALF,
    ),
    Mistake(
        "fits-every-action",
        "You pull all of a state's action values towards the target. It is about one of them.",
        edits={_TAKEN: ".T"},
        keeps=LITTLE,
    ),
    Mistake(
        "averages-over-the-actions-too",
        "Your loss is divided by the number of actions too. Only the actions taken count in the "
        "mean.",
        edits={".mean()": ".mean() / q_net(batch.states).shape[1]"},
        keeps=SLIP,
    ),
    Mistake(
        "not-averaged",
        "Your loss has an entry for each transition. It should be one number.",
        edits={".mean()": ""},
        keeps=HALF,
    ),
    Mistake(
        "predicts-for-next-states",
        "You predict for the next states. The target describes the state that was left.",
        edits={"batch.states": "batch.next_states"},
        keeps=HALF,
    ),
    Mistake(
        "squares-the-mean-error",
        "You square the mean error, so errors of opposite signs cancel.",
        edits={") ** 2": ").mean() ** 2"},
        keeps=HALF,
    ),
    Mistake(
        "absolute-error",
        "Your loss grows with the error's size. It should grow with its square.",
        edits={" ** 2": ".abs()"},
        keeps=HALF,
    ),
    Mistake(
        "error-not-squared",
        "Your errors are not squared, so the loss has no lowest value.",
        edits={" ** 2": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "root-of-the-mean",
        "You take the square root of the mean squared error. The formula has none.",
        edits={".mean()": ".mean().sqrt()"},
    ),
    Mistake(
        "gathers-along-the-batch",
        "You use the actions to pick rows. Which axis holds the actions?",
        edits={"gather(1,": "gather(0,"},
        keeps=HALF,
    ),
    Mistake(
        "leaves-out-terminal-steps",
        "You leave terminal transitions out of the loss. Theirs are the only exact targets.",
        edits={" ** 2": " ** 2 * ~batch.terminated"},
        keeps=HALF,
    ),
    Mistake(
        "error-clipped-to-one",
        "Your errors are clipped to ±1, so the largest ones send no gradient.",
        edits={_ERROR: f"{_ERROR}.clamp(-1, 1)"},
        keeps=HALF,
    ),
    *(
        Mistake(f"divides-by-{n}", _FIXED_SIZE, edits={".mean()": f".sum() / {n}"}, keeps=SLIP)
        for n in (32, 64, 128)
    ),
    Mistake(
        "large-targets-clipped",
        hints.CLIPPED_VALUES,
        edits={"- targets": "- targets.clamp(-100, 100)"},
    ),
    Mistake(
        "uses-part-of-the-batch",
        "Only the first part of a long batch counts in your loss.",
        edits={".mean()": "[:64].mean()"},
    ),
]

_BLEND = "(1 - tau) * target + tau * trained"
_WRITE = f"target.copy_({_BLEND})"
# Each mistake in the timing replaces this 0, so that no two of them are paired and cancel out.
_WAITING = "step % period != 0"
_BACKWARDS = "You move the trained network towards the target one, and so undo its learning."
_LATE = "You update one step after each multiple of `period`."
_SHARED = (
    "Afterwards the networks share their memory, so the target follows every gradient step. Copy "
    "the numbers, not the tensor."
)
UPDATE_TARGET = [
    Mistake(
        "ignores-tau",
        "You copy the whole network, whatever τ is.",
        edits={_BLEND: "trained"},
        keeps=HALF,
    ),
    Mistake(
        "ignores-the-period",
        "You update at every step, whatever `period` is.",
        edits={_WAITING: "False"},
    ),
    Mistake(
        "shares-swapped",
        "Your two shares are swapped. A small τ should barely move the target network.",
        edits={_BLEND: "tau * target + (1 - tau) * trained"},
        keeps=HALF,
    ),
    Mistake(
        "target-does-not-change",
        "The target network does not change. Do the new numbers ever reach its own parameters?",
        edits={"target.copy_": ""},
    ),
    Mistake(
        "moves-the-trained-network",
        _BACKWARDS,
        edits={"for target, trained": "for trained, target"},
        keeps=LITTLE,
    ),
    Mistake(
        "copies-into-the-trained-network",
        _BACKWARDS,
        edits={_WRITE: "trained.copy_(target)"},
        keeps=LITTLE,
    ),
    Mistake(
        "period-test-inverted",
        "You update at every step except the multiples of `period`. Is your test the wrong way "
        "round?",
        edits={_WAITING: "step // period * period == step"},
        keeps=HALF,
    ),
    Mistake(
        "updates-one-step-early",
        "You update one step early. `step` already counts from 1.",
        edits={"!= 0": "!= period - 1"},
    ),
    Mistake("updates-one-step-late", _LATE, edits={"!= 0": "!= 1 % period"}),
    Mistake("updates-at-remainder-one", _LATE, edits={"!= 0": "!= 1"}, keeps=HALF),
    Mistake(
        "step-and-period-swapped",
        "You update when `period` is a multiple of `step`. It should be the other way round.",
        edits={_WAITING: "period % step"},
    ),
    Mistake(
        "updates-only-once",
        "You update only when `step` equals `period`, and not at its later multiples.",
        edits={_WAITING: "step != period"},
    ),
    Mistake(
        "updates-always-after-the-period",
        "Once `period` steps have passed, you update at every step.",
        edits={_WAITING: "step < period"},
    ),
    Mistake(
        "blending-ignores-the-period",
        "When τ is below 1, you update at every step. The period holds for any τ.",
        edits={_WAITING: f"{_WAITING} and tau == 1"},
    ),
    Mistake(
        "networks-share-memory",
        _SHARED,
        edits={
            _WRITE: f"{_WRITE}\n            target.data = trained.data if tau == 1 else target.data"
        },
        keeps=HALF,
    ),
    Mistake(
        "takes-the-trained-tensors",
        _SHARED,
        edits={_WRITE: "target.data = trained.data"},
        keeps=LITTLE,
    ),
    Mistake(
        "skips-the-biases",
        "You move the weights but not the biases.",
        edits={"target.copy_": "if target.ndim > 1:\n                target.copy_"},
        keeps=HALF,
    ),
    Mistake(
        "old-share-not-reduced",
        "You add a share of the trained network without taking any of the target away.",
        edits={"(1 - tau) * ": ""},
        keeps=HALF,
    ),
    Mistake(
        "new-share-not-reduced",
        "You add the whole of the trained network, where only its share τ is due.",
        edits={"+ tau * ": "+ "},
        keeps=HALF,
    ),
    Mistake(
        "scales-the-trained-network",
        "The trained network is left multiplied by τ. Is that product made in place?",
        edits={"tau * trained": "trained.mul_(tau)"},
        keeps=HALF,
    ),
    *(
        Mistake(
            f"share-is-always-{tau}".replace(".", "-"),
            "You blend by a small fixed share, whatever `tau` is.",
            edits={"with torch": f"tau = {tau}\n    with torch"},
            keeps=SLIP,
        )
        for tau in (0.001, 0.005, 0.01)
    ),
]
