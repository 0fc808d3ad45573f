"""The pencil-and-paper questions. Each docstring is the question, and each body its answer."""


def improvement_without_a_model() -> str:
    """You know V for your policy exactly, but nothing of the dynamics. Why can you not improve
    the policy by acting greedily on V?

    (a) V is an average over the policy's actions, so it is biased.
    (b) A greedy policy stops exploring.
    (c) To compare actions by V, you must know the reward and next state of each.
    (d) Acting greedily on V can make the policy worse, even with a model.

    Return one letter as a string.
    """
    return "c"


def lucky_sample_trap() -> float:
    """Arm A always pays 1. Arm B pays 5 with probability 0.3, and 0 otherwise. An agent pulls each
    once, and from then on is ε-greedy on the sample means, with ε = 0.2.

    B's first pull paid 0. What is the probability that the third pull is of B and pays 5?

    Return a number, to two decimal places.
    """
    return 0.2 / 2 * 0.3


def backups_by_hand() -> dict[str, float]:
    """Q(S, A) is 2. The agent takes A, receives R = 1 and reaches S', which is not terminal and
    whose four actions have the values 4, 0, 8 and 0. It explores, and picks the first as A'.

    With α = 0.5, γ = 0.9 and ε = 0.2, what is the new Q(S, A) under each method?

    Return {"sarsa": ..., "expected_sarsa": ..., "q_learning": ...}, to two decimal places.
    """
    next_values = {"sarsa": 4, "expected_sarsa": 0.8 * 8 + 0.2 * 3, "q_learning": 8}
    return {method: 2 + 0.5 * (1 + 0.9 * value - 2) for method, value in next_values.items()}


def with_no_exploration() -> str:
    """Set ε = 0, and give SARSA and Q-learning the same table, the same deterministic
    environment and the same rule for ties. Q-learning picks each action after its last update.
    Do they take the same actions?

    (a) Always: the greedy action's value is the maximum, so the updates are the same.
    (b) Not always: after a step that stays in its state, SARSA has already picked its next
        action from the row that it then updates.
    (c) Not always: SARSA's target is lower, because it allows for exploration.
    (d) Never, after the first step.

    Return one letter as a string.
    """
    return "b"


def converging_step_sizes() -> set[str]:
    """Let n count the updates of one pair. Which step sizes satisfy Σ α = ∞ and Σ α² < ∞?

    (a) α = 0.1    (b) α = 1 / n    (c) α = 1 / √n    (d) α = 1 / n²    (e) α = n^(−2/3)

    Return a set of letters, in the form {"x", "y"}.
    """
    return {"b", "e"}


def glie_schedules() -> set[str]:
    """In a task with one state and one step an episode, which schedules are greedy in the limit,
    and yet try every action infinitely often?

    (a) ε = 1 / k    (b) ε = 0.05    (c) ε = 0.9^k    (d) ε = min(1, 3 / √k)    (e) ε = 1 / k²

    Return a set of letters, in the form {"x", "y"}.
    """
    return {"a", "d"}
