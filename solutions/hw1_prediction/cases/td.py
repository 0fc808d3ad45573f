"""Cases for one-step TD, for states and for actions."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark.judging.probe import Arguments
from solutions.hw1_prediction.cases.draws import (
    BOTH,
    LARGE,
    TERMINATED,
    TRUNCATED,
    Flags,
    episode,
    long_walk,
    looping_paths,
    numbers,
    rates,
    simple_paths,
    wandering,
    whole_rewards,
)


def _td_step(rng: RandomState, n_states: int, terminated: bool, scale: float = 1.0) -> Arguments:
    s, s_next = rng.permutation(n_states)[:2].tolist()
    r, *V = numbers(rng, n_states + 1, scale=scale).tolist()
    step = {"s": s, "r": r, "s_next": s_next, "terminated": terminated}
    return {"V": np.array(V), **step, **rates(rng)}


def ordinary_steps(rng: RandomState) -> Cases:
    for n_states, scale in (2, 1.0), (3, 1.0), (rng.randint(4, 9), 0.01), (12, 3.0):
        yield _td_step(rng, n_states, False, scale)
    case = _td_step(rng, 3, False)
    yield case | {"s_next": case["s"]}
    for special in {"r": 0.0}, {"r": -2}, {"gamma": 1.0}, {"gamma": 0.0}, {"alpha": 1.0}:
        yield _td_step(rng, 4, False) | special


def large_steps(rng: RandomState) -> Cases:
    for n_states in 2, 3:
        case = _td_step(rng, n_states, False, LARGE)
        yield case | {"V": np.abs(case["V"]), "r": abs(case["r"])}


def terminal_steps(rng: RandomState) -> Cases:
    for n_states in 2, 4, rng.randint(5, 9):
        yield _td_step(rng, n_states, True)


def learning(
    rng: RandomState,
    shape: tuple[int, ...],
    paths: list[list[int]],
    endings: Sequence[Flags] = (TERMINATED,),
    stored_at_the_end: float | None = 0.0,
    scale: float = 1.0,
) -> Arguments:
    """Episodes end in each of `endings` by turns. One that is only truncated stops a step early."""
    table = numbers(rng, *shape, scale=scale)
    if stored_at_the_end is not None:
        table[paths[0][-1]] = stored_at_the_end
    episodes = []
    for k, path in enumerate(paths):
        ending = endings[k % len(endings)]
        states = path[:-1] if ending == TRUNCATED else path
        episodes.append(episode(rng, states, ending, shape[1] if shape[1:] else 2, scale))
    return {"episodes": episodes, "VQ"[len(shape) - 1]: table, **rates(rng)}


def plain_episodes(rng: RandomState) -> Cases:
    yield learning(rng, (4,), simple_paths(rng, 4, [3]))
    yield learning(rng, (4,), simple_paths(rng, 4, [3, 1, 3]), scale=0.01)
    case = learning(rng, (9,), simple_paths(rng, 9, rng.randint(4, 9, size=4).tolist()))
    yield case | {"gamma": 1.0, "episodes": [whole_rewards(steps) for steps in case["episodes"]]}


def terminal_episodes(rng: RandomState) -> Cases:
    for n_states, lengths in (3, [2]), (6, [4, 1, 5]):
        yield learning(
            rng, (n_states,), simple_paths(rng, n_states, lengths), stored_at_the_end=None
        )


def truncated_episodes(rng: RandomState) -> Cases:
    yield learning(rng, (4,), simple_paths(rng, 4, [3]), [TRUNCATED])
    yield learning(rng, (7,), simple_paths(rng, 7, [6, 4, 2, 5]), [TRUNCATED, TERMINATED])


def doubly_ended_episodes(rng: RandomState) -> Cases:
    yield learning(rng, (4,), simple_paths(rng, 4, [3]), [BOTH], stored_at_the_end=None)
    yield learning(rng, (5,), simple_paths(rng, 5, [2, 4]), [BOTH], stored_at_the_end=None)


def looping_episodes(rng: RandomState) -> Cases:
    yield learning(rng, (4,), looping_paths(rng, 4)[:1])
    yield learning(rng, (5,), looping_paths(rng, 5))


def plain_action_episodes(rng: RandomState) -> Cases:
    """The first case's actions all differ, and none is greedy, so that no other can stand in."""
    case = learning(rng, (4, 4), simple_paths(rng, 4, [3]))
    Q, (steps,) = case["Q"], case["episodes"]
    *taken, greedy = rng.permutation(4).tolist()
    Q[[step.s for step in steps], greedy] = 5 + np.abs(numbers(rng, 3))
    yield case | {"episodes": [[step._replace(a=a) for step, a in zip(steps, taken, strict=True)]]}
    yield learning(rng, (5, 2), simple_paths(rng, 5, [4, 1, 4, 4, 3]), scale=0.01)
    yield learning(rng, (8, 3), simple_paths(rng, 8, [7, 5, 6])) | {"gamma": 1.0}


def terminal_action_episodes(rng: RandomState) -> Cases:
    yield learning(rng, (3, 2), simple_paths(rng, 3, [2]), stored_at_the_end=None)
    yield learning(rng, (5, 3), simple_paths(rng, 5, [4, 1, 3]), [BOTH, TERMINATED], None)


def looping_action_episodes(rng: RandomState) -> Cases:
    """Each has more steps than there are pairs to visit."""
    end, a, b = rng.permutation(3).tolist()
    yield learning(rng, (3, 2), [[a, b, a, a, b, b, a, end]])
    yield learning(rng, (4, 2), looping_paths(rng, 4))


def _tables(rng: RandomState, scale: float = 1.0) -> Arguments:
    """Return starting values for four states, of which the last is terminal."""
    V, Q = numbers(rng, 4, scale=scale), numbers(rng, 4, 2, scale=scale)
    V[-1] = Q[-1] = 0.0
    return {"V": V, "Q": Q}


def _wanderings(rng: RandomState, length: int) -> Cases:
    twice = wandering(rng, 4, 14)
    episodes = [twice, wandering(rng, 4, length), list(twice)]
    # A small step keeps the long episode's end in sight after the one that follows it.
    alpha = rng.randint(5, 10) / 100
    yield {"episodes": episodes, **_tables(rng), "n": length // 4, "alpha": alpha, "gamma": 0.97}


def repetitive_episodes(rng: RandomState) -> Cases:
    return _wanderings(rng, 12)


def long_wanderings(rng: RandomState) -> Cases:
    yield from _wanderings(rng, 270)
    yield {"episodes": [long_walk(rng, 4)], **_tables(rng), "n": 2, **rates(rng)}


def large_episodes(rng: RandomState) -> Cases:
    episodes = [episode(rng, range(4), scale=LARGE)]
    yield {"episodes": episodes, **_tables(rng, LARGE), "n": 2, **rates(rng)}
