"""Hints that several mistakes share."""

TERMINAL_VALUE = (
    "Your result uses the number stored for a terminal state. How much reward can follow one?"
)
MASKED_REWARD = (
    "On the step into a terminal state your target is 0. Nothing follows that step, but was its "
    "own reward not earned?"
)
LAST_STEP = "The last step of each episode seems to be left out. Its reward is often the only one."
TIME_LIMIT = (
    "You treat a truncated episode as if the task had ended. The clock stopped the episode, but "
    "the state where it stopped still has a future."
)
BOTH_FLAGS = "When `terminated` and `truncated` are both set you bootstrap. Which of them wins?"
NO_DISCOUNT = "What comes later is not discounted. What is a reward worth if it comes a step later?"
DISCOUNTED_REWARD = "You discount the very next reward too. Which power of γ does R_{t+1} carry?"
ERROR_SIGN = "Your estimate moves away from its target. Check the sign of the error."
NO_OLD_ESTIMATE = (
    "You add a share of the whole target. What should happen when the estimate already equals it?"
)
SWAPPED_WEIGHTS = "Your estimate moves by 1 − α of the error. A small α should make a small step."
SHRUNK_TWICE = (
    "A share α of the old estimate is taken away twice. Have you mixed the update's two forms, "
    "one with a factor 1 − α and one with an error?"
)
FROZEN = (
    "Your targets use the values as they were when the episode began. Each update should be "
    "visible to the very next one."
)
BACKWARDS = (
    "You go through each episode backwards. That can learn faster, but it is another algorithm: "
    "TD updates in the order that things happened."
)
FRESH_START = "You start from zeros. The starting values are an argument."
CHANGED_EPISODES = "The caller's episodes are changed. Do you reverse or shorten them in place?"
CHANGED_V = "The caller's V is changed. If you need other entries in it, work on a copy."
CHANGED_Q = "The caller's Q is changed. Operators such as `*=` and `-=` work in place."
FIRST_STEP = "The first step of each episode is left out. Does your loop reach t = 0?"
FIRST_EPISODE = "You learn from the first episode only. Is `return` inside the loop?"
SUCCESSOR = "You update the state that was entered. The step is news about the state that was left."
ONLY_THE_CHANGE = (
    "Each estimate is replaced by its change, α times the error. What should that be added to?"
)
FULL_STEP = (
    "Your estimate jumps all the way to its target. It should move only a share α of the way."
)
SHRINKING_STEP = "Your steps get smaller with each visit. Here α is the same for every update."
ROUNDED = "Your values are rounded. Round only what you print."
INVERTED_MASK = (
    "You bootstrap only when the next state is terminal. Is your test the wrong way round?"
)
DISCOUNTED_ESTIMATE = "Your γ multiplies the old estimate too. Check the brackets."
FROM_EPISODE_START = (
    "Your discounting counts from the start of the episode. The return from step t starts a new "
    "clock at t."
)
INTEGERS = (
    "Your returns lose their fractions when the rewards are integers. What is the dtype of the "
    "array that you store them in?"
)
LATEST_RETURN = (
    "Each estimate equals the latest sample alone. Does a new return overwrite the old ones, or do "
    "your counts start again with each episode?"
)
ONE_GAMMA = (
    "The value at the end of the window has the wrong power of γ. How many steps away is that "
    "state?"
)
FULL_POWER = (
    "When a truncation shortens the window you still discount the bootstrap by γ^n. How many "
    "steps did the window really take?"
)
NO_BOOTSTRAP = "Your target is only the rewards. What stands in for all that follows the window?"
BEST_ACTION = (
    "You use the best action's value. That describes a greedy policy, not the one being evaluated."
)
UNIFORM = "You average the actions equally. The policy prefers some of them."
WRONG_AXIS = (
    "Your result is worked out along the wrong axis. Rows are states, and columns are actions."
)
BY_SEARCH = (
    "When the same step comes twice in an episode, the second is treated as if it were the first. "
    "Do you find a step's position by searching for it?"
)
