"""Mistakes in the replay buffer."""

from autograder.authoring import Mistake
from autograder.cases.case import Trial
from bellmark.harnesses.buffers import DRAWN, FIELDS

_OVERWRITE = "self.memory[self.n_added % self.capacity] = transition"
_INDICES = "rng.integers(len(self.memory), size=batch_size)"
_NOT_EMPTY = (
    "A new buffer is not empty. `len` should count what was added to this buffer: not its slots, "
    "and not a list that belongs to the class and so to every buffer."
)
_WRONG_VICTIM = (
    "A full buffer drops the wrong transition. Which slot holds the oldest, and does sampling "
    "disturb their order?"
)
_NOT_RANDOM = "Every batch is the same. Draw from the whole buffer, and do not seed the generator."


def _is_full_of_the_wrong_ones(trials: list[Trial]) -> bool:
    for trial in trials:
        drawn, n_added = trial.observation.get(DRAWN), trial.case.arguments["n_added"]
        capacity = trial.case.arguments["capacity"]
        newest = list(range(1, n_added + 1))[-capacity:]
        is_intact = trial.observation.get(FIELDS) == "intact"
        if is_intact and isinstance(drawn, list) and len(drawn) == capacity and drawn != newest:
            return True
    return False


REPLAY_BUFFER = [
    Mistake(
        "grows-past-capacity",
        "Your buffer grows past its capacity.",
        edits={"len(self.memory) < self.capacity": "True"},
    ),
    Mistake(
        "holds-one-too-many",
        "Your buffer holds one transition more than its capacity.",
        edits={"< self.capacity": "<= self.capacity", "% self.capacity": "% (self.capacity + 1)"},
    ),
    Mistake(
        "ignores-new-when-full",
        "A full buffer ignores new transitions, so the agent stops learning from what it does.",
        edits={_OVERWRITE: "pass"},
    ),
    Mistake(
        "overwrites-the-last-slot", _WRONG_VICTIM, edits={"self.n_added % self.capacity": "-1"}
    ),
    Mistake(
        "overwrites-the-first-slot", _WRONG_VICTIM, edits={"self.n_added % self.capacity": "0"}
    ),
    Mistake(
        "overwrites-one-slot-late", _WRONG_VICTIM, edits={"self.n_added = 0": "self.n_added = 1"}
    ),
    Mistake(
        "shuffles-the-memory",
        _WRONG_VICTIM,
        edits={
            "return [self.memory[i]": "rng.shuffle(self.memory)\n        return [self.memory[i]"
        },
        symptom=_is_full_of_the_wrong_ones,
    ),
    Mistake(
        "length-counts-all-ever-added",
        "Your `len` counts everything that was ever added, and not what is held now.",
        edits={"return len(self.memory)": "return self.n_added"},
    ),
    Mistake(
        "length-is-the-capacity",
        _NOT_EMPTY,
        edits={"return len(self.memory)": "return self.capacity"},
    ),
    Mistake(
        "buffers-share-memory",
        _NOT_EMPTY,
        edits={
            "        self.memory: list[Transition] = []\n": "",
            "    def __init__": "    memory = []\n\n    def __init__",
        },
    ),
    Mistake(
        "samples-empty-slots",
        "You sample slots that have not been filled yet.",
        edits={"integers(len(self.memory)": "integers(self.capacity"},
    ),
    Mistake(
        "never-samples-the-last-slot",
        "The last slot is never drawn. The upper bound of `rng.integers` is already excluded.",
        edits={"integers(len(self.memory)": "integers(max(len(self.memory) - 1, 1)"},
    ),
    Mistake("samples-only-the-last-slots", _NOT_RANDOM, edits={_INDICES: "range(-batch_size, 0)"}),
    Mistake(
        "reseeds-every-call",
        _NOT_RANDOM,
        above="import numpy as np",
        edits={"rng.integers": "np.random.default_rng(0).integers"},
    ),
    Mistake(
        "samples-neighbours",
        "Your batches are runs of neighbours. Those are alike, which is what replay should avoid.",
        above="import numpy as np",
        edits={_INDICES: "(rng.integers(len(self)) + np.arange(batch_size)) % len(self)"},
    ),
    Mistake(
        "repeats-one-transition",
        "Each batch is one transition, repeated. Every place in it needs a draw of its own.",
        edits={_INDICES: "[rng.integers(len(self))] * batch_size"},
    ),
    Mistake(
        "sampling-removes-transitions",
        "Sampling takes transitions out of your buffer. They should stay, to be used again.",
        edits={
            f"self.memory[i] for i in {_INDICES}": (
                "self.memory.pop(rng.integers(len(self))) for _ in self.memory[:batch_size]"
            )
        },
    ),
    Mistake(
        "samples-unevenly",
        "Some transitions are drawn more often than others. Each should have the same chance.",
        edits={_INDICES: "(len(self) * rng.random(batch_size) ** 0.5).astype(int)"},
    ),
]
