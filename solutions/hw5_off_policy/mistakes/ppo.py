"""Wrong surrogate losses, KL penalties, λ-returns and PPO updates."""

from autograder.authoring import Mistake
from solutions.hw5_off_policy.mistakes import hints

_RATIO = "torch.exp(log_probs - old_log_probs)"

_RATIOS = [
    Mistake(
        "ratio-upside-down",
        "Your ratio is upside down. The weight should be large for an action that the current "
        "policy likes more than the old one did.",
        edits={_RATIO: "torch.exp(old_log_probs - log_probs)"},
    ),
    Mistake(
        "divides-log-probabilities",
        "You divide one log-probability by the other. The ratio is of the probabilities.",
        edits={_RATIO: "log_probs / old_log_probs"},
    ),
    Mistake(
        "also-multiplies-by-log-probability",
        "You multiply by log π as well as by the ratio. Since ∇ρ = ρ ∇log π, the ratio already "
        "brings the score with it.",
        edits={"ratios = ": "advantages = advantages * log_probs\n    ratios = "},
    ),
    Mistake("sign-reversed", hints.SIGN, edits={"return -": "return "}),
    Mistake("no-gradient", hints.NO_GRADIENT, edits={_RATIO: f"{_RATIO}.detach()"}),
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
    Mistake("ratio-not-exponentiated", _UNWEIGHTED, edits={_RATIO: "log_probs - old_log_probs"}),
    Mistake("ratio-always-one", _UNWEIGHTED, edits=_OWN_PAST),
    Mistake("column-broadcast", hints.UNPAIRED, edits={"(ratios *": "(ratios[:, None] *"}),
    Mistake(
        "product-of-means",
        hints.UNPAIRED,
        edits={"(ratios * advantages)": "ratios.mean() * advantages"},
    ),
    Mistake(
        "probability-in-place-of-log",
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
        "ratio-not-exponentiated",
        "Your ratio is a difference of logarithms. It is never exponentiated.",
        edits={_RATIO: "log_probs - old_log_probs"},
    ),
    Mistake(
        "ratio-always-one",
        "Every ratio of yours is 1, so nothing is weighted or clipped. Use `old_log_probs`.",
        edits=_OWN_PAST,
    ),
    Mistake(
        "clips-without-the-minimum",
        "You clip without taking the minimum. A sample that has moved the wrong way beyond the "
        "band then has no gradient to bring it back.",
        edits={_MINIMUM: "(clipped * advantages)"},
    ),
    Mistake(
        "minimum-before-multiplying",
        "You take the smaller ratio, and then multiply by the advantage. A negative advantage "
        "reverses which term is the smaller.",
        edits={_MINIMUM: "(torch.minimum(ratios, clipped) * advantages)"},
    ),
    Mistake(
        "keeps-the-larger-term",
        "You keep the more hopeful of the two terms. Negating them turns a minimum into a maximum.",
        edits={f"-{_MINIMUM}": "torch.minimum(-ratios * advantages, -clipped * advantages)"},
    ),
    Mistake(
        "clips-the-product",
        "You clip the product of ratio and advantage. Only the ratio belongs near 1.",
        edits={"clipped * advantages": "(ratios * advantages).clamp(1 - clip, 1 + clip)"},
    ),
    Mistake("clips-around-zero", _WRONG_BAND, edits={_BAND: "ratios.clamp(-clip, clip)"}),
    Mistake(
        "log-band",
        _WRONG_BAND,
        edits={_BAND: "(log_probs - old_log_probs).clamp(-clip, clip).exp()"},
    ),
    Mistake(
        "fixed-band", "You use ε = 0.2 whatever `clip` is.", edits={_BAND: "ratios.clamp(0.8, 1.2)"}
    ),
    Mistake(
        "minimum-of-the-means",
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
    Mistake("column-broadcast", hints.BROADCAST, edits={_RATIO: f"{_RATIO}[:, None]"}),
]

_TERMS = "log_pi_old.exp() * (log_pi_old - log_pi)"
_LOG_PI = "torch.log_softmax(logits, dim=-1)"
_LOG_PI_OLD = "torch.log_softmax(old_logits, dim=-1)"

KL = [
    Mistake(
        "divergence-reversed",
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
        "logits-as-log-probabilities",
        "You take logits for log-probabilities. They have yet to be normalised.",
        edits={"(log_pi_old - log_pi)": "(old_logits - logits)"},
    ),
    Mistake(
        "softmax-along-the-batch",
        "Your softmax runs down the batch. It should run along each row, across the actions.",
        edits={_LOG_PI: "logits.log_softmax(0)", _LOG_PI_OLD: "old_logits.log_softmax(0)"},
    ),
    Mistake(
        "softmax-overflows",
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
    Mistake("no-gradient", hints.NO_GRADIENT, edits={".mean()": ".mean().detach()"}),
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
        "decays-by-lambda-alone",
        "The later return is weighted by λ, but not discounted. It needs both.",
        edits={_BLEND: "gamma * (1 - lam) * v_next[t] + lam * G[t + 1]"},
    ),
    Mistake(
        "whole-value",
        "You add λ G on top of the whole next value, which counts the future twice.",
        edits={"(1 - lam) * v_next[t]": "v_next[t]"},
    ),
    Mistake(
        "loop-runs-forwards",
        "Your loop runs forwards, so each later return is used before it has been worked out.",
        edits={"reversed(range(len(r)))": "range(len(r))"},
    ),
    Mistake(
        "bootstraps-from-terminal", hints.PAST_THE_END, edits={"G[t] = r[t]\n": f"{_BOOTSTRAP}\n"}
    ),
    Mistake("drops-the-last-reward", hints.REWARD_MASKED, edits={"G[t] = r[t]\n": "G[t] = 0.0\n"}),
    Mistake(
        "truncated-wins",
        "When both flags are set you bootstrap. The task is over then, whatever the clock says.",
        edits={"if is_terminal[t]:": "if is_terminal[t] and not is_cut[t]:"},
    ),
    Mistake(
        "truncation-as-terminal",
        "You treat a truncation as the end of the task. Only time ran out; s' keeps its value.",
        edits={"if is_terminal[t]:": "if is_terminal[t] or is_cut[t]:"},
    ),
    Mistake(
        "runs-past-truncation",
        "Your return runs on through a truncation, into rewards that belong to the next episode.",
        edits={_CUT: "t == len(r) - 1"},
    ),
    Mistake(
        "flag-from-next-step",
        "You read `terminated` from the next row. A flag belongs to the step in its own row.",
        edits={"terminated.tolist()": "[*terminated.tolist()[1:], False]"},
    ),
    Mistake(
        "skips-the-last-row",
        "The last row's return is left at zero. Check where your loop starts.",
        edits={"reversed(range(len(r)))": "reversed(range(len(r) - 1))"},
    ),
    Mistake(
        "rollout-end-as-terminal",
        "You take the future to be worthless after the rollout's last row. Its episode goes on.",
        edits={"if is_terminal[t]:": "if is_terminal[t] or (t == len(r) - 1 and not is_cut[t]):"},
    ),
    Mistake(
        "recursion-starts-from-zero",
        "Your recursion starts from G = 0, so the last row gets only 1 − λ of its next value.",
        body="""
        # Plain numbers, because indexing a tensor costs a hundred times as much as the arithmetic.
        r, v_next = rewards.tolist(), next_values.tolist()
        is_terminal, is_cut = terminated.tolist(), truncated.tolist()
        G = [0.0] * (len(r) + 1)
        for t in reversed(range(len(r))):
            if is_terminal[t]:
                G[t] = r[t]
            elif is_cut[t]:
                G[t] = r[t] + gamma * v_next[t]
            else:
                G[t] = r[t] + gamma * ((1 - lam) * v_next[t] + lam * G[t + 1])
        return torch.tensor(G[:-1], dtype=rewards.dtype)
        """,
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
        "ratio-always-one",
        "You recompute the old log-probabilities in every epoch, so each ratio is 1 and nothing is "
        "ever clipped. π_old is the policy that collected the rollout.",
        edits=_each_epoch("old_log_probs = log_probs()"),
    ),
    Mistake("advantages-recomputed", _MOVING, edits=_each_epoch(_ADVANTAGES)),
    Mistake(
        "returns-and-advantages-recomputed",
        _MOVING,
        edits=_each_epoch(f"returns = {_RETURNS}", _ADVANTAGES),
    ),
    Mistake("returns-recomputed", _MOVING, edits=_each_epoch(f"returns = {_RETURNS}")),
    Mistake(
        "old-not-constant",
        "Your actor does not move. If log π_old carries gradient, it cancels that of log π; or "
        "the actor's optimizer never gets a gradient to step with.",
        edits={"log_probs(), old_log_probs": "log_probs(), log_probs()"},
    ),
    Mistake(
        "advantage-carries-gradient",
        "The actor's loss sends gradient into the critic, through A, which is a constant.",
        edits={"old_log_probs, advantages,": "old_log_probs, returns - critic(states),"},
    ),
    Mistake(
        "gradients-not-cleared",
        "Gradients pile up: torch adds to them until they are cleared.",
        edits={_ZEROING: ""},
    ),
    Mistake(
        "gradients-cleared-only-once",
        "You clear the gradients once, and then they pile up from one epoch to the next.",
        edits={_ZEROING: "", _LOOP: _ZEROING.replace("        ", "    ") + _LOOP},
    ),
    Mistake(
        "no-baseline",
        "You weight the actions by the returns. An advantage has the baseline taken off.",
        edits={_ADVANTAGES: "advantages = returns"},
    ),
    Mistake(
        "sign-reversed",
        "Your actor moves the wrong way. Check the advantage's sign; `ppo_clip_loss` is already "
        "negated.",
        edits={"(actor_loss + critic_loss)": "(critic_loss - actor_loss)"},
    ),
    Mistake(
        "critic-fitted-to-advantages",
        "You fit the critic to the advantages. It should predict the returns.",
        edits={"critic(states) - returns": "critic(states) - advantages"},
    ),
    Mistake(
        "critic-fitted-to-rewards",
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
        "logits-as-log-probabilities",
        "You take the actor's outputs for log-probabilities. They are logits.",
        edits={_SOFTMAX: "actor(states)"},
    ),
    Mistake(
        "probability-in-place-of-log",
        "You pass probabilities where log-probabilities are expected.",
        edits={_SOFTMAX: "actor(states).softmax(-1)"},
    ),
    Mistake(
        "softmax-along-the-batch",
        "Your softmax runs down the batch, not across the actions.",
        edits={"dim=-1": "dim=0"},
    ),
    Mistake("column-broadcast", hints.BROADCAST, edits={".squeeze(1)": ""}),
    Mistake("critic-error-broadcast", hints.BROADCAST, edits={"- returns)": "- returns[:, None])"}),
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
        "clips-without-the-minimum",
        "You clip without taking the minimum, so a move the wrong way is never brought back.",
        edits={_MINIMUM: "(clipped * advantages)"},
    ),
    Mistake(
        "unclipped",
        "Your actor's loss is not clipped.",
        edits={"advantages, clip)": "advantages, 1e9)"},
    ),
]
