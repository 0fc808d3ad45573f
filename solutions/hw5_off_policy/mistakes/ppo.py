"""Wrong surrogate losses, KL penalties, λ-returns and PPO updates."""

from autograder.authoring import Mistake
from solutions.hw5_off_policy.mistakes import hints

_RATIO = "torch.exp(log_probs - old_log_probs)"

_RATIOS = [
    Mistake(
        "PP1",
        "Your ratio is upside down. The weight should be large for an action that the current "
        "policy likes more than the old one did.",
        edits={_RATIO: "torch.exp(old_log_probs - log_probs)"},
    ),
    Mistake(
        "PP2-divided",
        "You divide one log-probability by the other. The ratio is of the probabilities.",
        edits={_RATIO: "log_probs / old_log_probs"},
    ),
    Mistake(
        "PP9",
        "You multiply by log π as well as by the ratio. Since ∇ρ = ρ ∇log π, the ratio already "
        "brings the score with it.",
        edits={"ratios = ": "advantages = advantages * log_probs\n    ratios = "},
    ),
    Mistake("AC1", hints.SIGN, edits={"return -": "return "}),
    Mistake("AC7", hints.NO_GRADIENT, edits={_RATIO: f"{_RATIO}.detach()"}),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}),
    Mistake(
        "normalised",
        hints.NORMALISED,
        edits={
            "ratios = ": "advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)"
            "\n    ratios = "
        },
    ),
]

_UNWEIGHTED = (
    "Your gradient is the on-policy one, as if every ratio were 1. Either the log of the ratio is "
    "never exponentiated, or `old_log_probs` is not what you compare with."
)
_OWN_PAST = {"- old_log_probs": "- log_probs.detach()"}

IMPORTANCE = [
    *_RATIOS,
    Mistake("PP2", _UNWEIGHTED, edits={_RATIO: "log_probs - old_log_probs"}),
    Mistake("PP3", _UNWEIGHTED, edits=_OWN_PAST),
    Mistake("AC8", hints.UNPAIRED, edits={"(ratios *": "(ratios[:, None] *"}),
    Mistake("AC9", hints.UNPAIRED, edits={"(ratios * advantages)": "ratios.mean() * advantages"}),
    Mistake(
        "AC2",
        "You weight by the current probability alone. How often did the old policy try the action?",
        edits={" - old_log_probs": ""},
    ),
]

_MINIMUM = "torch.minimum(ratios * advantages, clipped * advantages)"
_BAND = "ratios.clamp(1 - clip, 1 + clip)"
_WRONG_BAND = "The band is not where it should be: it is for the ratio, from 1 − ε to 1 + ε."

CLIP = [
    *_RATIOS,
    Mistake(
        "PP2",
        "Your ratio is a difference of logarithms. It is never exponentiated.",
        edits={_RATIO: "log_probs - old_log_probs"},
    ),
    Mistake(
        "PP3",
        "Every ratio of yours is 1, so nothing is weighted or clipped. Use `old_log_probs`.",
        edits=_OWN_PAST,
    ),
    Mistake(
        "PP4",
        "You clip without taking the minimum. A sample that has moved the wrong way beyond the "
        "band then has no gradient to bring it back.",
        edits={_MINIMUM: "(clipped * advantages)"},
    ),
    Mistake(
        "PP5",
        "You take the smaller ratio, and then multiply by the advantage. A negative advantage "
        "reverses which term is the smaller.",
        edits={_MINIMUM: "(torch.minimum(ratios, clipped) * advantages)"},
    ),
    Mistake(
        "PP6",
        "You keep the more hopeful of the two terms. Negating them turns a minimum into a maximum.",
        edits={f"-{_MINIMUM}": "torch.minimum(-ratios * advantages, -clipped * advantages)"},
    ),
    Mistake(
        "PP7-product",
        "You clip the product of ratio and advantage. Only the ratio belongs near 1.",
        edits={"clipped * advantages": "(ratios * advantages).clamp(1 - clip, 1 + clip)"},
    ),
    Mistake("PP7-zero", _WRONG_BAND, edits={_BAND: "ratios.clamp(-clip, clip)"}),
    Mistake(
        "log-band",
        _WRONG_BAND,
        edits={_BAND: "(log_probs - old_log_probs).clamp(-clip, clip).exp()"},
    ),
    Mistake(
        "fixed-band", "You use ε = 0.2 whatever `clip` is.", edits={_BAND: "ratios.clamp(0.8, 1.2)"}
    ),
    Mistake(
        "PP8",
        "You average each term and then take one minimum. Each sample needs a minimum of its own.",
        edits={
            _MINIMUM: "torch.minimum((ratios * advantages).mean(), (clipped * advantages).mean())"
        },
    ),
    Mistake(
        "unclipped",
        "Nothing is clipped: an action keeps its gradient however far it has been pushed.",
        edits={_BAND: "ratios"},
    ),
    Mistake("AC8", hints.BROADCAST, edits={_RATIO: f"{_RATIO}[:, None]"}),
]

