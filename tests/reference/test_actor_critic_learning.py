"""The agent assembled from homework 4's functions learns, from experience that is as promised."""

import gymnasium
import numpy as np
import pytest
import torch

from bellmark.agents.actor_critic import ActorCritic
from bellmark.agents.training import score, train
from bellmark.deep import mlp
from bellmark.envs.ladders import Ladder, Rope
from bellmark.episodes import play_episodes
from bellmark.rollouts import Player, sample_actions
from reference_impl.actor_critic import actor_critic_update


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def test_actor_critic_learns_cartpole():
    train(agent := ActorCritic(actor_critic_update, seed=0), 40_000, goal=150)
    assert score(agent.episodes) >= 150


@pytest.mark.sweep
def test_four_seeds_in_five_solve_cartpole():
    agents = [ActorCritic(actor_critic_update, seed) for seed in range(5)]
    for agent in agents:
        train(agent, 300_000, goal=475)
    assert sum(score(agent.episodes) >= 475 for agent in agents) >= 4


def test_a_rollout_continues_from_row_to_row_except_at_an_ending():
    player = Player(lambda: gymnasium.make("CartPole-v1", max_episode_steps=20), 3, seed=0)
    rollout = player.play(mlp([4, 2]), 70)
    ends = rollout.terminated | rollout.truncated
    continues = (rollout.next_states[:-1] == rollout.states[1:]).all(dim=1)
    assert torch.equal(continues, ~ends[:-1])
    assert rollout.terminated.any() and ends[-1]
    assert sum(earned for _, earned in player.episodes) + sum(player.earned) == player.steps == 210


def test_actions_follow_the_softmax():
    chances = np.array([0.1, 0.6, 0.3], np.float32)
    logits = np.tile(np.log(chances) + 5, (20_000, 1))
    actions = sample_actions(torch.nn.Identity(), logits, np.random.default_rng(0))
    assert np.bincount(actions) / len(actions) == pytest.approx(chances, abs=0.015)


@pytest.mark.parametrize("env", [Ladder(4), Rope(3, 0.9)], ids=["ladder", "rope"])
def test_a_climb_earns_its_stated_value(env):
    episodes = play_episodes(env, env.policy(0.7), 3_000, seed=0)
    mean = np.mean([sum(step.r for step in episode) for episode in episodes])
    assert mean == pytest.approx(env.values(0.7)[0], rel=0.1)
