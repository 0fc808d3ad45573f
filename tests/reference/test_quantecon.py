"""Planning agrees with QuantEcon's exact solver."""

import numpy as np
import pytest

from bellmark.envs.grids import Cliff, Maze, WindyGridworld
from reference_impl.policies import policy_iteration
from reference_impl.values import policy_evaluation, q_from_v


def solve(P, R, terminal, gamma):
    """QuantEcon has no terminal states, so ours become states that loop and pay nothing."""
    from quantecon.markov import DiscreteDP  # slow to import, so not while collecting

    P = np.where(terminal[:, None, None], np.eye(len(R))[:, None, :], P)
    return DiscreteDP(R * ~terminal[:, None], P, gamma).solve("policy_iteration").v


def test_policy_iteration_on_random_tasks(draw):
    model = draw.model()
    V = solve(*model, draw.gamma)
    Q = policy_iteration(model, draw.gamma)
    np.testing.assert_allclose(Q.max(axis=1), V, atol=1e-9)
    np.testing.assert_allclose(Q, q_from_v(model, V, draw.gamma), atol=1e-9)


@pytest.mark.parametrize("env", [Maze, WindyGridworld, Cliff])
def test_policy_iteration_on_the_gridworlds(env):
    model = env().model()
    V = policy_iteration(model, 0.9).max(axis=1)
    np.testing.assert_allclose(V, solve(*model, 0.9), atol=1e-9)


def test_policy_evaluation_solves_the_task_whose_only_action_is_the_policy(draw):
    model, policy = draw.model(), draw.policy()
    P = np.einsum("sa,sat->st", policy, model.P)[:, None]
    R = np.einsum("sa,sa->s", policy, model.R)[:, None]
    V = policy_evaluation(model, policy, draw.gamma)
    np.testing.assert_allclose(V, solve(P, R, model.terminal, draw.gamma), atol=1e-6)
