"""Hints for the mistakes that can be made in several questions."""

SIGN = "Your gradient is the right one, reversed. An optimizer goes down a loss."
SUM = "Your result is B times too large: it sums over the batch, where the mean is asked for."
NOT_A_SCALAR = "You return one number for each row. Reduce them to one, as the docstring says."
BROADCAST = (
    "A column (B, 1) has been broadcast against a vector (B,), which makes a (B, B) matrix that "
    "pairs every row with every other. Print the shape of each term."
)
UNPAIRED = (
    "Each row's term is paired with every other row's. Either a column (B, 1) was broadcast "
    "against a vector (B,) into a (B, B) matrix, or two means were multiplied. Print the shapes."
)
NO_GRADIENT = (
    "No gradient comes back from your result, so nothing would learn. Look for a `detach`, a "
    "`no_grad` or an `item` on the path that should carry it."
)
NORMALISED = "You normalise the advantages. Here they are to be used as they are."
PAST_THE_END = "You bootstrap from a terminal state. How much reward can follow one?"
REWARD_MASKED = "At a termination you drop the reward as well. It was earned; only the future is 0."
MASK_INVERTED = "Your mask is the wrong way round: `terminated` is True where nothing follows."
NO_DISCOUNT = "The next state's value is not discounted."
REWARD_DISCOUNTED = "You discount the reward too. It comes now; only what follows it comes later."
TARGET_NOT_CONSTANT = (
    "Your numbers are right, but gradient flows back through the target, so learning would also "
    "drag the target towards the prediction. A target is a constant."
)
