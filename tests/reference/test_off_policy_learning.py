"""Agents assembled from homework 5's functions learn, and the broken one does not."""

import numpy as np
import pytest
import torch

from bellmark.agents.archive import Archive
from bellmark.agents.buffer_actor_critic import WARM_UP, BrokenAgent, RepairedAgent
from bellmark.agents.ppo import PPO, cartpole
from bellmark.agents.sac import SAC
from bellmark.agents.training import score, train
from reference_impl import off_policy, ppo, sac

SAC_FUNCTIONS = (
    sac.squashed_gaussian_sample,
    sac.sac_critic_loss,
    sac.sac_actor_loss,
    sac.temperature_loss,
)


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def test_ppo_learns_cartpole():
    agent = PPO(ppo.ppo_update, seed=0)
    train(agent, 30_000, goal=150)
    assert score(agent.episodes) >= 150


def test_sac_starts_to_learn_pendulum():
    agent = SAC(*SAC_FUNCTIONS, seed=0)
    while agent.steps < 4_000 and not any(total > -400 for _, total in agent.episodes):
        agent.advance()
    assert agent.episodes[-1][1] > -400  # random play earns about -1200


def test_a_buffer_breaks_actor_critic_and_fresh_actions_repair_it():
    broken = BrokenAgent(ppo.ppo_update, seed=0)
    repaired = RepairedAgent(off_policy.q_target, off_policy.off_policy_actor_loss, seed=0)
    for agent in (broken, repaired):
        train(agent, WARM_UP + 800)
    assert broken.start_value() == pytest.approx(0.9, abs=0.05)  # the near exit
    assert repaired.start_value() > 2.5  # the optimum is 2.95


def test_the_archive_keeps_every_step_as_it_grows():
    archive = Archive(cartpole(), seed=0)
    states = []
    for step in range(37):
        states.append(archive.state)
        archive.step(step % 2)
    kept = archive.batch(2_000).states.numpy()
    assert np.array_equal(np.unique(kept, axis=0), np.unique(states, axis=0))


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("make", "max_steps", "goal"),
    [
        (lambda seed: PPO(ppo.ppo_update, seed), 100_000, 475),
        (lambda seed: SAC(*SAC_FUNCTIONS, seed), 20_000, -200),
    ],
    ids=["ppo", "sac"],
)
def test_four_seeds_in_five_solve_the_task(make, max_steps, goal):
    scores = []
    for seed in range(5):
        train(agent := make(seed), max_steps, goal)
        scores.append(score(agent.episodes))
    assert sum(final >= goal for final in scores) >= 4, scores
