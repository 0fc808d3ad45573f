"""Mistakes in returns, targets and advantages. The questions that call them can make them too."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw4_actor_critic.mistakes.common import (
    BROADCAST,
    clamping,
    cutting_short,
    normalising,
)

_VALUE = ["result.value"]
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

_RETURNS = "torch.tensor(returns, dtype=rewards.dtype)"
_CLIPPED = "The rewards are clipped to ±1. Here they should be used as they are."
_AS_THEY_ARE = "are standardised. Here they should be used as they are."

REWARD_TO_GO = [
    Mistake(
        "rewards-not-discounted",
        "Later rewards are not discounted. Where does γ come in?",
        edits={"gamma * ": ""},
        keeps=HALF,
    ),
    Mistake(
        "first-reward-discounted",
        "The first reward is discounted too. Which power of γ does r_t have?",
        edits={"returns[t] = G": "returns[t] = gamma * G"},
        keeps=SLIP,
    ),
    Mistake(
        "discounts-from-the-start",
        "The discount counts from the start. G_t should count it from step t.",
        edits={"returns[t] = G": "returns[t] = gamma**t * G"},
        keeps=HALF,
    ),
    Mistake(
        "discounts-from-the-episodes-start",
        "The discount counts from the start. G_t should count it from step t.",
        edits={"returns[t] = G": "returns[t] = gamma ** [*ends[:t][::-1], True].index(True) * G"},
        keeps=HALF,
    ),
    Mistake(
        "sums-earlier-rewards",
        "It adds up the rewards before step t. Which rewards can the action at t affect?",
        edits=_FORWARDS,
        keeps=LITTLE,
    ),
    Mistake(
        "sums-the-episodes-earlier-rewards",
        "It adds up the rewards before step t. Which rewards can the action at t affect?",
        edits=_FORWARDS | {"ends[t]": "ends[t - 1]"},
        keeps=LITTLE,
    ),
    Mistake(
        "returns-in-reverse-order",
        "The returns are right, but last to first. Were they built backwards and left so?",
        edits={"tensor(returns,": "tensor(returns[::-1],"},
        keeps=HALF,
    ),
    Mistake(
        "whole-return-for-every-step",
        "Every step gets its whole episode's return. Can an action affect earlier rewards?",
        edits={
            "    return torch": "    for t in range(1, len(r)):\n"
            "        returns[t] = returns[t] if ends[t - 1] else returns[t - 1]\n    return torch"
        },
        keeps=LITTLE,
    ),
    Mistake(
        "returns-cut-to-integers",
        "The returns are cut to whole numbers. What is the dtype of the tensor that holds them?",
        edits={"rewards.dtype": "torch.long"},
        keeps=SLIP,
    ),
    Mistake(
        "divides-by-powers-of-gamma",
        "It fails at γ = 0. Does it divide by a power of γ?",
        edits={"returns[t] = G": "returns[t] = torch.tensor(G * gamma**t) / gamma**t"},
    ),
    Mistake("runs-into-next-episode", _PAST_ENDINGS, edits={"r[t] if ends[t] else ": ""}),
    Mistake("flag-from-previous-step", _WRONG_FLAG, edits={"ends[t]": "ends[t - 1]"}, keeps=HALF),
    Mistake(
        "flag-from-next-step",
        _WRONG_FLAG,
        edits={"ends[t]": "ends[min(t + 1, len(r) - 1)]"},
        keeps=SLIP,
    ),
    Mistake(
        "drops-the-last-reward",
        "An episode's last reward is dropped. The sum includes the step that ends it.",
        edits={"r[t] if ends[t]": "0.0 if ends[t]"},
        keeps=HALF,
    ),
    Mistake(
        "changes-input-in-place",
        "It changes `rewards`. Assigning a tensor to a new name does not copy it.",
        edits={"return torch.tensor(returns, ": "return rewards.copy_(torch.tensor(returns, "}
        | {"rewards.dtype)": "rewards.dtype))"},
    ),
    *normalising("normalises-the-returns", f"The returns {_AS_THEY_ARE}", _RETURNS),
    Mistake(
        "centres-the-returns",
        "The returns' mean is subtracted. Here they should be used as they are.",
        edits={
            "    return torch": "    returns = [G - sum(returns) / len(r) for G in returns]\n"
            "    return torch"
        },
        keeps=SLIP,
    ),
    Mistake(
        "skips-the-last-row",
        "The batch's last reward counts for nothing. Is every row visited?",
        edits={"range(len(r))": "range(len(r) - 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "skips-the-first-row",
        "The first step's return is 0. Is every row visited?",
        edits={"range(len(r))": "range(1, len(r))"},
        keeps=SLIP,
    ),
    Mistake(
        "leaves-out-its-own-reward",
        "G_t leaves out r_t. Here r_t is the reward for the action at step t, so it counts.",
        edits={"returns[t] = G": "returns[t] = 0.0 if ends[t] else (G - r[t]) / (gamma or 1)"},
        keeps=HALF,
    ),
    Mistake(
        "discounts-the-reward-not-the-sum",
        "Every reward is multiplied by γ once, however far off it is. "
        "Which term should γ multiply?",
        edits={"r[t] if": "gamma * r[t] if", "r[t] + gamma * G": "gamma * r[t] + G"},
        keeps=HALF,
    ),
    Mistake(
        "flips-a-forward-sum",
        "G_t is a sum over the batch's first rewards. Which rewards can the action at t affect?",
        body="return (rewards * gamma ** torch.arange(len(rewards))).cumsum(0).flip(0)",
        keeps=LITTLE,
    ),
    Mistake(
        "terminal-mask-inverted",
        "Later rewards count only at an episode's last step. Is the mask the right way round?",
        edits={"if ends[t]": "if not ends[t]"},
    ),
    Mistake(
        "returns-the-rewards",
        "It returns the rewards themselves. G_t also counts those that come later.",
        body="return rewards.clone()",
    ),
    Mistake(
        "clips-the-rewards",
        _CLIPPED,
        edits={"rewards.tolist()": "rewards.clamp(-1, 1).tolist()"},
        keeps=SLIP,
    ),
    *clamping(_RETURNS, _VALUE),
    cutting_short({"returns[t] = G": "returns[t] = G if len(r) - t <= 100 else 0.0"}, _VALUE),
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
        keeps=HALF,
    ),
    Mistake(
        "reward-discounted-too",
        "The reward is discounted as well as the next value. Which of them lies in the future?",
        edits={"rewards, rewards +": "gamma * rewards, gamma * rewards +"},
        keeps=HALF,
    ),
    Mistake(
        "target-lacks-the-reward",
        "The reward is missing. What did the step itself earn?",
        edits={"rewards, rewards + ": "0.0, "},
        keeps=LITTLE,
    ),
    Mistake(
        "next-value-subtracted",
        "The next value is subtracted. Is a good future a gain or a loss?",
        edits={"rewards + gamma": "rewards - gamma"},
        keeps=HALF,
    ),
]


_REWARD_ALONE = "The target is the reward alone. A value also counts what comes after."
_NO_FUTURE = {" + gamma * next_values.detach()": ""}
NO_BOOTSTRAP = Mistake("no-bootstrap", _REWARD_ALONE, edits=_NO_FUTURE)

_ONE_STEP = [
    *BOOTSTRAP,
    Mistake("column-broadcast", BROADCAST, edits={"rewards + ": "rewards[:, None] + "}, keeps=HALF),
    Mistake(
        "changes-input-in-place",
        "It changes `next_values`. The caller still needs those numbers.",
        edits={
            "    return torch.where": "    next_values[terminated] = 0.0\n    return torch.where"
        },
    ),
    Mistake(
        "masks-the-whole-batch",
        "One terminal step stops every row from bootstrapping. Each row has a flag of its own.",
        edits={"where(terminated": "where(terminated.any()"},
    ),
    Mistake(
        "clips-the-rewards",
        _CLIPPED,
        edits={
            "    return torch.where": "    rewards = rewards.clamp(-1, 1)\n    return torch.where"
        },
        keeps=SLIP,
    ),
]

_THROUGH_VALUES = {" values.detach()": " values"}
_REVERSED = "The advantage has the wrong sign. Should an outcome better than expected be positive?"
_NO_BASELINE = "V(s_t) is never subtracted, so this is a target. An advantage is relative to what?"

TD_TARGETS = [
    Mistake(
        "target-carries-gradient",
        "The targets carry gradient, so the critic would drag them towards its predictions. "
        "What makes a tensor a constant?",
        edits=THROUGH_NEXT_VALUES,
    ),
    *_ONE_STEP,
    Mistake("target-is-the-reward-alone", _REWARD_ALONE, edits=_NO_FUTURE),
    *normalising("normalises-the-targets", f"The targets {_AS_THEY_ARE}", _TARGET, HALF),
    *clamping(_TARGET, _VALUE),
]

_ERROR = "td_targets(rewards, next_values, terminated, gamma) - values.detach()"
_ADVANTAGE = [
    Mistake("no-baseline", _NO_BASELINE, edits={" - values.detach()": ""}, keeps=LITTLE),
    Mistake("advantage-sign-reversed", _REVERSED, edits={_ERROR: f"-({_ERROR})"}, keeps=HALF),
    NO_BOOTSTRAP,
]
_LEAK = (
    "The advantages carry gradient, so the actor's loss would train the critic. "
    "Is every term a constant?"
)
NORMALISED_ADVANTAGES = f"The advantages {_AS_THEY_ARE}"

TD_ADVANTAGES = [
    Mistake("advantage-carries-gradient", _LEAK, edits=_THROUGH_VALUES | THROUGH_NEXT_VALUES),
    Mistake("advantage-carries-gradient-values", _LEAK, edits=_THROUGH_VALUES),
    Mistake("advantage-carries-gradient-next", _LEAK, edits=THROUGH_NEXT_VALUES),
    *_ONE_STEP,
    *_ADVANTAGE,
    *normalising("normalises-the-advantages", NORMALISED_ADVANTAGES, _ERROR),
    Mistake(
        "skips-the-last-step",
        "A terminal step's advantage is 0. Was its reward more than the critic expected, or less?",
        edits={_ERROR: f"({_ERROR}) * ~terminated"},
    ),
    Mistake(
        "baseline-masked-too",
        "V(s_t) is not subtracted on a terminal step. Which of the two states is the terminal one?",
        edits={" - values": " - ~terminated * values"},
    ),
    Mistake(
        "baseline-discounted-too",
        "V(s_t) is multiplied by γ too. Which of the two values lies in the future?",
        edits={" - values": " - gamma * values"},
        keeps=HALF,
    ),
    Mistake(
        "baseline-added",
        "V(s_t) is added. An advantage is how much better than expected the outcome was.",
        edits={" - values": " + values"},
        keeps=HALF,
    ),
    Mistake(
        "values-swapped",
        "V(s_t) and V(s'_t) have changed places. Which of them belongs in the target?",
        edits={
            "    return td_targets": "    values, next_values = next_values, values\n"
            "    return td_targets"
        },
        keeps=HALF,
    ),
    *clamping(_ERROR, _VALUE),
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
    Mistake("window-too-long", _WINDOW, edits={"t + n,": "t + n + 1,"}, keeps=SLIP),
    Mistake("window-too-short", _WINDOW, edits={"t + n,": "t + n - 1,"}, keeps=SLIP),
    Mistake("one-reward-too-few", _WINDOW, edits={_REWARDS: "for k in range(m - 1))"}, keeps=HALF),
    Mistake("bootstrap-discounted-once", _POWER, edits={"gamma**m": "gamma"}, keeps=HALF),
    Mistake("bootstrap-power-too-low", _POWER, edits={"gamma**m": "gamma ** (m - 1)"}, keeps=SLIP),
    Mistake("bootstrap-power-too-high", _POWER, edits={"gamma**m": "gamma ** (m + 1)"}, keeps=SLIP),
    Mistake(
        "bootstraps-one-step-late",
        _STATE,
        edits={"futures[last]": "futures[min(last + 1, len(r) - 1)]"},
        keeps=SLIP,
    ),
    Mistake(
        "bootstraps-late-within-episode",
        _STATE,
        edits={"futures[last]": "futures[last if ends[last] else min(last + 1, len(r) - 1)]"},
        keeps=SLIP,
    ),
    Mistake(
        "bootstraps-one-step-early",
        _STATE,
        edits={"futures[last]": "futures[last - 1]"},
        keeps=SLIP,
    ),
    Mistake(
        "bootstraps-after-first-step",
        "It bootstraps from the state after step t. Where does the window end?",
        edits={"futures[last]": "futures[t]"},
        keeps=HALF,
    ),
    Mistake(
        "no-bootstrap",
        "There is no bootstrap. What stands in for the rewards after the window?",
        edits={f" + {_BOOTSTRAP}": ""},
        keeps=LITTLE,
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
        keeps=HALF,
    ),
    Mistake(
        "skips-short-rollouts", _LEFT_OUT, edits={"append(sum": "append(0.0 if n > len(r) else sum"}
    ),
    Mistake(
        "rewards-not-discounted",
        "The rewards in the window are not discounted.",
        edits={"gamma**k * ": ""},
        keeps=HALF,
    ),
    Mistake(
        "discounts-from-the-start",
        "The discount counts from the rollout's start. It should count from step t.",
        edits={"gamma**k": "gamma ** (t + k)"},
        keeps=HALF,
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
    Mistake(
        "flag-from-previous-step", _WRONG_FLAG, edits={"ends[last]": "ends[last + 1]"}, keeps=SLIP
    ),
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
    Mistake(
        "window-has-no-limit",
        "Every window runs as far as it can, whatever n is. How many rewards may it hold?",
        edits={"t + n,": "t + len(r),"},
        keeps=LITTLE,
    ),
    Mistake(
        "one-step-target",
        "Every window holds one step, whatever n is. How many rewards may it hold?",
        edits={"t + n,": "t + 1,"},
    ),
    Mistake("bootstrap-not-discounted", _POWER, edits={"gamma**m * ": ""}, keeps=HALF),
    Mistake(
        "first-reward-discounted",
        "The window's first reward is discounted too. Which power of γ does r_t have?",
        edits={"gamma**k": "gamma ** (k + 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "discounts-in-reverse-order",
        "The window's first reward is discounted most. Which reward is furthest off?",
        edits={"gamma**k": "gamma ** (m - 1 - k)"},
        keeps=HALF,
    ),
    Mistake(
        "repeats-the-first-reward",
        "Every term of the window uses r_t. Which reward belongs with γ^k?",
        edits={"r[t + k]": "r[t]"},
        keeps=HALF,
    ),
    Mistake(
        "drops-the-last-reward",
        "An episode's last reward is dropped. The window includes the step that ends it.",
        edits={
            "    targets = []": "    r = [0.0 if end else x for x, end in zip(r, ends)]\n"
            "    targets = []"
        },
        keeps=HALF,
    ),
    Mistake(
        "masks-by-the-first-step",
        "A window that ends in a terminal state bootstraps, unless it is one step long. "
        "Which step's flag decides?",
        edits={"futures[last]": "(futures[t] if m == 1 else next_values[last].item())"},
    ),
    Mistake(
        "drops-short-windows",
        "Steps with fewer than n left have no entry. Their windows are shorter, not empty.",
        edits={"for t in range(len(r))": "for t in range(len(r) - n + 1)"},
        keeps=HALF,
    ),
    *clamping("torch.tensor(targets, dtype=rewards.dtype)", _VALUE),
    cutting_short({"t + n,": "t + n, t + 100,"}, _VALUE),
]

_DELTAS = "td_advantages(rewards, values, next_values, terminated, gamma)"
_DECAY = "The sum decays by only one of γ and λ. Which factor stands before δ_{t+1}?"
_ADVANTAGES = "torch.tensor(advantages, dtype=rewards.dtype)"


def _first(line: str) -> dict[str, str]:
    """Return the edit that puts a line at the top of `gae`, where it is in no other edit's way."""
    return {"    deltas = ": f"    {line}\n    deltas = "}


