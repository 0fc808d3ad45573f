"""Mistakes in the temporal-difference loops: in acting, and in handling steps and episodes."""

from dataclasses import replace

from autograder.authoring import HALF, LITTLE, SLIP, Mistake
from autograder.cases.case import Trial
from bellmark.judging.compare import as_numbers
from solutions.hw2_control.mistakes import backups, policies

_EPISODES = "    for _episode in range(n_episodes):\n"
_RESET = "s, _ = env.reset()"
_STEP = "s_next, r, terminated, truncated, _ = env.step(a)"
_CHOOSE = "a = epsilon_greedy(Q[s], epsilon, rng)"
_CHOOSE_NEXT = "a_next = epsilon_greedy(Q[s_next], epsilon, rng)"
_MOVE_ON = "s, a = s_next, a_next"
_Q_UPDATE = "q_learning_update(Q, s, a, float(r), s_next, terminated, alpha, gamma)"
_NEW_LINE = "\n            "

_TIME_LIMIT = (
    "A truncated step is treated as terminal. The clock ran out, but the task did not end: "
    "does the next state still have a value?"
)
_TRUNCATED_STEP = "Nothing is learned from a truncated step. Was it not a real step, with a reward?"
_STALE = (
    "Actions follow values that the table no longer holds. "
    "When should the agent begin to use what it has learned?"
)
_ON_POLICY = (
    "The target uses an action drawn from the ε-greedy policy, which makes this SARSA. "
    "Which next action does Q-learning assume?"
)
_FORGETS = "What earlier episodes taught is missing from the table. Where is the table made?"
OWN_TABLE = "It starts from zeros. It should start from the values that it is given."
_SHARED_ROW = (
    "Every state's row comes out the same. Are they all one object, as when a list is multiplied?"
)
SHARED_ROW = "np.lib.stride_tricks.as_strided(np.zeros(Q.shape[1]), Q.shape, (0, 8))"
_TOO_FEW = (
    "It plays fewer episodes than n_episodes. Where does the loop over episodes start, "
    "and is the `return` outside it?"
)

FIRST_TIE, LAST_TIE = policies.TIES_NOT_SHARED

ACTING = [
    policies.EPSILON_SWAPPED,
    policies.EXPLORES_ONLY_OTHERS,
    LAST_TIE,
    policies.NEVER_EXPLORES_THE_LAST,
    policies.NORMAL_COIN,
    Mistake(
        "acts-at-random",
        "It acts at random even when ε is 0. When should the table decide the action?",
        edits={"greedy = q == q.max()": "greedy = q == q"},
        keeps=LITTLE,
    ),
    Mistake(
        "never-explores",
        policies.NEVER_EXPLORES,
        edits={"greedy = q == q.max()": "greedy = q == q.max(); epsilon = 0"},
        keeps=HALF,
    ),
]

IGNORES_TRUNCATION = Mistake(
    "ignores-truncation",
    "The episode goes on after it has been truncated. Which two flags can end one?",
    edits={"while not (terminated or truncated)": "while not terminated"},
)
_STARTS_FROM_ZEROS = Mistake(
    "starts-from-zeros",
    OWN_TABLE,
    edits={_EPISODES: f"    Q = np.zeros(Q.shape)\n{_EPISODES}"},
    keeps=SLIP,
)

# Pairs of mistakes are tried in the order of the lists, so these come first.
_COMMONEST = [
    backups.NO_MASK,
    FIRST_TIE,
    Mistake(
        "truncation-as-terminal",
        _TIME_LIMIT,
        edits={"terminated, alpha": "terminated or truncated, alpha"},
    ),
    IGNORES_TRUNCATION,
    # Every episode has a last step, so in a loop these spoil the first criterion too.
    *(replace(mistake, keeps=HALF) for mistake in backups.AT_THE_END),
    Mistake(
        "skips-the-truncated-step",
        _TRUNCATED_STEP,
        edits={"alpha, gamma)": "alpha * (not truncated), gamma)"},
    ),
]

