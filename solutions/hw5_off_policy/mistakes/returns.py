"""Wrong λ-returns."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from solutions.hw5_off_policy.mistakes import hints

_BLEND = "gamma * ((1 - lam) * v_next[t] + lam * G[t + 1])"
_CUT = "is_cut[t] or t == len(r) - 1"
# One hint for two mistakes, which are the same when the last row is truncated.
_AS_IF_ZERO_FOLLOWED = (
    "Where no later return is added, the next value still gets only 1 − λ, as if a return of 0 "
    "followed. Look at the last row, and at truncations."
)
_BOOTSTRAP = "G[t] = r[t] + gamma * v_next[t]"

LAMBDA_RETURNS = [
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
        "rollout-end-as-terminal",
        "You take the future to be worthless after the rollout's last row. Its episode goes on.",
        edits={"if is_terminal[t]:": "if is_terminal[t] or (t == len(r) - 1 and not is_cut[t]):"},
    ),
    Mistake(
        "recursion-starts-from-zero",
        _AS_IF_ZERO_FOLLOWED,
        edits={_BOOTSTRAP: "G[t] = r[t] + gamma * (1 if is_cut[t] else 1 - lam) * v_next[t]"},
    ),
    Mistake(
        "bootstraps-from-terminal", hints.PAST_THE_END, edits={"G[t] = r[t]\n": f"{_BOOTSTRAP}\n"}
    ),
    Mistake(
        "swapped-weights",
        "The weights λ and 1 − λ are swapped. At λ = 0 the result is the one-step target.",
        edits={_BLEND: "gamma * (lam * v_next[t] + (1 - lam) * G[t + 1])"},
        keeps=HALF,
    ),
    Mistake(
        "decays-by-lambda-alone",
        "The later return is weighted by λ, but not discounted. It needs both.",
        edits={_BLEND: "gamma * (1 - lam) * v_next[t] + lam * G[t + 1]"},
        keeps=HALF,
    ),
    Mistake(
        "whole-value",
        "You add λ G on top of the whole next value, which counts the future twice.",
        edits={"(1 - lam) * v_next[t]": "v_next[t]"},
        keeps=HALF,
    ),
    Mistake(
        "loop-runs-forwards",
        "The later return counts as 0 in each of your returns. Is it left out, or used before it "
        "has been worked out?",
        edits={"reversed(range(len(r)))": "range(len(r))"},
        keeps=LITTLE,
    ),
    Mistake("drops-the-last-reward", hints.REWARD_MASKED, edits={"G[t] = r[t]\n": "G[t] = 0.0\n"}),
    Mistake(
        "truncated-wins",
        "When both flags are set you bootstrap. The task is over then, whatever the clock says.",
        edits={"if is_terminal[t]:": "if is_terminal[t] and not is_cut[t]:"},
    ),
    Mistake(
        "flag-from-next-step",
        "Your episodes terminate one row early. A flag belongs to the step in its own row.",
        edits={"terminated.tolist()": "[*terminated.tolist()[1:], False]"},
    ),
    Mistake(
        "skips-the-last-row",
        "The last row's return is left at zero. Check where your loop starts.",
        edits={"reversed(range(len(r)))": "reversed(range(len(r) - 1))"},
        keeps=HALF,
    ),
    Mistake(
        "cut-keeps-weight",
        _AS_IF_ZERO_FOLLOWED,
        edits={_BOOTSTRAP: "G[t] = r[t] + gamma * (1 - lam if is_cut[t] else 1) * v_next[t]"},
    ),
    Mistake(
        "runs-past-termination",
        "Your return runs on through a termination, into rewards that belong to the next episode.",
        edits={"G[t] = r[t]\n": "G[t] = r[t] + gamma * lam * [*G, 0][t + 1]\n"},
    ),
    Mistake(
        "ignores-termination",
        "A termination makes no difference to your returns. Nothing follows one.",
        edits={"if is_terminal[t]:": "if False:"},
    ),
    Mistake(
        "terminal-value-kept",
        hints.PAST_THE_END,
        edits={"G[t] = r[t]\n": "G[t] = r[t] + gamma * (1 - lam) * v_next[t]\n"},
    ),
    Mistake(
        "value-from-next-row",
        "Each row uses the next row's entry of `next_values`. Its own entry is already the value "
        "of where it led.",
        edits={"(1 - lam) * v_next[t]": "(1 - lam) * v_next[t + 1]"},
        keeps=HALF,
    ),
    Mistake(
        "last-return-is-a-value",
        "The last row's return is its next value alone, without the reward and the discount.",
        edits={
            "    return": (
                "        if t == len(r) - 1:\n"
                "            G[t] = v_next[t] * (not is_terminal[t])\n    return"
            ),
        },
        keeps=HALF,
    ),
    Mistake(
        "order-reversed",
        "Your returns come in reverse order: the last step's is first.",
        edits={"tensor(G,": "tensor(G[::-1],"},
        keeps=SLIP,
    ),
    Mistake(
        "lambda-is-one",
        "Your returns are those of λ = 1, whatever `lam` is.",
        edits={"    G = [": "    lam = 1\n    G = ["},
        keeps=LITTLE,
    ),
    Mistake(
        "lambda-is-zero",
        "Your returns are the one-step targets of λ = 0, whatever `lam` is.",
        edits={"    G = [": "    lam = 0\n    G = ["},
        keeps=LITTLE,
    ),
    Mistake(
        "no-next-value",
        "Inside an episode your returns leave out the next value, whose weight is 1 − λ.",
        edits={"(1 - lam) * v_next[t] + ": ""},
        keeps=LITTLE,
    ),
    Mistake(
        "next-value-not-discounted",
        hints.NO_DISCOUNT,
        edits={_BLEND: "(1 - lam) * v_next[t] + gamma * lam * G[t + 1]"},
        keeps=HALF,
    ),
    Mistake(
        "returns-normalised",
        "Your returns are normalised. Here they are to be left as they are.",
        edits={
            "    return torch.tensor(G,": (
                "    G = (np.array(G) - np.mean(G)) / (torch.tensor(G).std().item() + 1e-8)\n"
                "    return torch.tensor(G,"
            ),
        },
        keeps=SLIP,
        above="import numpy as np",
    ),
    Mistake(
        "overwrites-rewards",
        "`rewards` is changed by your function. Its caller still needs it.",
        edits={"    return": "    rewards[:] = torch.tensor(G)\n    return"},
    ),
    Mistake(
        "returns-capped", hints.CAPPED, edits={"rewards.dtype)": "rewards.dtype).clamp(-100, 100)"}
    ),
]