def _shifted_flags(last: str) -> dict[str, str]:
    shifted = f"(torch.cat([flag[1:], {last}]) for flag in (terminated, truncated))"
    return _first(f"terminated, truncated = {shifted}")


# The commonest, which a whole update lists among its own.
GAE_SUM = [
    Mistake(
        "truncation-as-terminal",
        _TRUNCATION_AS_TERMINAL,
        edits={_DELTAS: _DELTAS.replace("terminated", _ENDS)},
    ),
    Mistake("runs-past-truncation", _PAST_TRUNCATION, edits={_ENDS: "terminated"}),
    Mistake("runs-into-next-episode", _PAST_ENDINGS, edits={"deltas[t] if ends[t] else ": ""}),
    Mistake(
        "rollout-end-as-terminal",
        _UNFINISHED,
        edits=_first("next_values = torch.cat([next_values[:-1], torch.zeros(1)])"),
    ),
    Mistake(
        "bootstraps-from-the-next-row",
        "At a truncation it bootstraps from the next row's value. Which episode is that row in?",
        edits=_first("next_values = torch.cat([values[1:], next_values[-1:]])"),
    ),
    Mistake("decays-by-lambda-alone", _DECAY, edits={"gamma * lam * A": "lam * A"}, keeps=HALF),
    Mistake("decays-by-gamma-alone", _DECAY, edits={"gamma * lam * A": "gamma * A"}, keeps=HALF),
]
NORMALISED_GAE = normalising("normalises-the-advantages", NORMALISED_ADVANTAGES, _ADVANTAGES)
GAE_AS_RETURNS = Mistake(
    "returns-in-place-of-advantages",
    "It gives A_t + V(s_t), which is the critic's target. An advantage is relative to V(s_t).",
    edits={_ADVANTAGES: f"{_ADVANTAGES} + values"},
    keeps=HALF,
)

