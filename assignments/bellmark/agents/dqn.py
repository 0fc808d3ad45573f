"""DQN's training loop. Every part that decides what is learned is handed in."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import Tensor, nn

from bellmark import plots
from bellmark.deep import Batch, mlp
from bellmark.experiments import progress
from bellmark.types import Array, Rng, Transition


@dataclass(frozen=True)
class DQN:
    """The parts of an agent, and its settings. The defaults suit CartPole."""

    buffer: Callable[[int], Any]
    action: Callable[[nn.Module, Array, float, Rng], int]
    targets: Callable[[nn.Module, nn.Module, Batch, float], Tensor]
    """Called with the trained network, the target network, a batch and γ."""
    loss: Callable[[nn.Module, Batch, Tensor], Tensor]
    update_target: Callable[[nn.Module, nn.Module, int, int, float], None]

    task: str = "CartPole-v1"
    hidden: tuple[int, ...] = (64, 64)
    gamma: float = 0.99
    learning_rate: float = 2e-3
    batch_size: int = 128
    capacity: int = 50_000
    warm_up: int = 1_000
    """Steps before the first gradient step."""
    train_period: int = 2
    target_period: int = 200
    tau: float = 1.0
    exploration_steps: int = 5_000
    """ε falls from 1 at a rate that would take it to 0 in this many steps."""
    final_epsilon: float = 0.05
    max_steps: int = 50_000
    trial_period: int = 1_000
    """Steps between trials, which are ten greedy episodes that nothing learns from."""
    good_enough: float = 495.0
    """Training stops at the first trial with this mean return, because DQN can unlearn."""


@dataclass
class Run:
    """A trained network, and what each trial along the way found."""

    q_net: nn.Module
    steps: list[int] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)
    """The mean undiscounted return of greedy play."""
    values: list[float] = field(default_factory=list)
    """The mean action value that the network gave to a sample of its buffer."""


def stack(transitions: list[Transition]) -> Batch:
    """Return a list of transitions as tensors."""
    s, a, r, s_next, terminated, _truncated = zip(*transitions, strict=True)
    dtypes = (np.float32, np.int64, np.float32, np.float32, np.bool_)
    columns = zip((s, a, r, s_next, terminated), dtypes, strict=True)
    return Batch(*(torch.from_numpy(np.array(column, dtype)) for column, dtype in columns))


def greedy_return(q_net: nn.Module, task: str, n_episodes: int, seed: int) -> float:
    """Return the mean return of greedy episodes, which are played side by side for speed."""
    envs = gymnasium.make_vec(task, n_episodes)
    states, _ = envs.reset(seed=seed)
    returns, playing = np.zeros(n_episodes), np.ones(n_episodes, bool)
    while playing.any():
        with torch.no_grad():
            actions = q_net(torch.as_tensor(states)).argmax(dim=1).numpy()
        states, rewards, terminated, truncated, _ = envs.step(actions)
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return float(returns.mean())


def train(agent: DQN, seed: int, label: str | None = None) -> Run:
    """Train an agent from scratch. With a label, show a progress bar."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    env: Any = gymnasium.make(agent.task)
    s, _ = env.reset(seed=int(rng.integers(2**31)))
    q_net = mlp([len(s), *agent.hidden, int(env.action_space.n)], nn.ReLU)
    target_net = copy.deepcopy(q_net)
    optimiser = torch.optim.Adam(q_net.parameters(), agent.learning_rate, fused=True)
    buffer, run = agent.buffer(agent.capacity), Run(q_net)

    steps = range(1, agent.max_steps + 1)
    for step in progress(steps, label) if label else steps:
        epsilon = max(agent.final_epsilon, 1 - step / agent.exploration_steps)
        a = int(agent.action(q_net, s, epsilon, rng))
        s_next, r, terminated, truncated, _ = env.step(a)
        buffer.add(Transition(s, a, r, s_next, terminated, truncated))
        s = env.reset()[0] if terminated or truncated else s_next

        if step >= agent.warm_up and step % agent.train_period == 0:
            batch = stack(buffer.sample(agent.batch_size, rng))
            loss = agent.loss(q_net, batch, agent.targets(q_net, target_net, batch, agent.gamma))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        agent.update_target(q_net, target_net, step, agent.target_period, agent.tau)

        if step % agent.trial_period == 0:
            states = stack(buffer.sample(agent.batch_size, rng)).states
            run.steps.append(step)
            run.values.append(q_net(states).mean().item())
            run.returns.append(greedy_return(q_net, agent.task, 10, int(rng.integers(2**31))))
            if run.returns[-1] >= agent.good_enough:
                break
    return run


def plot_runs(runs: Mapping[str, Sequence[Run]], bound: float = 100.0) -> None:
    """Draw each run's returns and action values, with the most that a true value can be."""
    left, right = plots.panels(2)
    for colour, (name, group) in enumerate(runs.items()):
        for run in group:
            label = name if run is group[0] else None
            left.plot(run.steps, run.returns, f"C{colour}", marker=".", label=label)
            right.plot(run.steps, run.values, f"C{colour}", marker=".")
    right.axhline(bound, color="grey", linestyle=":")
    left.set(xlabel="step", ylabel="return of greedy play", ylim=0)
    right.set(xlabel="step", ylabel="mean action value")
    left.legend(frameon=False)
