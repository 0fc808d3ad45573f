"""The textbook's examples, worked by the reference. The tests and the docs' figure both use them.

Figures and examples are numbered as in Sutton & Barto, second edition.
"""

from collections.abc import Callable, Sequence

import numpy as np
from gymnasium.wrappers import RecordEpisodeStatistics

from bellmark import Array, Model
from bellmark.envs.baird import Baird
from bellmark.envs.grids import Cliff, GridWorld, WindyGridworld
from bellmark.envs.noisy import MaximisationBias
from bellmark.envs.walks import RandomWalk
from bellmark.episodes import episode_through, play_episodes, uniform_policy
from reference_impl.control import double_q_learning, q_learning, sarsa
from reference_impl.linear import linear_td_update
from reference_impl.policies import epsilon_greedy_probs, policy_iteration
from reference_impl.prediction import mc_prediction, n_step_td, td0_prediction, td0_update
from reference_impl.returns import discounted_returns
from reference_impl.values import policy_evaluation


def uniform_values(env: GridWorld | RandomWalk) -> Array:
    """Return the undiscounted values of the uniform policy."""
    return policy_evaluation(env.model(), uniform_policy(env.n_states, env.n_actions), 1.0)


def small_grid_values() -> Array:
    """Figure 4.1: the uniform policy's values on the 4x4 grid."""
    layout = ["T . . .", ". S . .", ". . . .", ". . . T"]
    return uniform_values(GridWorld(layout, "S", {"T": -1.0}, step_reward=-1.0)).reshape(4, 4)


def rms_error(V: Array, truth: Array) -> float:
    """Return a walk's root-mean-square error over the states that are not terminal."""
    return float(np.sqrt(np.mean((V - truth)[1:-1] ** 2)))


def five_state_errors(alpha: float, n_runs: int, method: str) -> Array:
    """Example 6.2: the mean error after each of 100 episodes, for "TD" or constant-α "MC"."""
    env = RandomWalk(5)
    truth = uniform_values(env)
    errors = np.zeros((n_runs, 100))
    for run in range(n_runs):
        V = np.full(env.n_states, 0.5)
        for k, episode in enumerate(play_episodes(env, uniform_policy(7, 2), 100, run)):
            if method == "TD":
                V = td0_prediction([episode], V, alpha, 1.0)
            else:
                returns = discounted_returns(np.array([step.r for step in episode]), 1.0)
                for step, G in zip(episode, returns, strict=True):
                    V[step.s] += alpha * (G - V[step.s])
            errors[run, k] = rms_error(V, truth)
    return errors.mean(axis=0)


def you_are_the_predictor() -> tuple[Array, Array]:
    """Example 6.4: (V(A), V(B)) by batch TD(0), and by Monte Carlo."""
    A, B, END = range(3)
    episodes = [episode_through([A, B, END], [0, 0]), episode_through([B, END], [0])]
    episodes += [episode_through([B, END], [1])] * 6
    steps = [step for episode in episodes for step in episode]
    V = np.zeros(3)
    for _sweep in range(300):
        increments = np.zeros(3)
        for s, _a, r, s_next, terminated, _truncated in steps:
            increments[s] += td0_update(V, s, r, s_next, terminated, 0.1, 1.0) - V[s]
        V += increments
    return V[:END], mc_prediction(episodes, 3, 1.0)[:END]


def optimal_q(model: Model) -> Array:
    """Return the undiscounted Q*, rounded so that equally good actions tie exactly."""
    return policy_iteration(model, 1.0).round(6)


def epsilon_greedy_return(env: GridWorld, Q: Array, epsilon: float) -> float:
    """Return the exact expected return of acting ε-greedily on Q from the start."""
    policy = np.array([epsilon_greedy_probs(q, epsilon) for q in Q])
    return policy_evaluation(env.model(), policy, 1.0)[env.start]


