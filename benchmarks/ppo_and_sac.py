"""Time PPO and SAC beside stable-baselines3: `python -m benchmarks.ppo_and_sac [ppo|sac]`.

A run ends when the mean return of its last 20 training episodes reaches the goal. Time is the
process's CPU time on one thread, from building the agent. stable-baselines3 runs twice: with the
reference's settings, and with the tuned ones of RL Baselines3 Zoo. The command fails unless the
reference reaches the goal on at least four seeds in five.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import stable_baselines3 as sb3
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env

from bellmark.agents.ppo import PPO, PPOSettings
from bellmark.agents.sac import SAC, SACSettings
from bellmark.agents.training import score, train
from reference_impl.ppo import ppo_update
from reference_impl.sac import (
    sac_actor_loss,
    sac_critic_loss,
    squashed_gaussian_sample,
    temperature_loss,
)


def reference_ppo(seed: int) -> PPO:
    return PPO(ppo_update, seed)


def reference_sac(seed: int) -> SAC:
    return SAC(squashed_gaussian_sample, sac_critic_loss, sac_actor_loss, temperature_loss, seed)


def matched_ppo(seed: int) -> sb3.PPO:
    ours = PPOSettings()
    return sb3.PPO(
        "MlpPolicy",
        make_vec_env(ours.make_env, ours.n_envs, seed),
        learning_rate=ours.actor_lr,  # it has one optimizer for both networks
        n_steps=ours.n_steps,
        batch_size=ours.n_envs * ours.n_steps,
        n_epochs=ours.n_epochs,
        gamma=ours.gamma,
        gae_lambda=ours.lam,
        clip_range=ours.clip,
        policy_kwargs={"net_arch": list(ours.hidden)},
        seed=seed,
    )


def zoo_ppo(seed: int) -> sb3.PPO:
    return sb3.PPO(
        "MlpPolicy",
        make_vec_env("CartPole-v1", 8, seed),
        learning_rate=lambda remaining: 1e-3 * remaining,
        n_steps=32,
        batch_size=256,
        n_epochs=20,
        gamma=0.98,
        gae_lambda=0.8,
        clip_range=lambda remaining: 0.2 * remaining,
        seed=seed,
    )


def matched_sac(seed: int) -> sb3.SAC:
    ours = SACSettings()
    return sb3.SAC(
        "MlpPolicy",
        ours.task,
        learning_rate=ours.learning_rate,
        learning_starts=ours.warm_up,
        batch_size=ours.batch_size,
        tau=ours.tau,
        gamma=ours.gamma,
        ent_coef=f"auto_{ours.initial_alpha}",
        policy_kwargs={"net_arch": list(ours.hidden)},
        seed=seed,
    )


def zoo_sac(seed: int) -> sb3.SAC:
    return sb3.SAC("MlpPolicy", "Pendulum-v1", learning_rate=1e-3, seed=seed)


class Race(NamedTuple):
    goal: float
    max_steps: int
    entrants: dict[str, Callable[[int], Any]]


RACES = {
    "ppo": Race(475, 100_000, {"reference": reference_ppo, "matched": matched_ppo, "zoo": zoo_ppo}),
    "sac": Race(-200, 20_000, {"reference": reference_sac, "matched": matched_sac, "zoo": zoo_sac}),
}


class Referee(BaseCallback):
    """Keeps the record that a Bellmark agent keeps, and stops training by the same rule."""

    def __init__(self, goal: float) -> None:
        super().__init__()
        self.goal, self.steps = goal, 0
        self.episodes: list[tuple[int, float]] = []

    def _on_step(self) -> bool:
        self.steps = self.num_timesteps
        ended = [info["episode"]["r"] for info in self.locals["infos"] if "episode" in info]
        self.episodes += [(self.steps, episode_return) for episode_return in ended]
        return not ended or score(self.episodes) < self.goal


def run(race: Race, entrant: str, seed: int) -> tuple[int, float, float]:
    """Return the steps taken, the final score and the CPU seconds."""
    started = time.process_time()
    agent = race.entrants[entrant](seed)
    if entrant == "reference":
        train(record := agent, race.max_steps, race.goal)
    else:
        agent.learn(race.max_steps, record := Referee(race.goal))
    return record.steps, score(record.episodes), time.process_time() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithm", nargs="?", choices=list(RACES), help="default: both")
    parser.add_argument("--only", nargs="+", choices=list(RACES["ppo"].entrants))
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1)])  # its lazy imports would be charged to the first run

    good = True
    for name in [options.algorithm] if options.algorithm else RACES:
        race = RACES[name]
        for entrant in options.only or race.entrants:
            print(f"{name}, {entrant}\nseed   steps    score  CPU seconds")
            runs = []
            for seed in range(options.seeds):
                runs.append(run(race, entrant, seed))
                print("{:4} {:7} {:8.1f} {:12.1f}".format(seed, *runs[-1]), flush=True)
            reached = sum(final >= race.goal for _, final, _ in runs)
            median = statistics.median(seconds for _, _, seconds in runs)
            print(f"{reached} of {len(runs)} reached {race.goal}; median {median:.1f} s\n")
            good &= entrant != "reference" or reached >= 0.8 * len(runs)
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
