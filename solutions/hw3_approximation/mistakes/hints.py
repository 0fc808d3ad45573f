"""Hints that several mistakes share."""

BOTH_FLAGS = "A step that is both terminated and truncated bootstraps here. Which flag wins?"
DISCOUNTED_REWARD = "γ multiplies your reward too. Only what comes after the step is discounted."
ERROR_SIGN = "Your weights move the estimate away from its target. Which way round is the error?"
MASKED_REWARD = "At a terminal step your target lacks the reward. The future is gone, but is that?"
NO_DISCOUNT = "The next state's value is not discounted. Where does γ come in?"
NO_OLD_ESTIMATE = "Your error is the whole target. It should be 0 when the estimate is right."
TIME_LIMIT = "You stop bootstrapping at a truncation. Time ran out, but the state has a future."
TERMINAL_VALUE = (
    "You bootstrap from a terminal state. An approximation has an opinion even there, but how "
    "much reward can really follow?"
)
INVERTED_MASK = (
    "You bootstrap only where the next state is terminal. Your mask is the wrong way round."
)
FULL_GRADIENT = (
    "You differentiate the target too. A semi-gradient method treats it as a constant, and moves "
    "only the estimate for the state that was left."
)
NEXT_FEATURES = "You step along the next state's features. Whose estimate is being corrected?"
NO_FEATURES = (
    "Every weight moves by the same amount. What is the gradient of a linear value with respect "
    "to its weights?"
)
BINARY_FEATURES = "You treat each feature as on or off. Here they are real numbers."
SWAPPED_JOBS = "The two networks have each other's jobs. Which chooses, and which evaluates?"
IN_PLACE = "You change the caller's weights. Is the step written into them, or into a copy?"
NO_REWARD = "The reward is missing from your target."
CLIPPED_REWARD = "Your rewards are clipped to ±1. Atari agents do that, but this question does not."
CLIPPED_VALUES = "Large values come out too small. Is something clipped to a limit?"
FIXED_DISCOUNT = "You discount by 0.99, whatever `gamma` is."
FUTURE_SUBTRACTED = "The next state's value is subtracted from the reward, and should be added."
