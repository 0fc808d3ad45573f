"""Time actor-critic beside stable-baselines3's A2C: `python -m benchmarks.actor_critic`.

A run on CartPole-v1 ends when its last 20 training episodes average 475. Time is the process's
CPU time on one thread, from building the agent. The final policy then plays fresh episodes,
sampling as in training. A2C runs twice: with the reference's settings, and with its own defaults
on eight environments. The command fails unless, on four seeds in five, the reference reaches 475.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import torch
from stable_baselines3 import A2C
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import Tensor, nn

from bellmark.agents.actor_critic import ActorCritic, Settings
from bellmark.agents.training import Agent, score, train
from bellmark.rollouts import Player
from benchmarks.ppo_and_sac import Referee
from reference_impl.actor_critic import actor_critic_update

TASK, GOAL, MAX_STEPS = "CartPole-v1", 475, 300_000
N_FRESH = 100


class ScaledRewards(VecEnvWrapper):
    """The reference's reward scale, outside the monitor that records the true returns."""

    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        states, rewards, ends, infos = self.venv.step_wait()
        return states, Settings.reward_scale * rewards, ends, infos


class Logits(nn.Module):
    """An A2C policy, as an actor."""

    def __init__(self, model: A2C) -> None:
        super().__init__()
        self.policy: Any = model.policy

    def forward(self, states: Tensor) -> Tensor:
        return self.policy.get_distribution(states).distribution.logits


def reference(seed: int) -> tuple[Agent | Referee, nn.Module]:
    agent = ActorCritic(actor_critic_update, seed)
    train(agent, MAX_STEPS, GOAL)
    return agent, agent.actor


def matched(seed: int) -> tuple[Agent | Referee, nn.Module]:
    ours = Settings()
    model = A2C(
        "MlpPolicy",
        ScaledRewards(make_vec_env(TASK, ours.n_envs, seed)),
        learning_rate=ours.actor_lr,  # it has one optimizer for both networks
        n_steps=ours.n_steps,
        gamma=ours.gamma,
        gae_lambda=ours.lam,
        ent_coef=ours.beta,
        use_rms_prop=False,
        normalize_advantage=True,
        policy_kwargs={"net_arch": {"pi": [64], "vf": [64, 64]}},
        seed=seed,
    )
    return learned(model)


def defaults(seed: int) -> tuple[Agent | Referee, nn.Module]:
    return learned(A2C("MlpPolicy", make_vec_env(TASK, 8, seed), seed=seed))


def learned(model: A2C) -> tuple[Agent | Referee, nn.Module]:
    model.learn(MAX_STEPS, referee := Referee(GOAL))
    return referee, Logits(model)


def fresh_return(actor: nn.Module, seed: int) -> float:
    """Return the mean return of episodes that had no part in training, or in stopping it."""
    returns = []
    for episode in range(N_FRESH):
        player = Player(partial(gymnasium.make, TASK), 1, 2**31 + N_FRESH * seed + episode)
        while not player.episodes:
            player.play(actor, 100)
        returns.append(player.episodes[0][1])
    return statistics.mean(returns)


def race(entrant: Callable[[int], tuple[Agent | Referee, nn.Module]], n_seeds: int) -> int:
    """Print each seed's run, and return how many reached the goal."""
    print(f"{entrant.__name__}\nseed   steps  training  fresh  CPU seconds")
    times, reached = [], 0
    for seed in range(n_seeds):
        started = time.process_time()
        record, actor = entrant(seed)
        times.append(time.process_time() - started)
        final, fresh = score(record.episodes), fresh_return(actor, seed)
        reached += final >= GOAL
        print(f"{seed:4} {record.steps:7} {final:9.1f} {fresh:6.1f} {times[-1]:12.1f}", flush=True)
    print(f"{reached} of {n_seeds} reached {GOAL}; median {statistics.median(times):.1f} s\n")
    return reached


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    parser.add_argument("--alone", action="store_true", help="leave stable-baselines3 out")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1)])  # its lazy imports would be charged to the first run
    reached = race(reference, options.seeds)
    for peer in () if options.alone else (matched, defaults):
        race(peer, options.seeds)
    return 0 if reached >= 0.8 * options.seeds else 1


if __name__ == "__main__":
    sys.exit(main())
