"""Wrong versions of SAC's three losses."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw5_off_policy.mistakes import hints

_NEXT_Q = "torch.minimum(*target_critics(batch.next_states, next_actions))"
_FUTURE = "torch.where(batch.terminated, 0.0, soft_value)"
_ERRORS = "((q1 - y).square() + (q2 - y).square()).mean() / 2"
_HIGHER = "You use the higher of the two critics. The second is there to curb the first's optimism."
_MEAN = "You average the two critics. SAC trusts the lower one, for each row."
_FIRST = "You use only one of the two critics. SAC trusts the lower one, for each row."
_FIXED_ALPHA = "Your entropy term is weighted by 0.2, whatever `alpha` is."
_BATCH_MINIMUM = "You take one minimum over the whole batch. Each row has its own lower critic."

CRITIC = [
    Mistake(
        "not-halved",
        "Your gradient is twice as large as it should be. Each squared error has a factor of ½.",
        edits={".mean() / 2": ".mean()"},
        keeps=SLIP,
    ),
    Mistake(
        "halved-twice",
        "Your gradient is half as large as it should be. The two critics' losses are added.",
        edits={".mean() / 2": ".mean() / 4"},
        keeps=SLIP,
    ),
    Mistake(
        "target-carries-gradient",
        hints.TARGET_NOT_CONSTANT,
        edits={"torch.no_grad()": "torch.enable_grad()"},
    ),
    Mistake(
        "next-action-from-the-buffer",
        "Your target uses the buffer's action at s'. Draw the next action from the current policy.",
        edits={"next_states, next_actions": "next_states, batch.actions"},
        keeps=HALF,
    ),
    Mistake(
        "next-action-from-current-state",
        "You draw the next action in the current state. It is taken in s'.",
        edits={"policy(batch.next_states)": "policy(batch.states)"},
        keeps=HALF,
    ),
    Mistake(
        "fresh-prediction",
        "You fit Q at a fresh action, but r and s' came from the action that is in the buffer.",
        edits={"batch.states, batch.actions": "batch.states, policy(batch.states)[0].detach()"},
        keeps=LITTLE,
    ),
    Mistake(
        "bootstraps-from-trained-critics",
        "You bootstrap from the critics that are being trained. The target uses their copies.",
        edits={"*target_critics": "*critics"},
        keeps=HALF,
    ),
    Mistake(
        "takes-the-higher-critic", _HIGHER, edits={"torch.minimum": "torch.maximum"}, keeps=HALF
    ),
    Mistake(
        "averages-the-critics",
        _MEAN,
        edits={_NEXT_Q: "sum(target_critics(batch.next_states, next_actions)) / 2"},
        keeps=HALF,
    ),
    Mistake(
        "uses-one-critic",
        _FIRST,
        edits={_NEXT_Q: "target_critics(batch.next_states, next_actions)[0]"},
        keeps=HALF,
    ),
    Mistake(
        "minimum-over-whole-batch", _BATCH_MINIMUM, edits={_NEXT_Q: f"{_NEXT_Q}.min()"}, keeps=HALF
    ),
    Mistake(
        "no-entropy-term",
        "Your target has no entropy term. These critics value future randomness as well as reward.",
        edits={" - alpha * next_log_probs": ""},
    ),
    Mistake(
        "entropy-sign-reversed",
        "Your entropy term has the wrong sign: it is −log π that measures entropy.",
        edits={"- alpha": "+ alpha"},
    ),
    Mistake(
        "entropy-term-not-discounted",
        "Your entropy term is outside the discount and the terminal mask. It is earned at s'.",
        edits={" - alpha * next_log_probs": "", _FUTURE: f"{_FUTURE} - alpha * next_log_probs"},
    ),
    Mistake(
        "entropy-term-survives-terminal",
        "Your entropy term survives a termination. No action is drawn in a terminal state.",
        edits={"0.0, soft_value": "-alpha * next_log_probs, soft_value"},
    ),
    Mistake("bootstraps-from-terminal", hints.PAST_THE_END, edits={_FUTURE: "soft_value"}),
    Mistake(
        "drops-the-last-reward",
        hints.REWARD_MASKED,
        edits={"batch.rewards +": "batch.rewards * ~batch.terminated +"},
    ),
    Mistake(
        "terminal-mask-inverted",
        hints.MASK_INVERTED,
        edits={"0.0, soft_value": "soft_value, 0.0"},
        keeps=HALF,
    ),
    Mistake("next-value-not-discounted", hints.NO_DISCOUNT, edits={"gamma * ": ""}, keeps=HALF),
    Mistake(
        "entropy-term-carries-gradient",
        "The target's Q is a constant, but its log π still sends gradient into the policy.",
        edits={
            "torch.no_grad()": "torch.enable_grad()",
            "q_next - alpha": "q_next.detach() - alpha",
        },
    ),
    Mistake(
        "no-gradient",
        hints.NO_GRADIENT,
        edits={_ERRORS: f"{_ERRORS.removesuffix(' / 2')}.detach() / 2"},
    ),
    Mistake(
        "column-broadcast",
        hints.BROADCAST,
        edits={"    q1, q2 =": "    y = y[:, None]\n    q1, q2 ="},
        keeps=HALF,
    ),
    Mistake(
        "rewards-broadcast",
        hints.BROADCAST,
        edits={"batch.rewards": "batch.rewards[:, None]"},
        keeps=HALF,
    ),
    Mistake(
        "lower-only",
        "You train only the lower critic of each row. The minimum is for the target; both learn.",
        edits={_ERRORS: "(torch.minimum(q1, q2) - y).square().mean() / 2"},
        keeps=HALF,
    ),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}, keeps=SLIP),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}, keeps=SLIP),
    Mistake("no-temperature", "The entropy term is not weighted by α.", edits={"alpha * ": ""}),
    Mistake("fixed-temperature", _FIXED_ALPHA, edits={"alpha * ": "0.2 * "}),
    Mistake(
        "entropy-at-current-state",
        "Your entropy term is that of the current state. It is earned at s'.",
        edits={"* next_log_probs": "* policy(batch.states)[1]"},
    ),
    Mistake(
        "mean-entropy",
        "Every row gets the batch's mean entropy term. Each has its own log π.",
        edits={"* next_log_probs": "* next_log_probs.mean()"},
    ),
    Mistake(
        "a-target-for-each-critic",
        "Each of your critics learns from its own copy alone. They share one target, from the "
        "lower copy.",
        body="""
        with torch.no_grad():
            next_actions, next_log_probs = policy(batch.next_states)
            q_next = torch.stack(target_critics(batch.next_states, next_actions))
            soft_value = q_next - alpha * next_log_probs
            y = batch.rewards + gamma * torch.where(batch.terminated, 0.0, soft_value)
        q1, q2 = critics(batch.states, batch.actions)
        return ((q1 - y[0]).square() + (q2 - y[1]).square()).mean() / 2
        """,
        keeps=HALF,
    ),
    Mistake(
        "same-state",
        "You bootstrap from the current state's values. The target looks one step ahead.",
        edits={"(batch.next_states, next_actions)": "(batch.states, next_actions)"},
        keeps=HALF,
    ),
    Mistake(
        "trains-one-critic",
        "Only the first of your critics gets a gradient. Both learn.",
        edits={" + (q2 - y).square()": ""},
        keeps=HALF,
    ),
    Mistake(
        "huber-loss",
        "Large errors count no more in your gradient than an error of 1, as under the Huber loss. "
        "This loss is the squared error.",
        edits={
            "(q1 - y).square() + (q2 - y).square()": (
                "sum(2 * nn.functional.smooth_l1_loss(q, y, reduction='none') for q in (q1, q2))"
            ),
        },
        keeps=SLIP,
    ),
    Mistake(
        "rewards-clipped",
        hints.REWARDS_CLIPPED,
        edits={"batch.rewards": "batch.rewards.clamp(-1, 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "target-capped",
        hints.CAPPED,
        edits={"    q1, q2 =": "    y = y.clamp(-100, 100)\n    q1, q2 ="},
    ),
    Mistake(
        "constant-seed",
        hints.SEEDED,
        edits={"    with torch": "    torch.manual_seed(0)\n    with torch"},
    ),
]

_Q = "torch.minimum(*critics(batch.states, actions))"
_NO_PATH = (
    "Q sends no gradient to the policy. Its action is detached, or is the buffer's, or Q itself "
    "is a constant. The slope of Q along a fresh action is what tells this actor where to go."
)

ACTOR = [
    Mistake(
        "sample-detached",
        _NO_PATH,
        edits={"batch.states, actions": "batch.states, actions.detach()"},
    ),
    Mistake(
        "action-from-the-buffer",
        _NO_PATH,
        edits={"batch.states, actions": "batch.states, batch.actions"},
    ),
    Mistake(
        "score-function-loss",
        "You multiply by log π, as the score-function loss does, but these actions carry their own "
        "gradient. A reparameterised loss needs no score.",
        edits={"- q)": "- log_probs * q.detach())"},
    ),
    Mistake(
        "weights-the-draw-by-probability",
        "You weight each drawn action's term by its density. Drawing has done that already.",
        edits={"(alpha * log_probs - q)": "(log_probs.exp() * (alpha * log_probs - q))"},
        keeps=HALF,
    ),
    Mistake(
        "takes-the-higher-critic", _HIGHER, edits={"torch.minimum": "torch.maximum"}, keeps=HALF
    ),
    Mistake(
        "averages-the-critics",
        _MEAN,
        edits={_Q: "sum(critics(batch.states, actions)) / 2"},
        keeps=HALF,
    ),
    Mistake("uses-one-critic", _FIRST, edits={_Q: "critics(batch.states, actions)[0]"}, keeps=HALF),
    Mistake("minimum-over-whole-batch", _BATCH_MINIMUM, edits={_Q: f"{_Q}.min()"}, keeps=HALF),
    Mistake("sign-reversed", hints.SIGN, edits={"return (": "return -("}),
    Mistake(
        "entropy-sign-reversed",
        "You penalise entropy. A loss that goes down should push log π down.",
        edits={"(alpha *": "(-alpha *"},
    ),
    Mistake(
        "no-entropy",
        "No gradient comes from the entropy term: it is missing, or log π is detached.",
        edits={"alpha * log_probs ": ""},
        keeps=HALF,
    ),
    Mistake("no-temperature", "The entropy term is not weighted by α.", edits={"alpha * ": ""}),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}, keeps=SLIP),
    Mistake("fixed-temperature", _FIXED_ALPHA, edits={"alpha * ": "0.2 * "}),
    Mistake(
        "q-sign-reversed",
        "Your policy moves towards lower Q. A loss that goes down should push Q up.",
        edits={"- q)": "+ q)"},
        keeps=HALF,
    ),
    Mistake(
        "entropy-weighted-by-density",
        "Your entropy term is π log π. Drawing the actions has weighted them by π already.",
        edits={"* log_probs": "* log_probs.exp() * log_probs"},
    ),
    Mistake(
        "next-states",
        "You improve the policy in the next states. The loss is about the states of the batch.",
        edits={
            "policy(batch.states)": "policy(batch.next_states)",
            "critics(batch.states": "critics(batch.next_states",
        },
        keeps=HALF,
    ),
    Mistake(
        "constant-seed",
        hints.SEEDED,
        edits={"    actions, log_probs =": "    torch.manual_seed(0)\n    actions, log_probs ="},
    ),
]

TEMPERATURE = [
    Mistake(
        "temperature-sign-reversed",
        "Your α moves the wrong way. When the entropy is below its target, should α rise or fall?",
        edits={"return log_alpha": "return -log_alpha"},
    ),
    Mistake(
        "entropy-sign",
        "Your entropy has the wrong sign: it is the mean of −log π.",
        edits={"-log_probs": "log_probs"},
        keeps=HALF,
    ),
    Mistake(
        "target-sign",
        "You add the target, so the entropy would settle at its negative.",
        edits={"- target_entropy": "+ target_entropy"},
        keeps=HALF,
    ),
    Mistake(
        "alpha-in-place-of-log-alpha",
        "Your factor is α, which some authors use. This homework's is log α.",
        edits={"log_alpha *": "log_alpha.exp() *"},
        keeps=SLIP,
    ),
    Mistake(
        "entropy-not-constant",
        "This loss sends gradient into the policy, through log π. It should only tune α.",
        edits={".detach()": ""},
    ),
    Mistake("no-gradient", hints.NO_GRADIENT, edits={"log_alpha *": "log_alpha.detach() *"}),
    Mistake(
        "sum",
        hints.SUM,
        edits={"return log_alpha": "return len(log_probs) * log_alpha"},
    ),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}, keeps=SLIP),
    Mistake(
        "entropy-is-a-sum",
        "Your entropy is B times too large. It is a mean over the batch.",
        edits={".mean()": ".sum()"},
        keeps=SLIP,
    ),
    Mistake(
        "no-target",
        "The target entropy has no effect on your gradient. Is it inside the bracket that log α "
        "multiplies?",
        edits={" - target_entropy": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "entropy-weighted-by-density",
        "Your entropy is the mean of −π log π. Drawing the actions has weighted them by π already.",
        edits={"-log_probs.": "-(log_probs.exp() * log_probs)."},
        keeps=HALF,
    ),
]
