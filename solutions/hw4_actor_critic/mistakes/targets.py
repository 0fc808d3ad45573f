"""Mistakes in returns, targets and advantages. The questions that call them can make them too."""

from collections.abc import Mapping

from autograder.authoring import Mistake
from solutions.hw4_actor_critic.mistakes.symptoms import BROADCAST, is_square, sends_gradient

_FORWARDS = {"reversed(range(len(r)))": "range(len(r))"}
_WRONG_FLAG = (
    "The ending flag is read from a neighbouring step. "
    "A flag at step t says that the episode ended with step t."
)
_TRUNCATION_AS_TERMINAL = (
    "A truncated step is treated as terminal. When time runs out, is the next state worth nothing?"
)
_PAST_TRUNCATION = "It runs on past a truncated step. Which episode does the next row belong to?"
_PAST_ENDINGS = (
    "It runs on into the next episode. Can an action earn rewards after its episode has ended?"
)
_BOTH_FLAGS = "A step with both flags set bootstraps. Which of the two wins?"
_UNFINISHED = (
    "Nothing is expected after the rollout's last step. The episode goes on: what is it worth?"
)
_TERMINAL_VALUE = (
    "It uses the critic's number for a terminal state. "
    "How much reward can follow the end of an episode?"
)

REWARD_TO_GO = [
    Mistake(
        "rewards-not-discounted",
        "Later rewards are not discounted. Where does γ come in?",
        edits={"gamma * ": ""},
    ),
    Mistake(
        "first-reward-discounted",
        "The first reward is discounted too. Which power of γ does r_t have?",
        edits={"returns[t] = G": "returns[t] = gamma * G"},
    ),
    Mistake(
        "discounts-from-the-start",
        "The discount counts from the start. G_t should count it from step t.",
        edits={"returns[t] = G": "returns[t] = gamma**t * G"},
    ),
    Mistake(
        "discounts-from-the-episodes-start",
        "The discount counts from the start. G_t should count it from step t.",
        edits={"returns[t] = G": "returns[t] = gamma ** [*ends[:t][::-1], True].index(True) * G"},
    ),
    Mistake(
        "sums-earlier-rewards",
        "It adds up the rewards before step t. Which rewards can the action at t affect?",
        edits=_FORWARDS,
    ),
    Mistake(
        "sums-the-episodes-earlier-rewards",
        "It adds up the rewards before step t. Which rewards can the action at t affect?",
        edits=_FORWARDS | {"ends[t]": "ends[t - 1]"},
    ),
    Mistake(
        "returns-in-reverse-order",
        "The returns are right, but last to first. Were they built backwards and left so?",
        edits={"tensor(returns,": "tensor(returns[::-1],"},
    ),
    Mistake(
        "whole-return-for-every-step",
        "Every step gets its whole episode's return. Can an action affect earlier rewards?",
        edits={
            "    return torch": "    for t in range(1, len(r)):\n"
            "        returns[t] = returns[t] if ends[t - 1] else returns[t - 1]\n    return torch"
        },
    ),
    Mistake(
        "returns-cut-to-integers",
        "The returns are cut to whole numbers. What is the dtype of the tensor that holds them?",
        edits={"rewards.dtype": "torch.long"},
    ),
    Mistake(
        "divides-by-powers-of-gamma",
        "It fails at γ = 0. Does it divide by a power of γ?",
        edits={"returns[t] = G": "returns[t] = torch.tensor(G * gamma**t) / gamma**t"},
    ),
    Mistake("runs-into-next-episode", _PAST_ENDINGS, edits={"r[t] if ends[t] else ": ""}),
    Mistake("flag-from-previous-step", _WRONG_FLAG, edits={"ends[t]": "ends[t - 1]"}),
    Mistake("flag-from-next-step", _WRONG_FLAG, edits={"ends[t]": "ends[min(t + 1, len(r) - 1)]"}),
    Mistake(
        "drops-the-last-reward",
        "An episode's last reward is dropped. The sum includes the step that ends it.",
        edits={"r[t] if ends[t]": "0.0 if ends[t]"},
    ),
    Mistake(
        "changes-input-in-place",
        "The returns are written over the rewards. Assigning a tensor to a name does not copy it.",
        edits={"return torch.tensor(returns, ": "return rewards.copy_(torch.tensor(returns, "}
        | {"rewards.dtype)": "rewards.dtype))"},
    ),
]

