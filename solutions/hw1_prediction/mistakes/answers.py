"""Wrong answers to the pencil-and-paper questions."""

from autograder.authoring import Mistake
from solutions.hw1_prediction.mistakes.hints import (
    BEST_ACTION,
    DISCOUNTED_REWARD,
    ONE_GAMMA,
    UNIFORM,
)

KEEPS_DRUMMING = (
    "Your Q keeps to the chosen action for the whole month. It is taken once; who chooses after "
    "that?"
)
DRUMS_WHEN_LAZY = [
    Mistake(
        "keeps-drumming",
        KEEPS_DRUMMING,
        statement="think that Q(s, a) repeats the action for ever, and not just once before "
        "following the policy",
        body="return dict(V=0, Q=[0, 0, 0.9], A=[0, 0, 0.9])",
    ),
    Mistake(
        "never-taken",
        "Q is defined even for an action that the policy never takes. Suppose that you did.",
        statement="think that Q is 0 for an action that the policy never takes",
        body="return dict(V=0, Q=[0, 0, 0], A=[0, 0, 0])",
    ),
    Mistake(
        "averages-actions-equally",
        UNIFORM,
        statement="average the actions equally, whatever the policy prefers",
        body="return dict(V=0.1, Q=[0, 0, 0.3], A=[-0.1, -0.1, 0.2])",
    ),
]
DRUMS_BY_COIN = [
    Mistake(
        "keeps-drumming",
        KEEPS_DRUMMING,
        statement="think that Q(s, a) repeats the action for ever, and not just once before "
        "following the policy",
        body="return dict(V=0.45, Q=[0, 0, 0.9], A=[-0.45, -0.45, 0.45])",
    ),
    Mistake(
        "averages-actions-equally",
        UNIFORM,
        statement="average the actions equally, whatever the policy prefers",
        body="return dict(V=0.3, Q=[0.15, 0.15, 0.6], A=[-0.15, -0.15, 0.3])",
    ),
]
DISCOUNT_AS_ENDING = [
    Mistake(
        "ends-first",
        "You let the episode end before its first reward. That reward is never discounted.",
        statement="think that discounting, seen as a chance of ending, can end an episode before "
        "its first reward",
        body="return dict(chance=0.2, steps=4, value=8)",
    ),
]
MAZE_DP_BACKUP = [
    Mistake(
        "uses-the-best-action",
        BEST_ACTION,
        statement="use the best action's value when evaluating a policy, and not the policy's "
        "average",
        body="return 0.9 * 3",
    ),
    Mistake(
        "ignores-wall",
        "Walking into the wall is one of the four moves. Where does it leave you?",
        statement="leave a move into a wall out of a dynamic-programming backup",
        edits={"0.9 * 2 + ": ""},
    ),
    Mistake(
        "reward-discounted-too",
        DISCOUNTED_REWARD,
        statement="discount the immediate reward too",
        edits={"+ 1)": "+ 0.9)"},
    ),
]
MAZE_SAMPLED_BACKUPS = [
    Mistake(
        "first-reward-discounted",
        DISCOUNTED_REWARD,
        statement="discount the immediate reward too",
        edits={"0.9**2": "0.9**3"},
    ),
    Mistake(
        "targets-only",
        "Those are the targets. The estimate moves only a share α of the way to them.",
        statement="take the target for the new estimate, with no step size",
        body="return dict(mc=0.9**2 * 5, td=0.9 * 3)",
    ),
]
MAZE_TWO_STEP_BACKUP = [
    Mistake(
        "bootstrap-discounted-once",
        ONE_GAMMA,
        statement="discount an n-step bootstrap by γ, and not by γⁿ",
        edits={"0.9**2": "0.9"},
    )
]
TD_AS_MC = "Your TD values are the Monte Carlo ones. What is pink's target when it bootstraps?"
PINK_AND_BLUE = [
    Mistake(
        "td-as-mc",
        TD_AS_MC,
        statement="think that TD(0) on a fixed batch settles at the Monte Carlo estimates",
        body="return dict(mc=[-1, 0], td=[-1, 0])",
    )
]
PINK_AND_BLUE_AGAIN = [
    Mistake(
        "td-as-mc",
        TD_AS_MC,
        statement="think that TD(0) on a fixed batch settles at the Monte Carlo estimates",
        body="return dict(mc=[0, 1 / 3], td=[0, 1 / 3])",
    )
]