_TEMPORAL_DIFFERENCE = [
    *ACTING,
    Mistake("plays-one-episode", _TOO_FEW, edits={"range(n_episodes)": "range(1)"}, keeps=HALF),
    Mistake(
        "plays-one-episode-too-few",
        _TOO_FEW,
        edits={"range(n_episodes)": "range(1, n_episodes)"},
        keeps=SLIP,
    ),
    *backups.TEMPORAL_DIFFERENCE,
    Mistake(
        "table-never-changes",
        "The table comes back as it was given. "
        "Is each new entry stored in the table that is returned?",
        edits={"Q[s, a] = ": ""},
    ),
    Mistake(
        "updates-the-next-state",
        "The update goes to the next state's row. In which state was the action taken?",
        edits={_STEP: f"{_STEP}; s = s_next"},
        keeps=LITTLE,
    ),
    Mistake(
        "cliff-ends-the-episode",
        "A reward of −100 ends the episode here. Only the environment's two flags can do that.",
        edits={_STEP: f"{_STEP}{_NEW_LINE}terminated = terminated or r == -100"},
        keeps=HALF,
    ),
    *(
        Mistake(
            name,
            "The agent explores less and less as the episodes go by. Is ε meant to change here?",
            edits={_RESET: f"{_RESET}; epsilon *= {factor}"},
        )
        for name, factor in (("epsilon-decays-slowly", 0.99), ("epsilon-decays-quickly", 0.95))
    ),
]


def _rows_all_alike(trials: list[Trial]) -> bool:
    """Apart from the terminal state's, which the harness clears."""
    tables = [as_numbers(trial.observation.get("value")) for trial in trials]
    return all(
        Q is not None and Q.ndim == 2 and len({tuple(row) for row in Q if row.any()}) == 1
        for Q in tables
    )


_ONE_TABLE = [
    Mistake(
        "forgets-each-episode",
        _FORGETS,
        edits={_RESET: f"{_RESET}; Q = np.zeros(Q.shape)"},
        keeps=LITTLE,
    ),
    Mistake(
        "restarts-from-the-given-table",
        _FORGETS,
        edits={_EPISODES: f"    given = Q\n{_EPISODES}", _RESET: f"{_RESET}; Q = given.copy()"},
        keeps=LITTLE,
    ),
    Mistake(
        "states-share-one-row",
        _SHARED_ROW,
        edits={_EPISODES: f"    Q = {SHARED_ROW}\n{_EPISODES}"},
        symptom=_rows_all_alike,
    ),
]

_STAYS = "The current state is never moved on, so every update is to the episode's first state."

SARSA = [
    *_COMMONEST,
    _STARTS_FROM_ZEROS,
    Mistake(
        "next-action-drawn-again",
        "The update learns from one next action, and then the agent draws another to take. "
        "In SARSA, are those two different actions?",
        edits={_MOVE_ON: "s, a = s_next, epsilon_greedy(Q[s_next], epsilon, rng)"},
        keeps=HALF,
    ),
    *backups.SARSA,
    *_TEMPORAL_DIFFERENCE,
    *_ONE_TABLE,
    Mistake("state-never-advances", _STAYS, edits={_MOVE_ON: "a = a_next"}, keeps=LITTLE),
    Mistake(
        "next-action-from-current-state",
        "The next action is chosen from the current state's values. Where will it be taken?",
        edits={_CHOOSE_NEXT: "a_next = epsilon_greedy(Q[s], epsilon, rng)"},
        keeps=HALF,
    ),
    Mistake(
        "action-never-advances",
        "The episode's first action is taken over and over. What becomes of A'?",
        edits={_MOVE_ON: "s = s_next"},
        keeps=LITTLE,
    ),
    Mistake(
        "action-left-from-last-episode",
        "An episode opens with an action left over from the one before. "
        "When is the first action chosen?",
        edits={f"        {_CHOOSE}": f"        if _episode == 0:{_NEW_LINE}{_CHOOSE}"},
        keeps=HALF,
    ),
    Mistake(
        "expected-sarsa-target",
        "The target averages over the next actions, which makes this Expected SARSA. "
        "Which one next action does SARSA use?",
        edits={
            "s_next, a_next, terminated": "s_next, epsilon, terminated",
            "Q[s_next, a_next]": "epsilon_greedy_probs(Q[s_next], a_next) @ Q[s_next]",
        },
        keeps=LITTLE,
    ),
    Mistake(
        "acts-on-starting-values",
        _STALE,
        body="""
        old = Q.copy()
        for _episode in range(n_episodes):
            s, _ = env.reset()
            a = epsilon_greedy(old[s], epsilon, rng)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                a_next = epsilon_greedy(old[s_next], epsilon, rng)
                Q[s, a] = sarsa_update(Q, s, a, float(r), s_next, a_next, terminated, alpha, gamma)
                s, a = s_next, a_next
        return Q
        """,
        keeps=HALF,
    ),
    Mistake(
        "acts-on-last-episodes-values",
        _STALE,
        body="""
        for _episode in range(n_episodes):
            s, _ = env.reset()
            old = Q.copy()
            a = epsilon_greedy(old[s], epsilon, rng)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                a_next = epsilon_greedy(old[s_next], epsilon, rng)
                Q[s, a] = sarsa_update(Q, s, a, float(r), s_next, a_next, terminated, alpha, gamma)
                s, a = s_next, a_next
        return Q
        """,
    ),
    Mistake(
        "greedy-target-at-truncation",
        "After a truncation the target uses the best next action. SARSA draws A' there too.",
        edits={_CHOOSE_NEXT: "a_next = epsilon_greedy(Q[s_next], epsilon * (not truncated), rng)"},
    ),
]