_TARGET = "torch.where(terminated, rewards, rewards + gamma * next_values.detach())"
THROUGH_NEXT_VALUES = {"next_values.detach()": "next_values"}

# These edit `td_targets`, and so apply to everything that calls it.
BOOTSTRAP = [
    Mistake(
        "bootstraps-from-terminal",
        _TERMINAL_VALUE,
        edits={_TARGET: "rewards + gamma * next_values.detach()"},
    ),
    Mistake(
        "drops-the-last-reward",
        "On a terminal step the reward is dropped along with the next value. "
        "Which of the two was really received?",
        edits={"terminated, rewards, rewards": "terminated, 0.0, rewards"},
    ),
    Mistake(
        "terminal-mask-inverted",
        "It bootstraps only on terminal steps. Is the mask the right way round?",
        edits={"where(terminated": "where(~terminated"},
    ),
    Mistake(
        "next-value-not-discounted",
        "The next value is not discounted. Where does γ come in?",
        edits={"gamma * next_values": "next_values"},
    ),
    Mistake(
        "reward-discounted-too",
        "The reward is discounted as well as the next value. Which of them lies in the future?",
        edits={_TARGET: f"gamma * {_TARGET.replace('gamma * ', '')}"},
    ),
    Mistake(
        "target-lacks-the-reward",
        "The reward is missing. What did the step itself earn?",
        edits={_TARGET: "gamma * next_values.detach() * ~terminated"},
    ),
]


def _one_step(leak: str, hint: str, leaks: Mapping[str, dict[str, str]]) -> list[Mistake]:
    """The `-and-more` mistakes are named by a symptom, whatever else is wrong with an answer."""
    column, undiscounted = {"rewards + ": "rewards[:, None] + "}, {"gamma * ": ""}
    return [
        *BOOTSTRAP,
        Mistake("column-broadcast", BROADCAST, edits=column),
        Mistake(
            "column-broadcast-and-more", BROADCAST, edits=column | undiscounted, symptom=is_square
        ),
        Mistake(
            "changes-input-in-place",
            "It writes into `next_values`. The caller still needs those numbers.",
            edits={"next_values.detach()": "next_values.detach().masked_fill_(terminated, 0.0)"},
        ),
        *(Mistake(leak + suffix, hint, edits=edits) for suffix, edits in leaks.items()),
        Mistake(
            f"{leak}-and-more",
            hint,
            edits=THROUGH_NEXT_VALUES | undiscounted,
            symptom=sends_gradient("result.grad."),
        ),
    ]


_THROUGH_VALUES = {" values.detach()": " values"}
_REVERSED = "The advantage has the wrong sign. Should an outcome better than expected be positive?"
_NO_BASELINE = "V(s_t) is never subtracted, so this is a target. An advantage is relative to what?"

TD_TARGETS = [
    *_one_step(
        "target-carries-gradient",
        "The targets carry gradient, so the critic would drag them towards its predictions. "
        "What makes a tensor a constant?",
        {"": THROUGH_NEXT_VALUES},
    ),
    Mistake(
        "target-is-the-reward-alone",
        "The target is the reward alone. A value also counts what comes after.",
        edits={_TARGET: "rewards.clone()"},
    ),
]

_ERROR = "td_targets(rewards, next_values, terminated, gamma) - values.detach()"
_ADVANTAGE = [
    Mistake("no-baseline", _NO_BASELINE, edits={" - values.detach()": ""}),
    Mistake("advantage-sign-reversed", _REVERSED, edits={_ERROR: f"-({_ERROR})"}),
]

