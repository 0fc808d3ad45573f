"""Mistakes in the replay buffer."""

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from autograder.cases.case import Trial
from bellmark.harnesses.buffers import DRAWN, FIELDS

_OVERWRITE = "self.memory[self.n_added % self.capacity] = transition"
_INDICES = "rng.integers(len(self.memory), size=batch_size)"
_NOT_EMPTY = (
    "A new buffer is not empty. Does `len` count its slots, or a list that belongs to the class "
    "and so to every buffer?"
)
_WRONG_VICTIM = (
    "A full buffer drops the wrong transition. Which slot holds the oldest, and does sampling "
    "disturb their order?"
)
_NOT_RANDOM = "Every batch is the same. Is each drawn at random, with no seed of its own?"
_LAST_UNDRAWN = "One transition is never drawn. Is the upper bound of your draw already excluded?"
_RUNS = "Your batches are runs of neighbours. Those are alike, which is what replay should avoid."
_GROWS = "Your buffer grows past its capacity: it never lets go of a transition."
_UNFILLED = "You sample slots that have not been filled yet."
_LENGTH = "return len(self.memory)"
_ROOM = "len(self.memory) < self.capacity"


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
    Mistake("grows-past-capacity", _GROWS, edits={_ROOM: "True"}, keeps=LITTLE),
    Mistake(
        "grows-behind-its-length",
        _GROWS,
        edits={_ROOM: "True", _LENGTH: "return min(len(self.memory), self.capacity)"},
        keeps=LITTLE,
    ),
    Mistake(
        "holds-one-too-many",
        "Your buffer holds one transition more than its capacity.",
        edits={"self.capacity = capacity": "self.capacity = capacity + 1"},
        keeps=SLIP,
    ),
    Mistake(
        "holds-one-too-few",
        "Your buffer holds one transition fewer than its capacity.",
        edits={"self.capacity = capacity": "self.capacity = capacity - 1"},
        keeps=SLIP,
    ),
    Mistake(
        "ignores-new-when-full",
        "A full buffer ignores new transitions, so the agent stops learning from what it does.",
        edits={_OVERWRITE: "pass"},
        keeps=LITTLE,
    ),
    Mistake(
        "overwrites-the-last-slot",
        _WRONG_VICTIM,
        edits={"self.n_added % self.capacity": "-1"},
        keeps=LITTLE,
    ),
    Mistake(
        "overwrites-the-first-slot",
        _WRONG_VICTIM,
        edits={"self.n_added % self.capacity": "0"},
        keeps=LITTLE,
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
        edits={_LENGTH: "return self.n_added"},
        keeps=SLIP,
    ),
    Mistake(
        "length-wraps-round",
        "Your `len` goes back to 0 when the buffer fills. Is it the position of the next slot?",
        edits={_LENGTH: "return self.n_added % self.capacity"},
    ),
    Mistake("length-is-the-capacity", _NOT_EMPTY, edits={_LENGTH: "return self.capacity"}),
    Mistake(
        "buffers-share-memory",
        _NOT_EMPTY,
        edits={
            "        self.memory: list[Transition] = []\n": "",
            "    def __init__": "    memory = []\n\n    def __init__",
        },
    ),
    Mistake(
        "reseeds-every-call",
        _NOT_RANDOM,
        edits={"rng.integers": "np.random.default_rng(0).integers"},
        keeps=LITTLE,
    ),
    Mistake(
        "samples-only-the-last-slots",
        _NOT_RANDOM,
        edits={_INDICES: "range(-batch_size, 0)"},
        keeps=LITTLE,
    ),
    Mistake(
        "never-samples-the-last-slot",
        _LAST_UNDRAWN,
        edits={"integers(len(self.memory)": "integers(len(self.memory) - 1"},
        keeps=SLIP,
    ),
    Mistake(
        "never-samples-the-newest",
        _LAST_UNDRAWN,
        edits={
            "[i]": "[(self.n_added + i) % len(self.memory)]",
            "integers(len(self.memory)": "integers(len(self.memory) - 1",
        },
        keeps=SLIP,
    ),
    Mistake(
        "samples-neighbours",
        _RUNS,
        edits={_INDICES: "rng.integers(len(self.memory) - batch_size + 1) + np.arange(batch_size)"},
        keeps=HALF,
    ),
    Mistake(
        "samples-neighbours-round-the-end",
        _RUNS,
        edits={_INDICES: "(rng.integers(len(self)) + np.arange(batch_size)) % len(self)"},
        keeps=HALF,
    ),
    Mistake(
        "returns-columns",
        "You return a column for each field. A batch here is a list of whole transitions.",
        edits={"return [self": "return zip(*[self", "size=batch_size)]": "size=batch_size)])"},
        keeps=SLIP,
    ),
    Mistake(
        "samples-only-the-first-slots",
        "You draw only from the first `batch_size` slots. All that are held need a chance.",
        edits={"integers(len(self.memory)": "integers(batch_size"},
        keeps=LITTLE,
    ),
    Mistake(
        "empties-when-full",
        "A full buffer loses all of its transitions at once. Only the oldest should go.",
        edits={_OVERWRITE: "self.memory = [transition]"},
        keeps=HALF,
    ),
    Mistake(
        "samples-empty-slots",
        _UNFILLED,
        edits={"integers(len(self.memory)": "integers(self.capacity"},
    ),
    Mistake(
        "returns-empty-slots",
        _UNFILLED,
        edits={
            "self.memory[i]": "dict(enumerate(self.memory)).get(i)",
            "integers(len(self.memory)": "integers(self.capacity",
        },
        keeps=HALF,
    ),
    Mistake(
        "repeats-one-transition",
        "Each batch is one transition, repeated. Every place in it needs a draw of its own.",
        edits={_INDICES: "[rng.integers(len(self))] * batch_size"},
        keeps=HALF,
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
        edits={_INDICES: "(len(self) * rng.random(batch_size) ** 0.6).astype(int)"},
    ),
    Mistake(
        "caps-the-batch",
        "A large batch comes back smaller than `batch_size`. Is there a limit on its size?",
        edits={"size=batch_size": "size=min(batch_size, 64)"},
    ),
]
