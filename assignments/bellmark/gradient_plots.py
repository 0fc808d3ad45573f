"""Pictures of gradient estimates, of where gradients go, and of what they teach a network."""

from collections.abc import Mapping

import numpy as np
import torch
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from torch import Tensor, nn

from bellmark.plots import panels


def estimates(samples: Mapping[str, ArrayLike], exact: float) -> None:
    """Draw a histogram of each estimator's samples, on one scale, with the exact value marked."""
    arrays = {label: np.asarray(values, float) for label, values in samples.items()}
    low, high = np.percentile(np.concatenate(list(arrays.values())), [0.5, 99])
    # Samples are often multiples of 0.5, so keep the bins' edges away from those.
    bins = np.arange(np.floor(low), np.ceil(high) + 2) - 0.25
    axes = panels(len(arrays), columns=1, height=1.4)
    for i, ((label, values), ax) in enumerate(zip(arrays.items(), axes, strict=True)):
        ax.hist(values, bins, color=f"C{i}")
        ax.axvline(exact, color="k", linestyle="--", linewidth=1)
        error = 2 * values.std() / np.sqrt(len(values))
        summary = f"mean {values.mean():.2f} ± {error:.2f}, standard deviation {values.std():.2f}"
        ax.text(0.99, 0.9, f"{label}\n{summary}", transform=ax.transAxes, ha="right", va="top")
        ax.set(yticks=[])
        ax.spines[["top", "right", "left"]].set_visible(False)
    axes[-1].set_xlabel(f"one episode's estimate of the gradient (dashed: the exact {exact:g})")


def bars(groups: Mapping[str, ArrayLike], x: str, y: str, ax: Axes | None = None) -> None:
    """Draw each label's numbers as bars, side by side at 0, 1, 2, ..."""
    ax = ax or panels(1, height=3)[0]
    width = 0.8 / len(groups)
    for i, (label, values) in enumerate(groups.items()):
        heights = np.asarray(values, float)
        places = np.arange(len(heights))
        ax.bar(places + (i + 0.5) * width - 0.4, heights, width, label=label)
    ax.axhline(0, color="k", linewidth=0.8)
    ax.set(xlabel=x, ylabel=y, xticks=places)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)


def flow(losses: Mapping[str, Tensor], networks: Mapping[str, nn.Module]) -> None:
    """Draw how much gradient each loss sends into each network."""

    def size(loss: Tensor, network: nn.Module) -> float:
        if not loss.requires_grad:
            return 0.0
        grads = torch.autograd.grad(
            loss, list(network.parameters()), retain_graph=True, materialize_grads=True
        )
        return float(nn.utils.parameters_to_vector(g.contiguous() for g in grads).norm())

    sizes = np.array([[size(loss, net) for net in networks.values()] for loss in losses.values()])
    (ax,) = panels(1, height=2.2)
    ax.imshow(sizes > 0, cmap="Blues", vmin=0, vmax=2.5, aspect="auto")
    for (row, column), norm in np.ndenumerate(sizes):
        ax.text(column, row, f"{norm:.3g}" if norm else "none", ha="center", va="center")
    ax.set_xticks(range(len(networks)), list(networks))
    ax.set_yticks(range(len(losses)), list(losses))
    ax.set_title("Length of the gradient")


@torch.no_grad()
def cartpole_mind(actor: nn.Module, critic: nn.Module) -> None:
    """Draw what the two networks make of the pole, with the cart at rest in the middle."""
    angles, spins = np.meshgrid(np.linspace(-0.2, 0.2, 60), np.linspace(-2, 2, 60))
    states = torch.tensor(np.stack([0 * angles, 0 * angles, angles, spins], axis=-1)).float()
    maps = {
        "The actor: chance of pushing right": (actor(states).softmax(dim=-1)[..., 1], "coolwarm"),
        "The critic: V(s)": (critic(states), "YlGn"),
    }
    for (title, (values, colours)), ax in zip(maps.items(), panels(2, height=3.6), strict=True):
        ax.figure.colorbar(ax.pcolormesh(np.degrees(angles), spins, values, cmap=colours))
        ax.set(
            title=title, xlabel="lean to the right (degrees)", ylabel="spin to the right (rad/s)"
        )
