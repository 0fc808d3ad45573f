"""The pencil-and-paper questions. Each docstring is the question, and each body its answer."""


def one_linear_update() -> dict[str, float | list[float]]:
    """Three states have the features x(A) = [1, 1, 0], x(B) = [0, 0, 1] and x(C) = [0, 1, 1], and
    w = [1, 0, 2]. The agent steps from A to B, which is not terminal, and receives 2.

    With α = 0.1 and γ = 0.5, what is w after one semi-gradient TD(0) step? What is v(C) then?

    Return {"w": [..., ..., ...], "v_c": ...}.
    """
    # v(A) = 1 and v(B) = 2, so the error is 2 + 0.5 × 2 − 1 = 2, and A's weights gain 0.1 × 2.
    return {"w": [1.2, 0.2, 2.0], "v_c": 0.2 + 2.0}


def growing_weight() -> dict[str, float]:
    """There is one weight w. A state with the feature 1 leads, with no reward, to a state with the
    feature 2. Only that step is ever trained on, by semi-gradient TD(0) with α = 0.1.

    With γ = 0.9, by what factor does each update multiply w? Above which γ does w grow?

    Return {"factor": ..., "gamma": ...}, to two decimal places.
    """
    # The error is (2γ − 1) w and the gradient is 1, so w becomes (1 + α (2γ − 1)) w.
    return {"factor": 1.08, "gamma": 0.5}


def safe_from_divergence() -> set[str]:
    """With suitably shrinking step sizes and γ < 1, which of these are sure not to diverge?

    (a) Q-learning with a table, while acting at random.
    (b) Linear TD(0) on the episodes of the policy that it evaluates.
    (c) Linear Q-learning, while acting at random.
    (d) Linear Monte Carlo prediction, trained on some states far more than they are visited.
    (e) DQN with a replay buffer and a target network.

    Return a set of letters, each a string.
    """
    # Each of these lacks one of the three: approximation, off-policy data, bootstrapping.
    return {"a", "b", "d"}


def dqn_targets_by_hand() -> dict[str, float]:
    """A step pays 1 and reaches a state that is not terminal. There, the trained network gives the
    three actions the values [3, 5, 4], and the target network gives them [6, 2, 1].

    With γ = 0.5, what is the target under DQN, and under Double DQN?

    Return {"dqn": ..., "double": ...}.
    """
    # The target network's best value is 6. The trained network prefers the second action.
    return {"dqn": 1 + 0.5 * 6, "double": 1 + 0.5 * 2}
