"""Mistakes in the temporal-difference loops: in acting, and in handling steps and episodes."""

from autograder.authoring import Mistake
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
_STALE = (
    "The updates are right, but actions are chosen from an old copy of the table. "
    "When should the agent begin to use what it has learned?"
)
_ON_POLICY = (
    "The target uses an action drawn from the ε-greedy policy, which makes this SARSA. "
    "Which next action does Q-learning assume?"
)
_FORGETS = "What was learned is thrown away at each episode. Where is the table made?"
_OWN_TABLE = "It starts from zeros. It should start from the values that it is given."
_SHARED_ROW = (
    "All states share one row, so an update to one changes them all. "
    "Multiplying a list repeats the same object."
)
SHARED_ROW = "np.lib.stride_tricks.as_strided(np.zeros(Q.shape[1]), Q.shape, (0, 8))"
NEVER_EXPLORES = "The updates are right, but the agent never explores. Where is ε used?"

ACTING = [
    policies.EPSILON_SWAPPED,
    policies.EXPLORES_ONLY_OTHERS,
    *policies.TIES_NOT_SHARED,
    policies.NEVER_EXPLORES_THE_LAST,
    Mistake(
        "acts-at-random",
        "The updates are right, but every action is random. The agent should act ε-greedily.",
        edits={"greedy = q == q.max()": "greedy = q == q"},
    ),
    Mistake(
        "never-explores",
        NEVER_EXPLORES,
        edits={"greedy = q == q.max()": "greedy = q == q.max(); epsilon = 0"},
    ),
]

EPISODES = [
    Mistake(
        "ignores-truncation",
        "The episode goes on after it has been truncated. Which two flags can end one?",
        edits={"while not (terminated or truncated)": "while not terminated"},
    ),
    Mistake(
        "cliff-ends-the-episode",
        "A reward of −100 ends the episode here. Only the environment's two flags can do that.",
        edits={_STEP: f"{_STEP}{_NEW_LINE}terminated = terminated or r == -100"},
    ),
]

_TEMPORAL_DIFFERENCE = [
    *backups.TEMPORAL_DIFFERENCE,
    Mistake(
        "truncation-as-terminal",
        _TIME_LIMIT,
        edits={"terminated, alpha": "terminated or truncated, alpha"},
    ),
    *ACTING,
    *EPISODES,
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
    Mistake("forgets-each-episode", _FORGETS, edits={_RESET: f"{_RESET}; Q = np.zeros(Q.shape)"}),
    Mistake(
        "restarts-from-the-given-table",
        _FORGETS,
        edits={_EPISODES: f"    given = Q\n{_EPISODES}", _RESET: f"{_RESET}; Q = given.copy()"},
    ),
    Mistake(
        "states-share-one-row",
        _SHARED_ROW,
        edits={_EPISODES: f"    Q = {SHARED_ROW}\n{_EPISODES}"},
        symptom=_rows_all_alike,
    ),
    Mistake(
        "starts-from-zeros",
        _OWN_TABLE,
        edits={_EPISODES: f"    Q = np.zeros(Q.shape)\n{_EPISODES}"},
    ),
]

_STAYS = "The current state is never moved on, so every update is to the episode's first state."