TD_ADVANTAGES = [
    *_one_step(
        "advantage-carries-gradient",
        "The advantages carry gradient, so the actor's loss would train the critic. "
        "Is every term a constant?",
        {
            "": _THROUGH_VALUES | THROUGH_NEXT_VALUES,
            "-values": _THROUGH_VALUES,
            "-next": THROUGH_NEXT_VALUES,
        },
    ),
    *_ADVANTAGE,
    Mistake(
        "skips-the-last-step",
        "A terminal step's advantage is 0. Was its reward more than the critic expected, or less?",
        edits={_ERROR: f"({_ERROR}) * ~terminated"},
    ),
]

_REWARDS = "for k in range(m))"
_BOOTSTRAP = "gamma**m * futures[last]"
_ENDS = "(terminated | truncated)"
_WINDOW = "The window holds one step too many or too few. With n = 1, how many rewards are in it?"
_POWER = "The bootstrap has the wrong power of γ. How many rewards come before it?"
_STATE = (
    "It bootstraps from a state one step early or late. "
    "`next_values[k]` is already the value after step k."
)
_LEFT_OUT = "Steps with fewer than n left get no target. Their windows are shorter, not empty."

N_STEP = [
    Mistake("window-too-long", _WINDOW, edits={"t + n,": "t + n + 1,"}),
    Mistake("window-too-short", _WINDOW, edits={"t + n,": "t + n - 1,"}),
    Mistake("one-reward-too-few", _WINDOW, edits={_REWARDS: "for k in range(m - 1))"}),
    Mistake("bootstrap-discounted-once", _POWER, edits={"gamma**m": "gamma"}),
    Mistake("bootstrap-power-too-low", _POWER, edits={"gamma**m": "gamma ** (m - 1)"}),
    Mistake("bootstrap-power-too-high", _POWER, edits={"gamma**m": "gamma ** (m + 1)"}),
    Mistake(
        "bootstraps-one-step-late",
        _STATE,
        edits={"futures[last]": "futures[min(last + 1, len(r) - 1)]"},
    ),
    Mistake(
        "bootstraps-late-within-episode",
        _STATE,
        edits={"futures[last]": "futures[last if ends[last] else min(last + 1, len(r) - 1)]"},
    ),
    Mistake("bootstraps-one-step-early", _STATE, edits={"futures[last]": "futures[last - 1]"}),
    Mistake(
        "bootstraps-after-first-step",
        "It bootstraps from the state after step t. Where does the window end?",
        edits={"futures[last]": "futures[t]"},
    ),
    Mistake(
        "no-bootstrap",
        "There is no bootstrap. What stands in for the rewards after the window?",
        edits={f" + {_BOOTSTRAP}": ""},
    ),
    Mistake(
        "short-window-discounted-by-n",
        "A window that is cut short still discounts its bootstrap by γ^n. How long was it?",
        edits={"gamma**m": "gamma**n"},
    ),
    Mistake("runs-into-next-episode", _PAST_ENDINGS, edits={" and not ends[last]": ""}),
    Mistake("runs-past-truncation", _PAST_TRUNCATION, edits={_ENDS: "terminated"}),
    Mistake(
        "skips-short-windows",
        _LEFT_OUT,
        edits={"append(sum": "append(0.0 if t + n > len(r) else sum"},
    ),
    Mistake(
        "skips-short-rollouts", _LEFT_OUT, edits={"append(sum": "append(0.0 if n > len(r) else sum"}
    ),
    Mistake(
        "rewards-not-discounted",
        "The rewards in the window are not discounted.",
        edits={"gamma**k * ": ""},
    ),
    Mistake(
        "discounts-from-the-start",
        "The discount counts from the rollout's start. It should count from step t.",
        edits={"gamma**k": "gamma ** (t + k)"},
    ),
    Mistake(
        "bootstraps-from-terminal",
        _TERMINAL_VALUE,
        edits={"torch.where(terminated, 0.0, next_values)": "next_values"},
    ),
    Mistake(
        "truncation-as-terminal",
        _TRUNCATION_AS_TERMINAL,
        edits={"where(terminated": f"where({_ENDS}"},
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        _BOTH_FLAGS,
        edits={"where(terminated": "where(terminated & ~truncated"},
    ),
    Mistake("flag-from-previous-step", _WRONG_FLAG, edits={"ends[last]": "ends[last + 1]"}),
    Mistake(
        "rollout-end-as-terminal",
        _UNFINISHED,
        edits={"    targets = []": "    futures[-1] = 0.0\n    targets = []"},
    ),
    Mistake(
        "short-window-has-no-bootstrap",
        "A window that is cut short has no bootstrap. Only a terminal state is worth nothing.",
        edits={_BOOTSTRAP: f"{_BOOTSTRAP} * (m == n)"},
    ),
]