_TERMS = "log_pi_old.exp() * (log_pi_old - log_pi)"
_LOG_PI = "torch.log_softmax(logits, dim=-1)"
_LOG_PI_OLD = "torch.log_softmax(old_logits, dim=-1)"

KL = [
    Mistake(
        "PP10",
        "You have KL(π ‖ π_old). The divergence is not symmetric: which policy gives the weights?",
        edits={_TERMS: "log_pi.exp() * (log_pi - log_pi_old)"},
    ),
    Mistake(
        "negated",
        "Your result has the wrong sign. A KL divergence is never negative.",
        edits={"(log_pi_old - log_pi)": "(log_pi - log_pi_old)"},
    ),
    Mistake(
        "cross-entropy",
        "You have the cross-entropy, which is not 0 when the two policies are the same.",
        edits={"(log_pi_old - log_pi)": "-log_pi"},
    ),
    Mistake(
        "unweighted",
        "Every action counts the same in your sum. Each is weighted by a probability.",
        edits={"log_pi_old.exp() * ": ""},
    ),
    Mistake(
        "AC3",
        "You take logits for log-probabilities. They have yet to be normalised.",
        edits={"(log_pi_old - log_pi)": "(old_logits - logits)"},
    ),
    Mistake(
        "AC4",
        "Your softmax runs down the batch. It should run along each row, across the actions.",
        edits={_LOG_PI: "logits.log_softmax(0)", _LOG_PI_OLD: "old_logits.log_softmax(0)"},
    ),
    Mistake(
        "AC18",
        "Exponentiating a large logit overflows. A softmax is unchanged when its row is shifted, "
        "and torch's own functions make use of that.",
        edits={_LOG_PI: "(logits.exp() / logits.exp().sum(-1, keepdim=True)).log()"},
    ),
    Mistake(
        "mean-over-actions",
        "You average over the actions as well as the states. Over the actions it is a sum; "
        "`kl_div` averages over both unless it is told otherwise.",
        edits={".sum(dim=-1)": ""},
    ),
    Mistake("sum", hints.SUM, edits={".mean()": ".sum()"}),
    Mistake("unreduced", hints.NOT_A_SCALAR, edits={".mean()": ""}),
    Mistake("AC7", hints.NO_GRADIENT, edits={".mean()": ".mean().detach()"}),
]

_BLEND = "gamma * ((1 - lam) * v_next[t] + lam * G[t + 1])"
_CUT = "is_cut[t] or t == len(r) - 1"
_BOOTSTRAP = "G[t] = r[t] + gamma * v_next[t]"

