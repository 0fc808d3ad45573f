"""The pencil-and-paper questions. Each docstring is the question, and each body its answer."""


def softmax_step_by_hand() -> list[float]:
    """In some state a softmax policy gives its three actions the probabilities 0.5, 0.3 and 0.2.
    The agent takes the second. The return is G = 5 and the baseline is b = 3.

    What is the gradient of log π(a | s) · (G − b) with respect to the three logits? This is the
    direction of ascent, so it is minus the gradient of the loss.

    Return a list of three numbers, to two decimal places.
    """
    return [(5 - 3) * ((a == 1) - p) for a, p in enumerate([0.5, 0.3, 0.2])]


def harmless_baselines() -> set[str]:
    """Each of these is subtracted from the reward-to-go G_t, as a constant with no gradient.
    Which leave the expectation of the policy gradient unchanged, in every task?

    (a) The number 100.
    (b) The true value V(s_t).
    (c) A badly trained critic's V(s_t).
    (d) The true action value Q(s_t, a_t).
    (e) The true value of the next state, V(s_{t+1}).

    Return a set of letters, in the form {"x", "y"}.
    """
    return {"a", "b", "c"}


def targets_by_hand() -> dict[str, float]:
    """An episode passes through s_0, s_1 and s_2, receives the rewards 1, 2 and 4 on leaving
    them, and terminates. The critic says V(s_0) = 3, V(s_1) = 6 and V(s_2) = 2, and gives 8 for
    the terminal state. With γ = 0.5, what is each of the three targets for s_0?

    Return {"monte_carlo": ..., "one_step": ..., "two_step": ...}, to two decimal places.
    """
    return {
        "monte_carlo": 1 + 0.5 * 2 + 0.25 * 4,
        "one_step": 1 + 0.5 * 6,
        "two_step": 1 + 0.5 * 2 + 0.25 * 2,
    }


def gae_by_hand() -> list[float]:
    """A rollout of four steps has the TD errors δ = 1, 2, 5, −10. Its second step is truncated,
    and its last is unfinished. With γ = 0.8 and λ = 0.5, what are the four advantages?

    Return a list of four numbers, to two decimal places.
    """
    return [1 + 0.4 * 2, 2, 5 + 0.4 * -10, -10]


def forgotten_detach() -> str:
    """Someone forgets to make the advantage a constant, adds the two losses, and takes one step
    of gradient descent on the sum. The networks share no parameters. What goes wrong in that step?

    (a) The losses have the wrong values.
    (b) The actor's parameters get the wrong gradient.
    (c) The critic's parameters get an extra gradient, which has nothing to do with its accuracy.
    (d) Nothing: the two losses belong to different networks.

    Return one letter as a string.
    """
    return "c"
