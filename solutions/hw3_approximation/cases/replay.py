"""Cases for the replay buffer."""

from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark.judging.probe import Arguments


def _buffer(capacity: int, n_added: int, batch_size: int, n_batches: int) -> Arguments:
    sizes = {"capacity": capacity, "n_added": n_added, "batch_size": batch_size}
    return {**sizes, "n_batches": n_batches, "rng": None}


# There are enough batches that a right buffer leaves a transition undrawn with probability under
# 1e-11. Only the busy buffers have enough for every pair to meet. A batch is smaller than what is
# held, so that a buffer that is off by one can still fill it.
def roomy_buffers(rng: RandomState) -> Cases:
    yield _buffer(rng.randint(6, 50), 4, 2, 50)
    yield _buffer(rng.randint(7, 50), 5, 3, 45)


def long_used_buffers(rng: RandomState) -> Cases:
    yield _buffer(4, rng.randint(200, 250), 2, 25)
    yield _buffer(5, rng.randint(250, 300), 2, 25)


def full_buffers(rng: RandomState) -> Cases:
    yield _buffer(4, rng.choice([5, 6, 7]), 2, 70)
    yield _buffer(6, rng.choice([8, 9, 10]), 4, 60)
    for _ in range(3):  # evicting at random leaves the right seven once in 160 tries
        yield _buffer(7, rng.choice([16, 17, 18, 19, 20, 23, 24]), 5, 90)


def busy_buffers(rng: RandomState) -> Cases:
    yield _buffer(rng.randint(7, 50), 5, 2, 700)
    yield _buffer(rng.randint(7, 50), 5, 3, 450)


def extreme_buffers(rng: RandomState) -> Cases:
    """Too few batches are drawn to say which transitions are held."""
    yield _buffer(rng.randint(3, 6), 1, 1, 2)
    yield _buffer(1, rng.randint(2, 6), 1, 2)
    yield _buffer(3, rng.randint(4, 6), 3, 2)
    yield _buffer(rng.randint(400, 500), 300, 260, 2)
