"""The pencil-and-paper questions. Each docstring is the question, and each body its answer."""


def ratios_by_hand() -> dict[str, list[float] | set[str]]:
    """Four samples reach PPO's objective, min(ρ A, clip(ρ, 1 − ε, 1 + ε) A), with ε = 0.2.

              π_old(a | s)    π(a | s)      A
        (a)       0.4           0.6        +2
        (b)       0.4           0.2        +2
        (c)       0.5           0.8        −1
        (d)       0.5           0.3        −1

    What is each sample's objective, and which samples still send a gradient to the policy?

    Return {"objective": [four numbers], "with_gradient": a set of letters such as {"x", "y"}}.
    """
    return {"objective": [1.2 * 2, 0.5 * 2, 1.6 * -1, 0.8 * -1], "with_gradient": {"b", "c"}}


def values_from_a_buffer() -> dict[str, float]:
    """From s₀, the only action leads to s₁ with reward 0. In s₁, `left` pays 0 and `right` pays
    10, and either ends the episode. γ = 0.9.

    The buffer was filled by an old policy that went right 20% of the time. The current policy
    goes right 70% of the time. Three tabular critics are fitted to the buffer until they settle.
    What does each say that s₀, or its one action, is worth?

        "v"          V, with the target r + γ V(s')
        "q_stored"   Q, with the target r + γ Q(s', a'), where a' is the buffer's next action
        "q_fresh"    Q, with the same target, where a' is drawn from the current policy

    Return {"v": ..., "q_stored": ..., "q_fresh": ...}, to two decimal places.
    """
    return {"v": 0.9 * 0.2 * 10, "q_stored": 0.9 * 0.2 * 10, "q_fresh": 0.9 * 0.7 * 10}


def what_stays_stale() -> str:
    """With a fresh action in both updates, what still differs from learning on-policy?

    (a) The reward r is not what the current policy would get for taking a in s.
    (b) The next state s' is not where the current policy would land by taking a in s.
    (c) The batch's states are not distributed as the current policy would visit them.
    (d) Nothing: the gradient is now the on-policy one.

    Return one letter as a string.
    """
    return "c"


def soft_target_by_hand() -> float:
    """A stored step has r = 1 and does not terminate. At s' the policy draws an a' with
    log π(a' | s') = −1.5. The critics value (s', a') at 7 and 9, and their target copies at 6
    and 4. With γ = 0.9 and α = 0.2, what is SAC's target y?

    Return a number, to two decimal places.
    """
    return 1 + 0.9 * (min(6, 4) - 0.2 * -1.5)