def best_epsilon_greedy_return(env: GridWorld, epsilon: float) -> float:
    """Return the most that any ε-greedy policy can expect, by making ε part of the task."""
    P, R, terminal = env.model()
    P, R = ((1 - epsilon) * x + epsilon * x.mean(axis=1, keepdims=True) for x in (P, R))
    return policy_iteration(Model(P, R, terminal), 1.0)[env.start].max()


def greedy_steps(env: GridWorld, Q: Array) -> float:
    """Return how many greedy steps reach an exit from the start: infinity if they go in circles."""
    s = env.start
    for steps in range(1, env.n_states):
        s, _ = env.move(s, int(Q[s].argmax()))
        if env.labels[s] in env.exits:
            return steps
    return np.inf


def windy_sarsa(seed: int, n_steps: int) -> tuple[Array, Array]:
    """Example 6.5: the episodes' lengths until `n_steps` have passed, and Q at that time."""
    grid = WindyGridworld()
    env = RecordEpisodeStatistics(grid, buffer_length=n_steps)
    Q, rng = np.zeros((grid.n_states, grid.n_actions)), np.random.default_rng(seed)
    while sum(env.length_queue) < n_steps:
        Q = sarsa(env, Q, 1, 0.5, 1.0, 0.1, rng)
    return np.array(env.length_queue), Q


def cliff_learning(learn: Callable[..., Array], seed: int) -> tuple[Array, Array]:
    """Example 6.6: the return of each of 500 episodes, and the learned Q."""
    grid = Cliff()
    env = RecordEpisodeStatistics(grid, buffer_length=500)
    Q = np.zeros((grid.n_states, grid.n_actions))
    Q = learn(env, Q, 500, 0.5, 1.0, 0.1, np.random.default_rng(seed))
    return np.array(env.return_queue), Q


def share_going_left(double: bool, n_runs: int) -> Array:
    """Figure 6.5: the share of runs that go left from A, in each of 300 episodes."""
    went_left = np.zeros((n_runs, 300))
    for run in range(n_runs):
        task = MaximisationBias()
        env = RecordEpisodeStatistics(task, buffer_length=300)
        env.reset(seed=n_runs + run)
        settings = (300, 0.1, 1.0, 0.1, np.random.default_rng(run))
        if double:
            double_q_learning(env, task.initial_table(), task.initial_table(), *settings)
        else:
            q_learning(env, task.initial_table(), *settings)
        went_left[run] = np.equal(env.length_queue, 2)
    return went_left.mean(axis=0)


def n_step_errors(ns: Sequence[int], alphas: Sequence[float], n_runs: int) -> Array:
    """Figure 7.2: the mean error over the first 10 episodes, shape (len(ns), len(alphas))."""
    env = RandomWalk(19, left_reward=-1.0)
    truth = uniform_values(env)
    errors = np.zeros((len(ns), len(alphas)))
    for run in range(n_runs):
        episodes = play_episodes(env, uniform_policy(21, 2), 10, run)
        for i, j in np.ndindex(errors.shape):
            V = np.zeros(env.n_states)
            for episode in episodes:
                V = n_step_td([episode], V, ns[i], alphas[j], 1.0)
                errors[i, j] += rms_error(V, truth)
    return errors / (10 * n_runs)


def baird_weights(n_steps: int, seed: int) -> Array:
    """Figure 11.2: the weights after each step of off-policy TD(0), shape (n_steps, 8)."""
    env, rng = Baird(), np.random.default_rng(seed)
    X, w = env.features(), env.initial_weights()
    s, _ = env.reset(seed=seed + 1)
    history = []
    for _step in range(n_steps):
        # The behaviour is solid one time in seven; the target policy always is.
        a, importance = (env.SOLID, 7.0) if rng.random() < 1 / 7 else (env.DASHED, 0.0)
        s_next, r, terminated, _, _ = env.step(a)
        w = linear_td_update(w, X[s], r, X[s_next], terminated, 0.01 * importance, 0.99)
        history.append(w)
        s = s_next
    return np.array(history)