SARSA = [
    *_TEMPORAL_DIFFERENCE,
    *_ONE_TABLE,
    *backups.SARSA,
    Mistake("state-never-advances", _STAYS, edits={_MOVE_ON: "a = a_next"}),
    Mistake(
        "next-action-drawn-again",
        "The update learns from one next action, and then the agent draws another to take. "
        "In SARSA, are those two different actions?",
        edits={_MOVE_ON: "s, a = s_next, epsilon_greedy(Q[s_next], epsilon, rng)"},
    ),
    Mistake(
        "next-action-from-current-state",
        "The next action is chosen from the current state's values. Where will it be taken?",
        edits={_CHOOSE_NEXT: "a_next = epsilon_greedy(Q[s], epsilon, rng)"},
    ),
    Mistake(
        "action-never-advances",
        "The episode's first action is taken over and over. What becomes of A'?",
        edits={_MOVE_ON: "s = s_next"},
    ),
    Mistake(
        "action-left-from-last-episode",
        "An episode opens with an action left over from the one before. "
        "When is the first action chosen?",
        edits={f"        {_CHOOSE}": f"        if _episode == 0:{_NEW_LINE}{_CHOOSE}"},
    ),
    Mistake(
        "expected-sarsa-target",
        "The target averages over the next actions, which makes this Expected SARSA. "
        "Which one next action does SARSA use?",
        edits={
            "s_next, a_next, terminated": "s_next, epsilon, terminated",
            "Q[s_next, a_next]": "epsilon_greedy_probs(Q[s_next], a_next) @ Q[s_next]",
        },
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
    *_TEMPORAL_DIFFERENCE,
    *_ONE_TABLE,
    *backups.Q_LEARNING,
    Mistake("state-never-advances", _STAYS, edits={f"{_NEW_LINE}s = s_next": ""}),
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
    ),
    Mistake(
        "sarsa-target-with-a-fresh-action",
        _ON_POLICY,
        edits={_STEP: f"{_STEP}; {_CHOOSE_NEXT}", _Q_UPDATE: _SAMPLED_TARGET},
    ),
    Mistake(
        "updates-the-greedy-action",
        backups.GREEDY_ENTRY,
        edits={_STEP: f"{_STEP}; a = Q[s].argmax()"},
    ),
    Mistake(
        "acts-on-starting-values",
        _STALE,
        edits={
            _EPISODES: f"    old = Q.copy()\n{_EPISODES}",
            _CHOOSE: _CHOOSE.replace("Q[", "old["),
        },
    ),
]

_COIN = "rng.integers(2)"
_DOUBLE_UPDATE = "Q[s, a] = double_q_update(Q, Q_other,"
_ONE_TABLE_ACTS = "Actions are chosen from one table alone. What should the agent be greedy on?"
_UNFAIR_COIN = "One table is updated more often than the other. Is the coin fair?"

DOUBLE_Q = [
    *_TEMPORAL_DIFFERENCE,
    *backups.DOUBLE_Q,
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
    ),
    Mistake(
        "first-table-always-chooses",
        "Updates to Q1 are right, but Q1 still chooses the next action when Q2 is updated. "
        "Do the roles swap in both places?",
        edits={
            f"{_DOUBLE_UPDATE} s, a, float(r), s_next, terminated, alpha, gamma)": (
                "future = 0.0 if terminated else Q2[s_next, Q1[s_next].argmax()]"
                f"{_NEW_LINE}Q[s, a] += alpha * (r + gamma * future - Q[s, a])"
            )
        },
    ),
    Mistake("acts-on-the-first-table", _ONE_TABLE_ACTS, edits={"Q1[s] + Q2[s]": "Q1[s]"}),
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
    *backups.TEMPORAL_DIFFERENCE,
    *backups.Q_LEARNING,
    Mistake(
        "truncation-as-terminal",
        _TIME_LIMIT,
        edits={"terminated, alpha": "terminated or _truncated, alpha"},
    ),
    Mistake(
        "reads-stale-values",
        "Each update reads the table as it was before the sweep. When should one take effect?",
        edits={
            "        for s, a": "        old = Q.copy()\n        for s, a",
            "q_learning_update(Q,": "q_learning_update(old,",
        },
    ),
    Mistake(
        "steps-in-reverse-order",
        "The transitions are taken from last to first. Which order is asked for?",
        edits={"in transitions": "in transitions[::-1]"},
    ),
    Mistake(
        "only-one-sweep",
        "It makes one sweep, whatever n_sweeps is.",
        edits={"range(n_sweeps)": "[0]"},
    ),
]
