"""Train the reference DQN on CartPole-v1: `python -m benchmarks.dqn_cartpole`.

Each seed's last network plays 100 greedy episodes that had no part in training or in stopping it.
The command fails unless at least four of the five seeds average 475.
"""

import sys
import time

import torch

from bellmark.agents.dqn import DQN, greedy_return, train
from reference_impl.dqn import dqn_action, dqn_loss, dqn_targets, update_target
from reference_impl.replay import ReplayBuffer

SEEDS = range(5)
SOLVED, NEEDED = 475, 4

AGENT = DQN(
    buffer=ReplayBuffer,
    action=dqn_action,
    targets=lambda _q_net, target_net, batch, gamma: dqn_targets(target_net, batch, gamma),
    loss=dqn_loss,
    update_target=update_target,
)


def main() -> int:
    torch.set_num_threads(1)
    n_solved = 0
    print("seed   steps  mean return  CPU seconds")
    for seed in SEEDS:
        started = time.process_time()
        run = train(AGENT, seed)
        seconds = time.process_time() - started
        score = greedy_return(run.q_net, AGENT.task, n_episodes=100, seed=2**31 + seed)
        n_solved += score >= SOLVED
        print(f"{seed:4} {run.steps[-1]:7} {score:12.1f} {seconds:12.1f}", flush=True)
    print(f"{n_solved} of {len(SEEDS)} seeds reached {SOLVED}.")
    return 0 if n_solved >= NEEDED else 1


if __name__ == "__main__":
    sys.exit(main())
