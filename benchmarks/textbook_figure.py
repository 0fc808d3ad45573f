"""Redraw docs/textbook.png and print its numbers: `python -m benchmarks.textbook_figure`."""

import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from bellmark.envs.grids import Cliff, Maze, WindyGridworld
from benchmarks import textbook
from reference_impl.control import q_learning, sarsa
from reference_impl.policies import policy_iteration

PICTURE = Path(__file__).parents[1] / "docs" / "textbook.png"


def print_exact_results() -> None:
    maze = Maze()
    print(f"Maze: V*(s1) = {policy_iteration(maze.model(), 0.9)[maze.start].max():.5f}")
    print(f"Figure 4.1:\n{textbook.small_grid_values().round(2)}")
    td, mc = textbook.you_are_the_predictor()
    print(f"Example 6.4: V(A), V(B) = {td} by batch TD, {mc} by MC")
    for env in WindyGridworld(), Cliff():
        Q = textbook.optimal_q(env.model())
        print(
            f"{type(env).__name__}: optimum {Q[env.start].max():.0f}, "
            f"ε-greedy on Q* {textbook.epsilon_greedy_return(env, Q, 0.1):.2f}, "
            f"best ε-greedy policy {textbook.best_epsilon_greedy_return(env, 0.1):.2f}"
        )


def five_states(ax: Axes) -> None:
    for method, style, alphas in ("TD", "-", (0.05, 0.1, 0.15)), ("MC", "--", (0.01, 0.02, 0.04)):
        for alpha in alphas:
            errors = textbook.five_state_errors(alpha, 100, method)
            ax.plot(range(1, 101), errors, style, label=f"{method}, α = {alpha}")
            print(f"Example 6.2: {method} at α = {alpha} has mean error {errors.mean():.3f}")
    ax.set(title="Example 6.2: five-state walk", xlabel="Episodes", ylabel="RMS error")
    ax.legend(ncols=2, fontsize=8)


def windy(ax: Axes) -> None:
    runs = [textbook.windy_sarsa(seed, 8000) for seed in range(30)]
    for lengths, _ in runs[:5]:
        ax.plot(np.cumsum(lengths), range(1, len(lengths) + 1))
    ax.set(title="Example 6.5: windy gridworld, SARSA", xlabel="Steps", ylabel="Episodes")
    optimal = sum(textbook.greedy_steps(WindyGridworld(), Q) == 15 for _, Q in runs)
    print(f"Example 6.5: the greedy path is optimal in {optimal} of {len(runs)} runs")


def cliff(ax: Axes) -> None:
    for name, learn in ("SARSA", sarsa), ("Q-learning", q_learning):
        returns = np.mean([textbook.cliff_learning(learn, seed)[0] for seed in range(30)], axis=0)
        ax.plot(range(10, 501), np.convolve(returns, np.ones(10) / 10, "valid"), label=name)
        print(f"Example 6.6: {name} earns {returns[100:].mean():.1f} after episode 100")
    ax.set(title="Example 6.6: cliff", xlabel="Episodes", ylabel="Return", ylim=(-100, 0))
    ax.legend()


def maximisation_bias(ax: Axes) -> None:
    for name, double in ("Q-learning", False), ("Double Q-learning", True):
        left = textbook.share_going_left(double, 500)
        ax.plot(range(1, 301), 100 * left, label=name)
        print(f"Figure 6.5: {name} peaks at {left.max():.0%}, ends at {left[-50:].mean():.1%}")
    ax.axhline(5, color="grey", linestyle=":")
    ax.set(title="Figure 6.5: maximisation bias", xlabel="Episodes", ylabel="% left from A")
    ax.legend()


def n_steps(ax: Axes) -> None:
    ns, alphas = [1, 2, 4, 8, 16, 64], [0.0, 0.03, 0.06, *np.linspace(0.1, 1, 10)]
    for n, errors in zip(ns, textbook.n_step_errors(ns, alphas, 50), strict=True):
        ax.plot(alphas, errors, label=f"n = {n}")
        print(f"Figure 7.2: n = {n} has error {errors.min():.3f} at its best α")
    ax.set(title="Figure 7.2: n-step TD", xlabel="α", ylabel="RMS error", ylim=(0.18, 0.55))
    ax.legend(ncols=3, fontsize=8, loc="lower center")


def baird(ax: Axes) -> None:
    weights = textbook.baird_weights(1000, seed=0)
    ax.plot(weights)
    ax.set(title="Figure 11.2: Baird's counterexample", xlabel="Steps", ylabel="Each weight")
    print(f"Figure 11.2: the shared weight grows from 1 to {weights[-1, -1]:.0f}")


def main() -> None:
    print_exact_results()
    figure = Figure(figsize=(12, 6.4), dpi=90, layout="constrained")
    panels = (five_states, windy, cliff, maximisation_bias, n_steps, baird)
    for draw, ax in zip(panels, figure.subplots(2, 3).flat, strict=True):
        draw(ax)
    full_colour = io.BytesIO()
    figure.savefig(full_colour)
    # The picture is committed, and a palette makes it a third of the size.
    Image.open(full_colour).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(PICTURE)


if __name__ == "__main__":
    main()