_DELTAS = "td_advantages(rewards, values, next_values, terminated, gamma)"
_DECAY = "The sum decays by only one of γ and λ. Which factor stands before δ_{t+1}?"
_NEXT_ROW = "torch.cat([values[1:], next_values[-1:]])"

# Those that a whole update can be told by, too.
GAE_SUM = [
    Mistake("runs-into-next-episode", _PAST_ENDINGS, edits={"deltas[t] if ends[t] else ": ""}),
    Mistake("runs-past-truncation", _PAST_TRUNCATION, edits={_ENDS: "terminated"}),
    Mistake("decays-by-lambda-alone", _DECAY, edits={"gamma * lam * A": "lam * A"}),
    Mistake("decays-by-gamma-alone", _DECAY, edits={"gamma * lam * A": "gamma * A"}),
    Mistake(
        "truncation-as-terminal",
        _TRUNCATION_AS_TERMINAL,
        edits={_DELTAS: _DELTAS.replace("terminated", _ENDS)},
    ),
    Mistake(
        "bootstraps-from-the-next-row",
        "At a truncation it bootstraps from the next row's value. Which episode is that row in?",
        edits={_DELTAS: _DELTAS.replace("next_values", _NEXT_ROW)},
    ),
]

GAE = [
    *GAE_SUM,
    *_ADVANTAGE,
    *(mistake for mistake in BOOTSTRAP if mistake.id != "bootstraps-from-terminal"),
    Mistake(
        "bootstraps-from-terminal",
        _TERMINAL_VALUE,
        edits={_TARGET: "rewards + gamma * next_values"},
    ),
    Mistake("flag-from-previous-step", _WRONG_FLAG, edits={"ends[t]": "ends[t - 1]"}),
    Mistake(
        "flag-from-next-step", _WRONG_FLAG, edits={"ends[t]": "ends[min(t + 1, len(ends) - 1)]"}
    ),
    Mistake(
        "both-flags-from-next-step",
        _WRONG_FLAG,
        edits={
            "    deltas = ": "    terminated, truncated = (\n"
            "        torch.cat([flag[1:], flag[-1:]]) for flag in (terminated, truncated)\n"
            "    )\n    deltas = "
        },
    ),
    Mistake(
        "skips-the-last-row",
        "The last step's advantage is left at 0. It has a δ like any other.",
        edits={"range(len(deltas))": "range(len(deltas) - 1)"},
    ),
    Mistake(
        "rollout-end-as-terminal",
        _UNFINISHED,
        edits={
            _DELTAS: _DELTAS.replace("next_values", "torch.cat([next_values[:-1], torch.zeros(1)])")
        },
    ),
    Mistake(
        "loop-runs-forwards",
        "The sum gathers earlier errors. A_t is made of δ_t and those after it.",
        edits={"reversed(range(len(deltas)))": "range(len(deltas))"},
    ),
    Mistake(
        "advantages-in-reverse-order",
        "The advantages are right, but last to first. Were they built backwards and left so?",
        edits={"tensor(advantages,": "tensor(advantages[::-1],"},
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        _BOTH_FLAGS,
        edits={_DELTAS: _DELTAS.replace("terminated", "terminated & ~truncated")},
    ),
    Mistake(
        "returns-in-place-of-advantages",
        _NO_BASELINE,
        edits={"dtype=rewards.dtype)": "dtype=rewards.dtype) + values"},
    ),
    Mistake(
        "normalises-the-advantages",
        "The advantages are normalised. Here they should be returned as they are.",
        edits={
            "return torch.tensor(advantages, dtype=rewards.dtype)": "A = torch.tensor(advantages)\n"
            "    return (A - A.mean()) / (A.std() + 1e-8)"
        },
    ),
]
