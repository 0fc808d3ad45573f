"""Where theory says that two of the reference's algorithms coincide, they do."""

import copy

import numpy as np
import pytest
import torch

from bellmark.deep import Batch, mlp
from bellmark.envs.grids import Maze
from bellmark.envs.walks import RandomWalk
from bellmark.episodes import play_episodes, uniform_policy
from reference_impl import backups, dqn, linear, prediction, values
from reference_impl.critics import gae
from reference_impl.replay import ReplayBuffer
from reference_impl.returns import discounted_returns, n_step_target


def rewards_of(episode):
    return np.array([step.r for step in episode])


def test_one_step_td_is_td0(draw):
    V, episodes = draw.v(), [draw.episode(9), draw.episode(6, terminated=False), draw.episode(1)]
    td0 = prediction.td0_prediction(episodes, V.copy(), draw.alpha, draw.gamma)
    assert prediction.n_step_td(episodes, V, 1, draw.alpha, draw.gamma) == pytest.approx(td0)


@pytest.mark.parametrize("n", [9, 10, 50])
def test_a_window_as_long_as_the_episode_gives_the_monte_carlo_return(draw, n):
    V, episode = draw.v(), draw.episode(9)
    targets = [n_step_target(V, episode, t, n, draw.gamma) for t in range(9)]
    assert targets == pytest.approx(discounted_returns(rewards_of(episode), draw.gamma))


def test_long_windows_with_step_size_one_over_k_are_monte_carlo_prediction(draw):
    length = draw.n_states - 1
    episodes = [draw.episode(length, revisits=False) for _ in range(5)]
    V = np.zeros(draw.n_states)
    for k, episode in enumerate(episodes, start=1):
        V = prediction.n_step_td([episode], V, length, 1 / k, draw.gamma)
    assert prediction.mc_prediction(episodes, draw.n_states, draw.gamma) == pytest.approx(V)


@pytest.mark.parametrize(("lam", "n"), [(0.0, 1), (1.0, 100)])
def test_gae_at_either_extreme_is_an_n_step_advantage(draw, lam, n):
    V, episodes = draw.v(), [draw.episode(5), draw.episode(4, terminated=False), draw.episode(7)]
    episodes[-1] = episodes[-1][:3]  # the rollout stops in mid-episode
    steps = [step for episode in episodes for step in episode]
    s, _, r, s_next, terminated, truncated = map(np.array, zip(*steps, strict=True))
    columns = map(torch.tensor, (r, V[s], V[s_next], terminated, truncated))
    expected = [
        n_step_target(V, episode, t, n, draw.gamma) - V[step.s]
        for episode in episodes
        for t, step in enumerate(episode)
    ]
    assert gae(*columns, draw.gamma, lam).tolist() == pytest.approx(expected)


def test_advantages_average_to_zero_under_the_policy(draw):
    policy = draw.policy()
    A = values.advantages(draw.q(), policy)
    assert np.abs(A).max() > 0.1
    assert (policy * A).sum(axis=1) == pytest.approx(0)


def test_discounting_is_a_chance_of_ending(draw):
    model, policy = draw.model(), draw.policy()
    leaky = draw.gamma * model.P
    leaky[:, :, -1] += 1 - draw.gamma
    undiscounted = values.policy_evaluation(model._replace(P=leaky), policy, 1.0)
    assert undiscounted == pytest.approx(values.policy_evaluation(model, policy, draw.gamma))


@pytest.mark.parametrize("env", [Maze(), RandomWalk(9, -1, reach=3)], ids=["maze", "walk"])
def test_sampling_converges_to_what_the_model_says(env):
    model, policy = env.model(), uniform_policy(env.n_states, env.n_actions)
    V = values.policy_evaluation(model, policy, 0.9)
    episodes = play_episodes(env, policy, 3000, seed=0)
    Q = np.zeros(policy.shape)
    for alpha in (0.1, 0.02, 0.005):
        Q = prediction.td_q_prediction(episodes, Q, alpha, 0.9)
    assert pytest.approx(values.q_from_v(model, V, 0.9), abs=0.2) == Q
    assert prediction.mc_prediction(episodes, env.n_states, 0.9) == pytest.approx(V, abs=0.2)


@pytest.mark.parametrize("terminated", [False, True])
def test_one_hot_features_make_linear_methods_tabular(draw, terminated):
    V, Q, X = draw.v(), draw.q(), np.eye(draw.n_states)
    s, a, r, s_next, *_ = draw.episode(2)[0]
    rest = (terminated, draw.alpha, draw.gamma)
    w = linear.linear_td_update(V, X[s], r, X[s_next], *rest)
    W = linear.linear_sarsa_update(Q.T, X[s], a, r, X[s_next], 1, *rest)
    V[s] = prediction.td0_update(V, s, r, s_next, *rest)
    Q[s, a] = backups.sarsa_update(Q, s, a, r, s_next, 1, *rest)
    assert w == pytest.approx(V)
    np.testing.assert_allclose(W.T, Q)


def test_after_a_copy_double_dqn_is_dqn():
    torch.manual_seed(0)
    q_net, target_net = mlp([3, 8, 4]), mlp([3, 8, 4])
    states = torch.randn(32, 3)
    batch = Batch(states, torch.zeros(32), torch.randn(32), states, torch.rand(32) < 0.3)

    def gap():
        double = dqn.double_dqn_targets(q_net, target_net, batch, 0.9)
        return dqn.dqn_targets(target_net, batch, 0.9) - double

    stale = copy.deepcopy(target_net)
    dqn.update_target(q_net, target_net, step=5, period=3, tau=1.0)
    assert torch.equal(target_net(states), stale(states))
    assert gap().min() >= 0 < gap().max()
    dqn.update_target(q_net, target_net, step=6, period=3, tau=1.0)
    assert not gap().any()


def test_a_full_buffer_holds_the_newest_transitions(draw):
    buffer, episode = ReplayBuffer(5), draw.episode(13)
    for step in episode:
        buffer.add(step)
    assert len(buffer) == 5
    assert {step for _ in range(50) for step in buffer.sample(3, draw.rng)} == set(episode[-5:])