_SAMPLED_TARGET = "Q[s, a] + alpha * (r + gamma * Q[s_next, a_next] * (not terminated) - Q[s, a])"

Q_LEARNING = [
    *_COMMONEST,
    _STARTS_FROM_ZEROS,
    *backups.Q_LEARNING,
    *_TEMPORAL_DIFFERENCE,
    *_ONE_TABLE,
    Mistake("state-never-advances", _STAYS, edits={f"{_NEW_LINE}s = s_next": ""}, keeps=LITTLE),
    Mistake(
        "sarsa-target",
        _ON_POLICY,
        body="""
        for _episode in range(n_episodes):
            s, _ = env.reset()
            a = epsilon_greedy(Q[s], epsilon, rng)
            terminated = truncated = False
            while not (terminated or truncated):
                s_next, r, terminated, truncated, _ = env.step(a)
                a_next = epsilon_greedy(Q[s_next], epsilon, rng)
                Q[s, a] = Q[s, a] + alpha * (
                    r + gamma * Q[s_next, a_next] * (not terminated) - Q[s, a]
                )
                s, a = s_next, a_next
        return Q
        """,
        keeps=LITTLE,
    ),
    Mistake(
        "sarsa-target-with-a-fresh-action",
        _ON_POLICY,
        edits={_STEP: f"{_STEP}; {_CHOOSE_NEXT}", _Q_UPDATE: _SAMPLED_TARGET},
        keeps=LITTLE,
    ),
    Mistake(
        "updates-the-greedy-action",
        backups.GREEDY_ENTRY,
        edits={_STEP: f"{_STEP}; a = Q[s].argmax()"},
        keeps=HALF,
    ),
    Mistake(
        "acts-on-starting-values",
        _STALE,
        edits={_EPISODES: f"    old = Q.copy()\n{_EPISODES}", "greedy(Q[s]": "greedy(old[s]"},
        keeps=HALF,
    ),
]

_COIN = "rng.integers(2)"
_DOUBLE_UPDATE = "Q[s, a] = double_q_update(Q, Q_other,"
_ONE_TABLE_ACTS = "Actions are chosen from one table alone. What should the agent be greedy on?"
_ONE_RETURNED = "It returns one table that combines Q1 and Q2, where both are wanted."
_UNFAIR_COIN = "One table is updated more often than the other. Is the coin fair?"

