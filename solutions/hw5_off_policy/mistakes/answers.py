"""Wrong answers to the pencil-and-paper questions."""

from autograder.authoring import Mistake

RATIOS = [
    Mistake(
        "clips-without-the-minimum",
        "You clipped every ratio. The objective is the smaller of the clipped and unclipped "
        "terms, so a move that made things worse is never forgiven.",
        statement="think that PPO always uses the clipped ratio, with no minimum",
        body='return {"objective": [2.4, 1.6, -1.2, -0.8], "with_gradient": set()}',
    ),
    Mistake(
        "minimum-before-multiplying",
        "You took the smaller ratio, and then multiplied. A negative advantage reverses the order.",
        statement="take PPO's minimum over the ratios, before multiplying by the advantage",
        body='return {"objective": [2.4, 1.0, -1.2, -0.6], "with_gradient": {"b", "d"}}',
    ),
    Mistake(
        "outside-the-band",
        "Your objectives are right. But a ratio outside the band loses its gradient only when "
        "the clipped term is the one that the minimum picks.",
        statement="think that every ratio outside PPO's clipping band loses its gradient",
        edits={'{"b", "c"}': "set()"},
    ),
]

BUFFER_VALUES = [
    Mistake(
        "v-learned-off-policy",
        "V(s₁) is fitted to the rewards that are in the buffer. Whose actions earned those?",
        statement="think that V fitted to an old policy's buffer gives the current policy's value",
        edits={'"v": 0.9 * 0.2': '"v": 0.9 * 0.7'},
    ),
    Mistake(
        "next-action-from-the-buffer",
        "Learning Q is not enough. Which policy chose the next actions that the buffer holds?",
        statement="think that Q fitted with the buffer's next actions gives the current policy's "
        "value",
        edits={'"q_stored": 0.9 * 0.2': '"q_stored": 0.9 * 0.7'},
    ),
    Mistake(
        "bootstraps-from-the-best-action",
        "A fresh action comes from the current policy, which does not always take the best one.",
        statement="bootstrap from the best action, and not from one that the current policy draws",
        edits={"0.9 * 0.7": "0.9"},
    ),
]

_DYNAMICS = "Once s and a are given, the reward and the next state depend on the task alone."
STALE = [
    Mistake(
        "stale-reward",
        _DYNAMICS,
        statement="think that a stored reward or next state goes stale when the policy changes",
        body='return "a"',
    ),
    Mistake(
        "stale-next-state",
        _DYNAMICS,
        statement="think that a stored reward or next state goes stale when the policy changes",
        body='return "b"',
    ),
    Mistake(
        "nothing-stale",
        "Which policies decided what is in the buffer?",
        statement="think that fresh actions make learning from a buffer fully on-policy",
        body='return "d"',
    ),
]

SOFT_TARGET = [
    Mistake(
        "bootstraps-from-trained-critics",
        "The target is made from the target copies.",
        statement="make SAC's target from the trained critics, and not from their target copies",
        edits={"(6, 4)": "(7, 9)"},
    ),
    Mistake(
        "averages-the-critics",
        "SAC trusts the lower of its two critics.",
        statement="average SAC's two critics instead of taking the lower",
        edits={"min(6, 4)": "5"},
    ),
    Mistake(
        "entropy-sign-reversed",
        "Mind the sign: an unlikely action has a negative log π, and earns a bonus.",
        statement="give the entropy bonus in SAC's target the wrong sign",
        edits={"- 0.2": "+ 0.2"},
    ),
    Mistake(
        "entropy-term-not-discounted",
        "The bonus is earned at s', a step later, so it is discounted too.",
        statement="leave the entropy bonus in SAC's target undiscounted",
        edits={"(min(6, 4) - 0.2 * -1.5)": "min(6, 4) - 0.2 * -1.5"},
    ),
]
