"""Cases for the replay buffer."""

from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark.judging.probe import Arguments


def _buffer(capacity: int, n_added: int, batch_size: int, n_batches: int) -> Arguments:
    sizes = {"capacity": capacity, "n_added": n_added, "batch_size": batch_size}
    return {**sizes, "n_batches": n_batches, "rng": None}


# There are enough batches that a right buffer leaves a transition undrawn with probability under
# 1e-11. Only the busy buffers have enough for every pair to meet.
def roomy_buffers(rng: RandomState) -> Cases:
    yield _buffer(rng.randint(4, 50), 3, 3, 45)
    yield _buffer(rng.randint(2, 5), 1, 1, 2)


def full_buffers(rng: RandomState) -> Cases:
    yield _buffer(1, rng.randint(2, 6), 1, 2)
    yield _buffer(3, rng.choice([4, 5]), 3, 45)
    capacity = rng.choice([4, 6])
    yield _buffer(capacity, capacity + rng.randint(2, capacity - 1), capacity, 110)
    for _ in range(3):  # evicting at random leaves the right seven once in 160 tries
        yield _buffer(7, rng.randint(16, 30), 7, 100)


def busy_buffers(rng: RandomState) -> Cases:
    yield _buffer(rng.randint(6, 50), 5, 2, 700)
    yield _buffer(rng.randint(4, 50), 3, 3, 450)
