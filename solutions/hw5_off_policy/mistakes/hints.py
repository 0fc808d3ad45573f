"""Hints for the mistakes that can be made in several questions."""

SIGN = "Your gradient points the wrong way. An optimizer goes down a loss."
SUM = "Your result is B times too large. Is it a sum over the batch, where the mean is asked for?"
NOT_A_SCALAR = "You return one number for each row. Reduce them to one, as the docstring says."
BROADCAST = (
    "Every row is paired with every other, as when a column (B, 1) is broadcast against a vector "
    "(B,) into a (B, B) matrix. Print the shape of each term."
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
    "Gradient flows back through your target, so learning would also drag the target towards the "
    "prediction. A target is a constant."
)
CAPPED = "Large values come out capped. Nothing is to be clamped here, however large it is."
REWARDS_CLIPPED = "The rewards come out clipped to [−1, 1]. Here they are to be used as they are."
SEEDED = (
    "Every call draws the same random numbers, so their errors would never average out. Is a seed "
    "set, or a generator made, inside the function?"
)
ENTROPY_BONUS = "The policy is also pushed towards higher entropy. There is no entropy bonus here."