LAMBDA_RETURNS = [
    Mistake(
        "swapped-weights",
        "The weights λ and 1 − λ are swapped. At λ = 0 the result is the one-step target.",
        edits={_BLEND: "gamma * (lam * v_next[t] + (1 - lam) * G[t + 1])"},
    ),
    Mistake(
        "GA3",
        "The later return is weighted by λ, but not discounted. It needs both.",
        edits={_BLEND: "gamma * (1 - lam) * v_next[t] + lam * G[t + 1]"},
    ),
    Mistake(
        "whole-value",
        "You add λ G on top of the whole next value, which counts the future twice.",
        edits={"(1 - lam) * v_next[t]": "v_next[t]"},
    ),
    Mistake(
        "GA8",
        "Your loop runs forwards, so each later return is used before it has been worked out.",
        edits={"reversed(range(len(r)))": "range(len(r))"},
    ),
    Mistake("TD1", hints.PAST_THE_END, edits={"G[t] = r[t]\n": f"{_BOOTSTRAP}\n"}),
    Mistake("TD2", hints.REWARD_MASKED, edits={"G[t] = r[t]\n": "G[t] = 0.0\n"}),
    Mistake(
        "truncated-wins",
        "When both flags are set you bootstrap. The task is over then, whatever the clock says.",
        edits={"if is_terminal[t]:": "if is_terminal[t] and not is_cut[t]:"},
    ),
    Mistake(
        "TD5",
        "You treat a truncation as the end of the task. Only time ran out; s' keeps its value.",
        edits={"if is_terminal[t]:": "if is_terminal[t] or is_cut[t]:"},
    ),
    Mistake(
        "GA1",
        "Your return runs on through a truncation, into rewards that belong to the next episode.",
        edits={_CUT: "t == len(r) - 1"},
    ),
    Mistake(
        "GA4",
        "You read `terminated` from the next row. A flag belongs to the step in its own row.",
        edits={"terminated.tolist()": "[*terminated.tolist()[1:], False]"},
    ),
    Mistake(
        "GA5",
        "The last row's return is left at zero. Check where your loop starts.",
        edits={"reversed(range(len(r)))": "reversed(range(len(r) - 1))"},
    ),
    Mistake(
        "GA6",
        "You take the future to be worthless after the rollout's last row. Its episode goes on.",
        edits={"if is_terminal[t]:": "if is_terminal[t] or (t == len(r) - 1 and not is_cut[t]):"},
    ),
    Mistake(
        "GA6-recursion",
        "Your recursion starts from G = 0, so the last row gets only 1 − λ of its next value.",
        edits={
            _CUT: "is_cut[t]",
            "[0.0] * len(r)": "[0.0] * (len(r) + 1)",
            "tensor(G,": "tensor(G[:-1],",
        },
    ),
    Mistake(
        "cut-keeps-weight",
        "At a truncation you drop the later return, but still give the next value only 1 − λ.",
        edits={_BOOTSTRAP: "G[t] = r[t] + gamma * (1 - lam) * v_next[t]"},
    ),
]

_LOOP = "    for _epoch in range(n_epochs):\n"
_RETURNS = "lambda_returns(rewards, critic(next_states), terminated, truncated, gamma, lam)"
_ZEROING = "        actor_optimizer.zero_grad()\n        critic_optimizer.zero_grad()\n"
_STANDARD = "(advantages - advantages.mean()) / (advantages.std() + 1e-8)"
_ADVANTAGES = "advantages = returns - critic(states)"
_SOFTMAX = "torch.log_softmax(actor(states), dim=-1)"


def _each_epoch(*statements: str) -> dict[str, str]:
    lines = "".join(f"            {statement}\n" for statement in statements)
    return {_LOOP: f"{_LOOP}        with torch.no_grad():\n{lines}"}


_MOVING = (
    "You work out the returns or the advantages again after the critic has moved. They are fixed "
    "before the first epoch."
)

