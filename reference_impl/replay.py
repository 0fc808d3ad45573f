"""Experience replay."""

from bellmark import Rng, Transition


class ReplayBuffer:
    """A memory of the most recent transitions, to be sampled at random.

    Each buffer has its own memory. How you store it is up to you.
    """

    def __init__(self, capacity: int) -> None:
        """Start empty, with room for `capacity` transitions, at least 1."""
        self.capacity = capacity
        self.memory: list[Transition] = []
        self.n_added = 0

    def __len__(self) -> int:
        """Return how many transitions are held now."""
        return len(self.memory)

    def add(self, transition: Transition) -> None:
        """Keep this transition. If the buffer is full, it takes the place of the oldest one."""
        if len(self.memory) < self.capacity:
            self.memory.append(transition)
        else:
            self.memory[self.n_added % self.capacity] = transition
        self.n_added += 1

    def sample(self, batch_size: int, rng: Rng) -> list[Transition]:
        """Return a list of transitions drawn uniformly from those held, which all stay.

        With replacement and without are both right.

        Args:
            batch_size: How many to draw, from 1 to the number held.
            rng: A source of random numbers. Do not seed it again.
        """
        return [self.memory[i] for i in rng.integers(len(self.memory), size=batch_size)]
