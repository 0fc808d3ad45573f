"""Pictures of trained agents."""

from collections.abc import Mapping, Sequence

import gymnasium
import numpy as np
import torch
from matplotlib.axes import Axes

from bellmark.agents.sac import SAC
from bellmark.agents.training import Agent


def learning_curves(agents: Mapping[str, Sequence[Agent]], ax: Axes, smooth: int = 10) -> None:
    """Draw each agent's return against its steps, as a mean of the latest `smooth` episodes.

    A few seeds are too few for a band, so each has a line of its own, in its label's colour.
    """
    for index, (label, seeds) in enumerate(agents.items()):
        for seed, agent in enumerate(seeds):
            steps, returns = np.transpose(agent.episodes)
            means = [returns[max(0, k + 1 - smooth) : k + 1].mean() for k in range(len(returns))]
            # Episodes that are played side by side may all end together, and make one point.
            last = np.append(np.diff(steps) > 1, True)
            points = steps[last], np.array(means)[last]
            ax.plot(*points, color=f"C{index}", alpha=0.8, label=None if seed else label)
    ax.set(xlabel="steps in the environment", ylabel="return")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)


@torch.no_grad()
def swing_up(agent: SAC, ax: Axes) -> None:
    """Draw the pendulum's torque in every state, and one episode that starts at the bottom."""
    angles, speeds = np.meshgrid(np.linspace(-np.pi, np.pi, 61), np.linspace(-8, 8, 61))
    states = np.stack([np.cos(angles), np.sin(angles), speeds], axis=-1).reshape(-1, 3)
    torques = agent.policy(torch.tensor(states, dtype=torch.float32))[0].reshape(angles.shape)
    mesh = ax.pcolormesh(angles, speeds, torques.numpy(), cmap="coolwarm", vmin=-2, vmax=2)
    ax.figure.colorbar(mesh, ax=ax, label="torque drawn")

    env = gymnasium.make("Pendulum-v1")
    env.reset(seed=0)
    vars(env.unwrapped)["state"] = np.array([np.pi, 0.0])
    path = [np.array([-1, 0, 0], np.float32)]
    for _step in range(100):
        path.append(env.step(agent.policy(torch.tensor(path[-1][None]))[0][0].numpy())[0])
    cos, sin, speed = np.transpose(path)
    ax.plot(np.arctan2(sin, cos), speed, "k.", markersize=5, clip_on=False)
    ax.set(xlabel="angle from upright", ylabel="angular speed", title="One swing-up")