UPDATE = [
    Mistake(
        "PP3",
        "You recompute the old log-probabilities in every epoch, so each ratio is 1 and nothing is "
        "ever clipped. π_old is the policy that collected the rollout.",
        edits=_each_epoch("old_log_probs = log_probs()"),
    ),
    Mistake("PP11", _MOVING, edits=_each_epoch(_ADVANTAGES)),
    Mistake("PP11-both", _MOVING, edits=_each_epoch(f"returns = {_RETURNS}", _ADVANTAGES)),
    Mistake("PP11-returns", _MOVING, edits=_each_epoch(f"returns = {_RETURNS}")),
    Mistake(
        "old-not-constant",
        "Your actor does not move. If log π_old carries gradient, it cancels that of log π; or "
        "the actor's optimizer never gets a gradient to step with.",
        edits={"log_probs(), old_log_probs": "log_probs(), log_probs()"},
    ),
    Mistake(
        "AC5",
        "The actor's loss sends gradient into the critic, through A, which is a constant.",
        edits={"old_log_probs, advantages,": "old_log_probs, returns - critic(states),"},
    ),
    Mistake(
        "AC17",
        "Gradients pile up: torch adds to them until they are cleared.",
        edits={_ZEROING: ""},
    ),
    Mistake(
        "AC17-once",
        "You clear the gradients once, and then they pile up from one epoch to the next.",
        edits={_ZEROING: "", _LOOP: _ZEROING.replace("        ", "    ") + _LOOP},
    ),
    Mistake(
        "AC10",
        "You weight the actions by the returns. An advantage has the baseline taken off.",
        edits={_ADVANTAGES: "advantages = returns"},
    ),
    Mistake(
        "AC1",
        "Your actor moves the wrong way. Check the advantage's sign; `ppo_clip_loss` is already "
        "negated.",
        edits={"(actor_loss + critic_loss)": "(critic_loss - actor_loss)"},
    ),
    Mistake(
        "AC19",
        "You fit the critic to the advantages. It should predict the returns.",
        edits={"critic(states) - returns": "critic(states) - advantages"},
    ),
    Mistake(
        "AC19-rewards",
        "You fit the critic to the immediate rewards. It should predict the returns.",
        edits={"critic(states) - returns": "critic(states) - rewards"},
    ),
    Mistake(
        "normalised", hints.NORMALISED, edits={_LOOP: f"    advantages = {_STANDARD}\n{_LOOP}"}
    ),
    Mistake(
        "not-halved",
        "Your critic's steps are twice as long as they should be. Its loss has a factor of ½.",
        edits={".mean() / 2": ".mean()"},
    ),
    Mistake(
        "AC3",
        "You take the actor's outputs for log-probabilities. They are logits.",
        edits={_SOFTMAX: "actor(states)"},
    ),
    Mistake(
        "AC2",
        "You pass probabilities where log-probabilities are expected.",
        edits={_SOFTMAX: "actor(states).softmax(-1)"},
    ),
    Mistake(
        "AC4",
        "Your softmax runs down the batch, not across the actions.",
        edits={"dim=-1": "dim=0"},
    ),
    Mistake("AC8", hints.BROADCAST, edits={".squeeze(1)": ""}),
    Mistake("AC8-critic", hints.BROADCAST, edits={"- returns)": "- returns[:, None])"}),
    Mistake(
        "own-values",
        "Your returns bootstrap from V(s). They need the value of where each step led.",
        edits={"critic(next_states)": "critic(states)"},
    ),
    Mistake(
        "swapped-flags",
        "`terminated` and `truncated` have changed places.",
        edits={"terminated, truncated, gamma": "truncated, terminated, gamma"},
    ),
    Mistake(
        "one-epoch",
        "You take one step, whatever `n_epochs` is.",
        edits={"range(n_epochs)": "range(1)"},
    ),
    Mistake(
        "PP4",
        "You clip without taking the minimum, so a move the wrong way is never brought back.",
        edits={_MINIMUM: "(clipped * advantages)"},
    ),
    Mistake(
        "unclipped",
        "Your actor's loss is not clipped.",
        edits={"advantages, clip)": "advantages, 1e9)"},
    ),
]
