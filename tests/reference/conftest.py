import numpy as np
import pytest

from bellmark import Model, Transition


class Draw:
    """Random tasks and experience, from one seed."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.n_states, self.n_actions = int(self.rng.integers(4, 9)), int(self.rng.integers(2, 5))
        self.alpha, self.gamma, self.epsilon = self.rng.uniform(0.1, 0.95, 3)

    def v(self):
        return self.rng.normal(size=self.n_states)

    def q(self):
        return self.rng.normal(size=(self.n_states, self.n_actions))

    def policy(self):
        return self.rng.dirichlet(np.ones(self.n_actions), self.n_states)

    def model(self):
        """The last state is terminal, and its rows hold nonsense."""
        P = self.rng.dirichlet(np.ones(self.n_states), (self.n_states, self.n_actions))
        return Model(P, self.q(), np.arange(self.n_states) == self.n_states - 1)

    def episode(self, length, terminated=True, revisits=True):
        """If it terminates it does so in the last state; otherwise it is truncated."""
        states = self.rng.choice(self.n_states - 1, length, replace=revisits).tolist()
        states.append(self.n_states - 1 if terminated else 0)
        return [
            Transition(
                states[t],
                int(self.rng.integers(self.n_actions)),
                float(self.rng.normal()),
                states[t + 1],
                terminated and t == length - 1,
                not terminated and t == length - 1,
            )
            for t in range(length)
        ]


@pytest.fixture(params=range(6))
def draw(request):
    return Draw(request.param)


@pytest.fixture(scope="module")
def rlax():
    return pytest.importorskip("rlax", reason="RLax needs Python 3.11")


@pytest.fixture(scope="module")
def jax(rlax):
    return pytest.importorskip("jax")
