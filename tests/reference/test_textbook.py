"""The reference reproduces the figures and examples of Sutton & Barto, and the maze."""

import numpy as np
import pytest

from bellmark.envs.grids import RIGHT, UP, Cliff, Maze, WindyGridworld
from bellmark.envs.walks import RandomWalk
from bellmark.episodes import play_episodes
from benchmarks import textbook
from reference_impl.control import q_learning, sarsa
from reference_impl.policies import policy_iteration
from reference_impl.prediction import td0_prediction


def test_maze_optimal_value():
    maze = Maze()
    assert policy_iteration(maze.model(), 0.9)[maze.start].max() == pytest.approx(2.95245)


def test_maze_first_td_episode_changes_only_s10():
    maze = Maze()
    policy = np.eye(4)[[RIGHT if label in ("s1", "s2", "s6") else UP for label in maze.labels]]
    episodes = play_episodes(maze, policy, 1, seed=0)
    assert [maze.labels[step.s] for step in episodes[0]] == ["s1", "s2", "s3", "s6", "s7", "s10"]
    V = td0_prediction(episodes, np.zeros(maze.n_states), 0.5, 0.9)
    assert {maze.labels[s]: V[s] for s in np.flatnonzero(V)} == {"s10": 2.5}


def test_figure_4_1_gridworld_values():
    top = np.array([[0, -14, -20, -22], [-14, -18, -20, -20]])
    expected = np.vstack([top, top[::-1, ::-1]])
    np.testing.assert_allclose(textbook.small_grid_values(), expected, atol=1e-5)


def test_example_6_2_true_values():
    values = textbook.uniform_values(RandomWalk(5))
    np.testing.assert_allclose(values[1:-1], np.arange(1, 6) / 6, atol=1e-6)
    np.testing.assert_allclose(RandomWalk(5).true_values(), values, atol=1e-6)


def test_example_6_2_td_beats_mc_at_each_of_the_books_step_sizes():
    td = [textbook.five_state_errors(alpha, 15, "TD").mean() for alpha in (0.05, 0.1, 0.15)]
    mc = [textbook.five_state_errors(alpha, 15, "MC").mean() for alpha in (0.01, 0.02, 0.03, 0.04)]
    assert max(td) < min(mc)


def test_example_6_4_batch_td_and_mc_disagree_about_a():
    td, mc = textbook.you_are_the_predictor()
    assert td == pytest.approx([0.75, 0.75])
    assert mc == pytest.approx([0.0, 0.75])


def test_example_6_5_windy_optimum_and_the_cost_of_exploring():
    env = WindyGridworld()
    Q = textbook.optimal_q(env.model())
    assert (env.shape, divmod(env.start, 10), divmod(env.labels.index("G"), 10)) == (
        (7, 10),
        (3, 0),
        (3, 7),
    )
    assert Q[env.start].max() == -15
    assert textbook.greedy_steps(env, Q) == 15
    assert textbook.epsilon_greedy_return(env, Q, 0.1) == pytest.approx(-17.05, abs=0.005)


def test_example_6_5_sarsa_has_learned_much_but_is_usually_not_optimal_at_8000_steps():
    runs = [textbook.windy_sarsa(seed, 8000) for seed in range(7)]
    assert 150 < np.mean([len(lengths) for lengths, _ in runs]) < 190
    assert sum(textbook.greedy_steps(WindyGridworld(), Q) == 15 for _, Q in runs) < len(runs) / 2


def test_example_6_6_cliff_exact_values():
    env = Cliff()
    Q = textbook.optimal_q(env.model())
    assert Q[env.start].max() == -13
    assert textbook.epsilon_greedy_return(env, Q, 0.1) == pytest.approx(-50.80, abs=0.005)
    assert textbook.best_epsilon_greedy_return(env, 0.1) == pytest.approx(-20.71, abs=0.005)


@pytest.mark.parametrize("seed", range(2))
def test_example_6_6_sarsa_earns_more_while_q_learning_finds_the_edge(seed):
    sarsa_returns, sarsa_q = textbook.cliff_learning(sarsa, seed)
    q_returns, q = textbook.cliff_learning(q_learning, seed)
    assert sarsa_returns[100:].mean() > q_returns[100:].mean() + 10
    assert textbook.greedy_steps(Cliff(), q) == 13 < textbook.greedy_steps(Cliff(), sarsa_q)


def test_figure_6_5_maximisation_bias():
    single, double = (textbook.share_going_left(double, 50) for double in (False, True))
    assert single[10:50].mean() > 0.6
    assert double[10:50].mean() < single[10:50].mean() / 2
    assert double[-100:].mean() == pytest.approx(0.05, abs=0.03)
    assert single[-100:].mean() > double[-100:].mean()


def test_figure_7_2_an_intermediate_n_is_best():
    one, four, many = textbook.n_step_errors([1, 4, 64], [0.1, 0.2, 0.4, 0.8], 12).min(axis=1)
    assert four < one < many
    assert four == pytest.approx(0.27, abs=0.03)


def test_figure_11_2_off_policy_td_diverges_on_bairds_example():
    weights = textbook.baird_weights(2000, seed=0)
    assert 200 < weights[999, 7] < 450
    assert np.linalg.norm(weights[1999]) > 3 * np.linalg.norm(weights[999])
