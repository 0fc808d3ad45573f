"""Other right ways to build policies and to draw actions."""

from autograder.authoring import Variant

_COIN_THEN_ACTION = """
if {explores}:
    return {uniform}
best = np.flatnonzero(q == q.max())
return {among_best}
"""


def _coin(
    name: str,
    explores: str = "rng.random() < epsilon",
    uniform: str = "int(rng.integers(len(q)))",
    among_best: str = "int(best[0] if len(best) == 1 else rng.choice(best))",
    above: str = "",
) -> Variant:
    body = _COIN_THEN_ACTION.format(explores=explores, uniform=uniform, among_best=among_best)
    return Variant(name, body=body, above=above)


DRAWS = [
    _coin("coin-then-choice"),
    Variant(
        "draws-from-probabilities",
        body="""
        best = q == np.max(q)
        weights = np.full(len(q), epsilon / len(q))
        weights[best] += (1 - epsilon) / best.sum()
        return rng.multinomial(1, weights).argmax()
        """,
    ),
    _coin("binomial-coin", explores="rng.binomial(1, epsilon)"),
    _coin("coin-from-the-top", explores="rng.uniform() >= 1 - epsilon"),
    _coin("coin-includes-epsilon", explores="not rng.uniform(0, 1) > epsilon"),
    _coin("always-draws-among-ties", among_best="rng.choice(best)"),
    Variant(
        "draws-both-actions-first",
        body="""
        random_action = rng.integers(0, q.size)
        greedy_action = rng.choice(np.where(q == max(q))[0])
        return random_action if rng.random() < epsilon else greedy_action
        """,
    ),
    Variant(
        "ties-by-permutation",
        body="""
        order = rng.permutation(len(q))
        return order[0] if rng.random() < epsilon else order[np.argmax(q[order])]
        """,
    ),
    _coin("ties-by-random-keys", among_best="best[np.argmax(rng.random(len(best)))]"),
    Variant(
        "inverse-cdf",
        body="""
        cumulative = np.cumsum(epsilon_greedy_probs(q, epsilon))
        return int(np.searchsorted(cumulative, rng.random() * cumulative[-1], side="right"))
        """,
    ),
    Variant(
        "gumbel-max",
        body="return np.argmax(np.log(epsilon_greedy_probs(q, epsilon)) + rng.gumbel(size=len(q)))",
    ),
    _coin(
        "global-generator",
        "np.random.rand() < epsilon",
        "np.random.randint(len(q))",
        "np.random.choice(best)",
    ),
    _coin(
        "standard-library-random",
        "random.random() < epsilon",
        "random.randrange(len(q))",
        "random.choice(list(best))",
        above="import random",
    ),
    _coin("fresh-generator", explores="np.random.default_rng().random() < epsilon"),
    _coin(
        "own-generator",
        explores="own_rng.random() < epsilon",
        above="own_rng = np.random.default_rng(7)",
    ),
    _coin(
        "other-number-types",
        uniform="np.array(rng.integers(len(q)))",
        among_best="np.int32(rng.choice(best))",
    ),
]

PROBABILITIES = [
    Variant(
        "python-lists",
        body="""
        values = list(q)
        n_best = values.count(max(values))
        return [epsilon / len(values) + (v == max(values)) * (1 - epsilon) / n_best for v in values]
        """,
    ),
    Variant(
        "single-precision",
        body="""
        probs = np.full(len(q), epsilon / len(q), dtype=np.float32)
        best = np.flatnonzero(q.astype(np.float32) == np.float32(q.max()))
        probs[best] += (1 - epsilon) / len(best)
        return probs
        """,
    ),
    Variant("reuse", body="return (1 - epsilon) * greedy_policy(q[None])[0] + epsilon / q.size"),
    Variant("isclose", edits={"q == q.max()": "np.isclose(q, q.max())"}),
]

GREEDY_POLICY = [
    Variant(
        "by-row",
        body="""
        policy = np.zeros_like(Q)
        for s, q in enumerate(Q):
            best = np.flatnonzero(q == q.max())
            policy[s, best] = 1 / len(best)
        return policy
        """,
    ),
]

POLICY_ITERATION = [
    Variant(
        "sweeps",
        body="""
        policy = np.zeros(len(model.R), dtype=int)
        states = np.arange(len(policy))
        V = np.zeros(len(policy))
        while True:
            while True:
                Q = np.where(model.terminal[:, None], 0, model.R + gamma * model.P @ V)
                V, previous = Q[states, policy], V
                if np.abs(V - previous).max() < 1e-6:
                    break
            if (Q.argmax(axis=1) == policy).all():
                return Q
            policy = Q.argmax(axis=1)
        """,
    ),
]

SCHEDULE = [
    Variant(
        "single-precision",
        body="return np.minimum(np.float32(epsilon0) / np.sqrt(np.float32(k)), 1)",
    ),
    Variant(
        "other-number-types",
        above="import math",
        body="return 1 if epsilon0**2 > k else epsilon0 / math.sqrt(k)",
    ),
]
