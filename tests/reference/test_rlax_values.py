"""Tabular updates, n-step targets, linear updates and DQN agree with DeepMind's RLax."""

import numpy as np
import pytest
import torch

from bellmark.deep import Batch
from reference_impl import backups, dqn, linear, prediction, returns
from reference_impl.policies import epsilon_greedy_probs

# RLax computes in float32.
CLOSE = {"rel": 1e-4, "abs": 1e-5}

pytestmark = pytest.mark.filterwarnings("ignore:Rlax epsilon_greedy will be deprecated")


@pytest.fixture(params=[False, True], ids=["going on", "terminated"])
def terminated(request):
    return request.param


def discounts(episode, gamma):
    return np.array([gamma * (not step.terminated) for step in episode])


def test_one_step_updates(rlax, draw, terminated):
    V, Q, other = draw.v(), draw.q(), draw.q()
    s, a, r, s_next, *_ = draw.episode(2)[0]
    a_next = int(draw.rng.integers(draw.n_actions))
    rest = (terminated, draw.alpha, draw.gamma)
    discount = draw.gamma * (not terminated)
    head = (Q[s], a, r, discount)
    probs = rlax.epsilon_greedy(draw.epsilon).probs(Q[s_next])

    def stepped(old, error):
        return pytest.approx(old + draw.alpha * float(error), **CLOSE)

    assert prediction.td0_update(V, s, r, s_next, *rest) == stepped(
        V[s], rlax.td_learning(V[s], r, discount, V[s_next])
    )
    assert backups.sarsa_update(Q, s, a, r, s_next, a_next, *rest) == stepped(
        Q[s, a], rlax.sarsa(*head, Q[s_next], a_next)
    )
    assert backups.expected_sarsa_update(Q, s, a, r, s_next, *rest, draw.epsilon) == stepped(
        Q[s, a], rlax.expected_sarsa(*head, Q[s_next], probs)
    )
    assert backups.q_learning_update(Q, s, a, r, s_next, *rest) == stepped(
        Q[s, a], rlax.q_learning(*head, Q[s_next])
    )
    assert backups.double_q_update(Q, other, s, a, r, s_next, *rest) == stepped(
        Q[s, a], rlax.double_q_learning(*head, other[s_next], Q[s_next])
    )


@pytest.mark.parametrize("q", [[1.0, 3.0, 2.0], [-4.0, -2.0, -2.0], [0.0, 0.0, 0.0]])
def test_epsilon_greedy_probabilities(rlax, q):
    expected = np.asarray(rlax.epsilon_greedy(0.3).probs(np.array(q)))
    assert epsilon_greedy_probs(np.array(q), 0.3) == pytest.approx(expected, **CLOSE)


def test_discounted_returns(rlax, draw):
    episode = draw.episode(7)
    rewards = np.array([step.r for step in episode])
    expected = np.asarray(rlax.discounted_returns(rewards, discounts(episode, draw.gamma), 0.0))
    assert returns.discounted_returns(rewards, draw.gamma) == pytest.approx(expected, **CLOSE)


@pytest.mark.parametrize("n", [1, 3, 7, 9])
def test_n_step_targets(rlax, draw, terminated, n):
    V, episode = draw.v(), draw.episode(7, terminated)
    rewards = np.array([step.r for step in episode])
    next_values = V[[step.s_next for step in episode]]
    expected = rlax.n_step_bootstrapped_returns(
        rewards, discounts(episode, draw.gamma), next_values, n
    )
    targets = [returns.n_step_target(V, episode, t, n, draw.gamma) for t in range(7)]
    assert targets == pytest.approx(np.asarray(expected), **CLOSE)


def test_td_for_action_values(rlax, draw):
    Q, episode = draw.q(), draw.episode(7)
    expected = Q.copy()
    next_actions = [step.a for step in episode[1:]] + [0]
    for (s, a, r, s_next, done, _), a_next in zip(episode, next_actions, strict=True):
        error = rlax.sarsa(expected[s], a, r, draw.gamma * (not done), expected[s_next], a_next)
        expected[s, a] += draw.alpha * float(error)
    learned = prediction.td_q_prediction([episode], Q, draw.alpha, draw.gamma)
    assert learned == pytest.approx(expected, **CLOSE)


def test_linear_updates_descend_rlax_losses(rlax, jax, draw, terminated):
    W, (x, x_next) = draw.rng.normal(size=(3, 5)), draw.rng.normal(size=(2, 5))
    r, discount = float(draw.rng.normal()), draw.gamma * (not terminated)
    rest = (terminated, draw.alpha, draw.gamma)

    def descended(error, weights):
        gradient = jax.grad(lambda w: rlax.l2_loss(error(w)))(weights)
        return pytest.approx(weights - draw.alpha * np.asarray(gradient), **CLOSE)

    assert linear.linear_td_update(W[0], x, r, x_next, *rest) == descended(
        lambda w: rlax.td_learning(w @ x, r, discount, w @ x_next), W[0]
    )
    assert linear.linear_sarsa_update(W, x, 1, r, x_next, 2, *rest) == descended(
        lambda w: rlax.sarsa(w @ x, 1, r, discount, w @ x_next, 2), W
    )


@pytest.mark.parametrize("double", [False, True], ids=["DQN", "Double DQN"])
def test_dqn_loss_and_its_gradient(rlax, jax, draw, double):
    W, W_target = draw.rng.normal(size=(2, 3, 4)).astype(np.float32)
    states, next_states = draw.rng.normal(size=(2, 8, 4)).astype(np.float32)
    actions, rewards = draw.rng.integers(3, size=8), draw.rng.normal(size=8).astype(np.float32)
    ended = np.arange(8) % 3 == 1

    def their_loss(W):
        head = (states @ W.T, actions, rewards, draw.gamma * ~ended, next_states @ W_target.T)
        if double:
            return rlax.l2_loss(jax.vmap(rlax.double_q_learning)(*head, next_states @ W.T)).mean()
        return rlax.l2_loss(jax.vmap(rlax.q_learning)(*head)).mean()

    q_net, target_net = torch.nn.Linear(4, 3, bias=False), torch.nn.Linear(4, 3, bias=False)
    q_net.weight.data, target_net.weight.data = torch.tensor(W), torch.tensor(W_target)
    batch = Batch(*map(torch.tensor, (states, actions, rewards, next_states, ended)))
    if double:
        targets = dqn.double_dqn_targets(q_net, target_net, batch, draw.gamma)
    else:
        targets = dqn.dqn_targets(target_net, batch, draw.gamma)
    loss = dqn.dqn_loss(q_net, batch, targets)
    loss.backward()

    value, gradient = jax.value_and_grad(their_loss)(W)
    assert loss.item() == pytest.approx(float(value), **CLOSE)
    assert q_net.weight.grad.numpy() == pytest.approx(np.asarray(gradient), **CLOSE)
    assert target_net.weight.grad is None