GAE = [
    *GAE_SUM,
    *NORMALISED_GAE,
    GAE_AS_RETURNS,
    *BOOTSTRAP,
    Mistake(
        "both-flags-from-next-step", _WRONG_FLAG, edits=_shifted_flags("flag[-1:]"), keeps=SLIP
    ),
    Mistake(
        "both-flags-from-next-step-or-false",
        _WRONG_FLAG,
        edits=_shifted_flags("flag[-1:] & False"),
        keeps=SLIP,
    ),
    Mistake(
        "flag-from-next-step",
        _WRONG_FLAG,
        edits={"ends[t]": "ends[min(t + 1, len(ends) - 1)]"},
        keeps=SLIP,
    ),
    Mistake("flag-from-previous-step", _WRONG_FLAG, edits={"ends[t]": "ends[t - 1]"}, keeps=HALF),
    *_ADVANTAGE,
    Mistake(
        "skips-the-last-row",
        "The last step's advantage is left at 0. It has a δ like any other.",
        edits={"range(len(deltas))": "range(len(deltas) - 1)"},
        keeps=SLIP,
    ),
    Mistake(
        "loop-runs-forwards",
        "The sum gathers earlier errors. A_t is made of δ_t and those after it.",
        edits={"reversed(range(len(deltas)))": "range(len(deltas))"},
        keeps=LITTLE,
    ),
    Mistake(
        "advantages-in-reverse-order",
        "The advantages are right, but last to first. Were they built backwards and left so?",
        edits={"tensor(advantages,": "tensor(advantages[::-1],"},
        keeps=HALF,
    ),
    Mistake(
        "bootstraps-when-both-flags-set",
        _BOTH_FLAGS,
        edits={_DELTAS: _DELTAS.replace("terminated", "terminated & ~truncated")},
    ),
    Mistake(
        "last-step-bootstraps-from-itself",
        "The rollout's last step bootstraps from V(s_t), its own state's value. Where did it lead?",
        edits=_first("next_values = torch.cat([next_values[:-1], values[-1:]])"),
    ),
    Mistake(
        "one-step-advantages",
        "Each advantage is δ_t alone, so λ has no effect. Which later errors belong in the sum?",
        edits={" + gamma * lam * A": ""},
    ),
    Mistake(
        "looks-one-error-ahead",
        "The sum stops after δ_{t+1}. What holds all the later terms?",
        edits={"lam * A": "lam * sum(deltas[t + 1 : t + 2])"},
        keeps=HALF,
    ),
    Mistake(
        "sum-does-not-decay",
        "Later errors count in full. Which factor stands before δ_{t+1}?",
        edits={"gamma * lam * A": "A"},
        keeps=HALF,
    ),
    Mistake(
        "discounts-from-the-start",
        "The decay counts from the rollout's start. It should count from step t.",
        edits={"advantages[t] = A": "advantages[t] = (gamma * lam) ** t * A"},
        keeps=HALF,
    ),
    Mistake(
        "next-value-decayed-by-lambda",
        "λ multiplies V(s'_t) inside δ_t. It belongs only in the sum over the errors.",
        edits=_first("next_values = lam * next_values"),
        keeps=HALF,
    ),
    Mistake(
        "one-entry-too-many",
        "The advantages are followed by a 0, so there are B + 1 of them.",
        edits={"[0.0] * len(deltas)": "[0.0] * (1 + len(deltas))"},
        keeps=SLIP,
    ),
    *clamping(_ADVANTAGES, _VALUE),
    cutting_short({"if ends[t]": "if ends[t] or t % 64 == 63"}, _VALUE),
]