DOUBLE_Q = [
    *_COMMONEST,
    Mistake(
        "updates-both-tables",
        "Both tables learn from every step, so their errors are no longer independent. "
        "How many should a step update?",
        body="""
        for _episode in range(n_episodes):
            s, _ = env.reset()
            terminated = truncated = False
            while not (terminated or truncated):
                a = epsilon_greedy(Q1[s] + Q2[s], epsilon, rng)
                s_next, r, terminated, truncated, _ = env.step(a)
                for Q, Q_other in (Q1, Q2), (Q2, Q1):
                    Q[s, a] = double_q_update(
                        Q, Q_other, s, a, float(r), s_next, terminated, alpha, gamma
                    )
                s = s_next
        return Q1, Q2
        """,
        keeps=LITTLE,
    ),
    Mistake("acts-on-the-first-table", _ONE_TABLE_ACTS, edits={"Q1[s] + Q2[s]": "Q1[s]"}),
    Mistake(
        "returns-the-sum", _ONE_RETURNED, edits={"return Q1, Q2": "return Q1 + Q2"}, keeps=SLIP
    ),
    Mistake(
        "returns-the-mean",
        _ONE_RETURNED,
        edits={"return Q1, Q2": "return (Q1 + Q2) / 2"},
        keeps=SLIP,
    ),
    *backups.DOUBLE_Q,
    *_TEMPORAL_DIFFERENCE,
    Mistake(
        "first-table-always-chooses",
        "Q1 chooses the next action and Q2 values it, whichever of them is updated. "
        "Do the roles swap in both places?",
        edits={
            f"{_DOUBLE_UPDATE} s, a, float(r), s_next, terminated, alpha, gamma)": (
                "future = 0.0 if terminated else Q2[s_next, Q1[s_next].argmax()]"
                f"{_NEW_LINE}Q[s, a] += alpha * (r + gamma * future - Q[s, a])"
            )
        },
        keeps=HALF,
    ),
    Mistake(
        "error-always-uses-the-first-table",
        "The error subtracts Q1's estimate even when Q2 is updated. "
        "Which estimate is being corrected?",
        edits={"alpha, gamma)": "alpha, gamma) + alpha * (Q[s, a] - Q1[s, a])"},
        keeps=HALF,
    ),
    Mistake(
        "only-the-first-table-learns",
        "Only Q1 ever changes. When is Q2 updated?",
        edits={_COIN: "True"},
        keeps=LITTLE,
    ),
    Mistake(
        "only-the-second-table-learns",
        "Only Q2 ever changes. When is Q1 updated?",
        edits={_COIN: "False"},
        keeps=LITTLE,
    ),
    Mistake(
        "acts-on-starting-values",
        _STALE,
        edits={_EPISODES: f"    old = Q1 + Q2\n{_EPISODES}", "Q1[s] + Q2[s]": "old[s]"},
        keeps=HALF,
    ),
    Mistake("acts-on-the-second-table", _ONE_TABLE_ACTS, edits={"Q1[s] + Q2[s]": "Q2[s]"}),
    Mistake(
        "acts-on-the-larger-entry",
        "Each action is valued by the larger of its two entries. How should the two be combined?",
        edits={"Q1[s] + Q2[s]": "np.maximum(Q1[s], Q2[s])"},
    ),
    Mistake(
        "tables-are-one-array",
        "Q1 and Q2 come out the same, as two names for one array would. Does `=` make a copy?",
        edits={_EPISODES: f"    Q2 = Q1\n{_EPISODES}"},
        keeps=LITTLE,
    ),
    Mistake(
        "one-coin-flip-per-episode",
        "One table gets all of an episode's updates. How often is the coin flipped?",
        edits={_COIN: "heads", _RESET: f"{_RESET}; heads = {_COIN}"},
    ),
    *(
        Mistake(name, _UNFAIR_COIN, edits={_COIN: f"rng.choice(2, p=[1 - {p}, {p}])"})
        for name, p in (
            ("coin-favours-the-first-table", 0.8),
            ("coin-favours-the-second-table", 0.2),
            ("coin-biased-by-epsilon", "epsilon"),
        )
    ),
]

STORED = [
    backups.NO_MASK,
    Mistake(
        "truncation-as-terminal",
        _TIME_LIMIT,
        edits={"terminated, alpha": "terminated or _truncated, alpha"},
    ),
    Mistake(
        "only-one-sweep",
        "It makes one sweep, whatever n_sweeps is.",
        edits={"range(n_sweeps)": "[0]"},
        keeps=HALF,
    ),
    Mistake(
        "skips-the-truncated-step",
        _TRUNCATED_STEP,
        edits={"alpha, gamma)": "alpha * (not _truncated), gamma)"},
    ),
    Mistake(
        "sweep-stops-at-an-ending",
        "A sweep stops at the first transition that ends an episode. What about those after it?",
        edits={"alpha, gamma)": f"alpha, gamma){_NEW_LINE}if terminated or _truncated: break"},
        keeps=HALF,
    ),
    *backups.AT_THE_END,
    *backups.Q_LEARNING,
    *backups.TEMPORAL_DIFFERENCE,
    Mistake(
        "reads-stale-values",
        "Each update reads the table as it was before the sweep. When should one take effect?",
        edits={
            "        for s, a": "        old = Q.copy()\n        for s, a",
            "q_learning_update(Q,": "q_learning_update(old,",
        },
        keeps=HALF,
    ),
    Mistake(
        "steps-in-reverse-order",
        "The transitions are taken from last to first. Which order is asked for?",
        edits={"in transitions": "in transitions[::-1]"},
        keeps=HALF,
    ),
    Mistake(
        "starts-from-zeros",
        OWN_TABLE,
        edits={"    for _sweep": "    Q = np.zeros(Q.shape)\n    for _sweep"},
        keeps=SLIP,
    ),
    Mistake(
        "one-sweep-too-few",
        "It makes one sweep fewer than n_sweeps. Where does the count start?",
        edits={"range(n_sweeps)": "range(1, n_sweeps)"},
        keeps=SLIP,
    ),
    Mistake(
        "repeats-each-transition",
        "Each transition is repeated n_sweeps times before the next is used. "
        "Which loop is the outer one?",
        edits={
            "range(n_sweeps)": "[0]",
            "in transitions": "in [t for t in transitions for _ in range(n_sweeps)]",
        },
        keeps=HALF,
    ),
]
