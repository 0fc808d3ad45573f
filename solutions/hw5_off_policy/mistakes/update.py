"""Wrong PPO updates, with the commonest first."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw5_off_policy.mistakes import hints
from solutions.hw5_off_policy.mistakes.ppo import BIASED_STANDARD
from solutions.hw5_off_policy.mistakes.returns import LAMBDA_RETURNS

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
    "Your returns or advantages change as the critic moves. They are fixed before the first epoch."
)
_SHORTENED = "Long steps come out shortened, as by clipping the gradient. Here none is clipped."
_RUNS_ON = "Your advantages run on past the end of an episode, into the errors of the next one."
_ENTROPY = "torch.distributions.Categorical(logits=actor(states)).entropy().mean()"
_ONE_STEP = _RETURNS.replace("lam)", "0)")
# Inherited mistakes come last, where they may miss being paired, and these seldom come alone.
_COMMON_ENDINGS = ("truncation-as-terminal", "runs-past-truncation", "rollout-end-as-terminal")


def _before_backward(statement: str) -> dict[str, str]:
    return {_ZEROING: f"        {statement}\n{_ZEROING}"}


def _clipping(norm: float, *networks: str) -> dict[str, str]:
    lines = [f"nn.utils.clip_grad_norm_({each}.parameters(), {norm})" for each in networks]
    return {"actor_optimizer.step()": "\n        ".join([*lines, "actor_optimizer.step()"])}


def _summing_errors(stops: str) -> dict[str, str]:
    """Work out the advantages as GAE does, with a sum of errors that ends only at `stops`."""
    errors = f"{_ONE_STEP} - critic(states)"
    total = f"lambda_returns({errors}, 0 * rewards, {stops}, {stops}, gamma * lam, 1)"
    return {f"returns = {_RETURNS}": f"returns = critic(states) + {total}"}


UPDATE = [
    Mistake(
        "not-halved",
        "Your critic's steps are twice as long as they should be. Its loss has a factor of ½.",
        edits={".mean() / 2": ".mean()"},
        keeps=SLIP,
    ),
    Mistake(
        "normalised",
        hints.NORMALISED,
        edits={_LOOP: f"    advantages = {_STANDARD}\n{_LOOP}"},
        keeps=SLIP,
    ),
    Mistake("advantages-recomputed", _MOVING, edits=_each_epoch(_ADVANTAGES)),
    Mistake(
        "returns-and-advantages-recomputed",
        _MOVING,
        edits=_each_epoch(f"returns = {_RETURNS}", _ADVANTAGES),
    ),
    Mistake(
        "ratio-always-one",
        "Your actor moves as if every ratio were 1 in every epoch, so nothing is ever clipped. "
        "π_old is the policy that collected the rollout.",
        edits=_each_epoch("old_log_probs = log_probs()"),
        keeps=LITTLE,
    ),
    *(each for each in LAMBDA_RETURNS if each.id in _COMMON_ENDINGS),
    Mistake(
        "entropy-bonus",
        hints.ENTROPY_BONUS,
        edits=_before_backward(f"actor_loss = actor_loss - 0.01 * {_ENTROPY}"),
        keeps=SLIP,
    ),
    Mistake("gradients-clipped", _SHORTENED, edits=_clipping(0.5, "actor", "critic"), keeps=SLIP),
    Mistake(
        "critic-fitted-to-one-step-targets",
        "You fit the critic to one-step targets. It should predict the λ-returns.",
        edits={_LOOP: f"    targets = {_ONE_STEP}\n{_LOOP}", "- returns)": "- targets)"},
    ),
    Mistake("advantages-run-past-endings", _RUNS_ON, edits=_summing_errors("terminated & False")),
    Mistake(
        "monte-carlo-returns",
        "Your returns are those of λ = 1, whatever `lam` is.",
        edits={"    states, actions,": "    lam = 1\n    states, actions,"},
        keeps=HALF,
    ),
    Mistake(
        "returns-normalised",
        "Your returns are normalised. Here they are to be left as they are.",
        edits={
            _ADVANTAGES: "returns = (returns - returns.mean()) / (returns.std() + 1e-8)\n"
            f"        {_ADVANTAGES}"
        },
        keeps=SLIP,
    ),
    Mistake(
        "huber-loss",
        "Large errors move your critic no more than an error of 1 does, as under the Huber loss. "
        "Its loss is the squared error.",
        edits=_before_backward(
            "critic_loss = nn.functional.smooth_l1_loss(critic(states), returns)"
        ),
        keeps=SLIP,
    ),
    Mistake(
        "last-advantage-is-zero",
        "The last step's advantage is 0 in your update. Does a loop stop one row short?",
        edits={
            "        old_log_probs =": (
                "        rewards = torch.cat([rewards[:-1], critic(states)[-1:]])\n"
                "        terminated = torch.cat([terminated[:-1], torch.tensor([True])])\n"
                "        old_log_probs ="
            ),
        },
        keeps=SLIP,
    ),
    Mistake(
        "one-step-advantages",
        "Your actor moves as if λ were 0: its advantages are one-step errors.",
        edits={"advantages = returns": f"advantages = {_ONE_STEP}"},
        keeps=HALF,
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
        "Gradients pile up from one epoch to the next. Each epoch's step uses its own gradient "
        "alone.",
        edits={_ZEROING: "", _LOOP: _ZEROING.replace("        ", "    ") + _LOOP},
    ),
    Mistake(
        "no-baseline",
        "You weight the actions by the returns. An advantage has the baseline taken off.",
        edits={_ADVANTAGES: "advantages = returns"},
        keeps=HALF,
    ),
    Mistake(
        "sign-reversed",
        "Your actor moves the wrong way. Check the advantage's sign; `ppo_clip_loss` is already "
        "negated.",
        edits={"(actor_loss + critic_loss)": "(critic_loss - actor_loss)"},
        keeps=HALF,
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
        "logits-as-log-probabilities",
        "You take the actor's outputs for log-probabilities. They are logits.",
        edits={_SOFTMAX: "actor(states)"},
        keeps=LITTLE,
    ),
    Mistake(
        "probability-in-place-of-log",
        "You pass probabilities where log-probabilities are expected.",
        edits={_SOFTMAX: "actor(states).softmax(-1)"},
        keeps=HALF,
    ),
    Mistake(
        "softmax-along-the-batch",
        "Your softmax runs down the batch, not across the actions.",
        edits={"dim=-1": "dim=0"},
        keeps=HALF,
    ),
    Mistake("column-broadcast", hints.BROADCAST, edits={".squeeze(1)": ""}, keeps=HALF),
    Mistake("critic-error-broadcast", hints.BROADCAST, edits={"- returns)": "- returns[:, None])"}),
    Mistake(
        "own-values",
        "Your returns bootstrap from V(s). They need the value of where each step led.",
        edits={"critic(next_states)": "critic(states)"},
        keeps=HALF,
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
        keeps=LITTLE,
    ),
    Mistake(
        "clips-without-the-minimum",
        "A sample that has moved the wrong way beyond the band is never brought back. Is the "
        "unclipped term ever the one that counts?",
        edits={
            "torch.minimum(ratios * advantages, clipped * advantages)": "(clipped * advantages)"
        },
    ),
    Mistake(
        "unclipped",
        "Your actor's loss is not clipped.",
        edits={"advantages, clip)": "advantages, 1e9)"},
        keeps=LITTLE,
    ),
    Mistake(
        "one-step-returns",
        "Your returns are the one-step targets of λ = 0, whatever `lam` is.",
        edits={"    states, actions,": "    lam = 0\n    states, actions,"},
        keeps=HALF,
    ),
    Mistake("advantages-run-past-truncations", _RUNS_ON, edits=_summing_errors("terminated")),
    Mistake(
        "normalised-by-biased-std",
        hints.NORMALISED,
        edits={_LOOP: f"    advantages = {BIASED_STANDARD}\n{_LOOP}"},
        keeps=SLIP,
    ),
    Mistake(
        "values-clipped",
        "Your critic stops learning a value that has moved by ε. Only the actor's loss is clipped.",
        edits={
            _LOOP: f"    old_values = critic(states).detach()\n{_LOOP}",
            ".square().mean()": (
                ".square().maximum((critic(states).clamp(old_values - clip, old_values + clip) - "
                "returns).square()).mean()"
            ),
        },
    ),
    Mistake(
        "gradients-clipped-at-1", _SHORTENED, edits=_clipping(1, "actor", "critic"), keeps=SLIP
    ),
    Mistake(
        "gradients-clipped-together",
        _SHORTENED,
        edits=_clipping(0.5, "nn.ModuleList([actor, critic])"),
        keeps=SLIP,
    ),
    Mistake(
        "sum",
        "Your actor's steps are B times too long. Is its loss a sum, where the mean is asked for?",
        edits=_before_backward("actor_loss = actor_loss * len(states)"),
        keeps=SLIP,
    ),
    Mistake(
        "critic-does-not-move",
        "Your critic does not move. Does its loss get a `backward`, and its optimizer a `step`?",
        edits={"        critic_optimizer.step()\n": ""},
    ),
    Mistake(
        "critic-gradients-not-cleared",
        "Gradients pile up: torch adds to them until they are cleared.",
        edits={"        critic_optimizer.zero_grad()\n": ""},
    ),
    *(
        Mistake(
            f"minibatches-of-{size}",
            "A long rollout moves your critic by several steps in one epoch, as minibatches "
            "would. "
            "An epoch is one step, on the whole rollout.",
            edits={"range(n_epochs)": f"range(n_epochs * -(-len(states) // {size}))"},
        )
        for size in (32, 64, 128, 256)
    ),
]
