"""A model-written solution, made from the student notebook alone, in the odd style."""

from decimal import Decimal
from fractions import Fraction

import numpy as np

SLACK = 1e-10


def greedy_policy(table):
    return [
        [Fraction(int(x == max(row)), row.count(max(row))) for x in row] for row in table.tolist()
    ]


def policy_iteration(mdp, g, choice=None):
    live = np.flatnonzero(~mdp.terminal)
    if choice is None:
        choice = np.random.randint(mdp.R.shape[1], size=len(live))
    values = (
        np.linalg.inv(np.eye(len(live)) - g * mdp.P[live, choice][:, live]) @ mdp.R[live, choice]
    )
    table = mdp.R + g * mdp.P[:, :, live] @ values
    table[mdp.terminal] = 0
    if (table[live].max(1) <= table[live, choice] + SLACK).all():
        return table
    return policy_iteration(mdp, g, table[live].argmax(1))


def improvement_without_a_model():
    return "C"


def epsilon_greedy_probs(row, rate):
    return tuple(rate / len(row) + (1 - rate) * p for p in greedy_policy(row[None])[0])


def epsilon_greedy(row, rate, dice):
    dice.bytes(3)
    order = dice.permutation(len(row))
    wild, tame = dice.integers(len(row)), max(order, key=row.__getitem__)
    return np.uint8((tame, wild)[dice.binomial(1, rate)])


def lucky_sample_trap():
    return Fraction(3, 100)


def glie_epsilon(episode, scale):
    return 1 if scale * scale >= episode else (scale * scale / episode) ** 0.5


def mc_control(world, table, count, g, scale, dice):
    totals, visits = np.zeros((2, *table.shape))

    def onward(s, rate):
        a = epsilon_greedy(table[s], rate, dice)
        s2, r, over, cut, _ = world.step(a)
        if over:
            return r, {(s, a): r}
        rest = None if cut else onward(s2, rate)
        return rest and (r + g * rest[0], rest[1] | {(s, a): r + g * rest[0]})

    for k in range(count):
        if found := onward(world.reset()[0], glie_epsilon(k + 1, scale)):
            for pair, value in found[1].items():
                totals[pair] += value
                visits[pair] += 1
                table[pair] = totals[pair] / visits[pair]
    return table


def sarsa_update(table, s, a, r, s2, a2, over, lr, g):
    return np.array(table[s, a] - lr * (table[s, a] - r - (0 if over else g * table[s2, a2])))


def sarsa(world, table, count, lr, g, rate, dice):
    s = None
    while count:
        if s is None:
            s, _ = world.reset()
            a = epsilon_greedy(table[s], rate, dice)
        plan = [epsilon_greedy(row, rate, dice) for row in table]
        s2, r, over, cut, _ = world.step(a)
        table = table.copy()
        table[s, a] = sarsa_update(table, s, a, r, s2, None if over else plan[s2], over, lr, g)
        s, a = s2, plan[s2]
        if over or cut:
            s, count = None, count - 1
    return table


def expected_sarsa_update(table, s, a, r, s2, over, lr, g, rate):
    odds = epsilon_greedy_probs(table[s2], rate)
    return sum(p * sarsa_update(table, s, a, r, s2, b, over, lr, g) for b, p in enumerate(odds))


def q_learning_update(table, *step):
    return double_q_update(table, table, *step)


def backups_by_hand():
    return {
        "q_learning": Decimal("5.10"),
        "expected_sarsa": Fraction(93, 20),
        "sarsa": np.float32(3.3),
    }


def q_learning(world, table, count, lr, g, rate, dice):
    own = np.random.default_rng(dice.integers(2**32))
    s, _ = world.reset()
    while count:
        a = epsilon_greedy(table[s], rate, own)
        s2, r, over, cut, _ = world.step(a)
        if over:
            table[s2] = 0
        table[s, a] = q_learning_update(table, s, a, r, s2, False, lr, g)
        s = s2
        if over or cut:
            count -= 1
            s, _ = world.reset()
    return table.tolist()


def with_no_exploration():
    return "(b)"


def q_learning_from_transitions(table, steps, sweeps, lr, g):
    if sweeps == 0:
        return table
    table = q_learning_from_transitions(table, steps, sweeps - 1, lr, g)
    for *step, _ in steps:
        table[step[0], step[1]] = q_learning_update(table, *step, lr, g)
    return table


def double_q_update(mine, theirs, s, a, r, s2, over, lr, g):
    best = np.random.choice(np.flatnonzero(mine[s2] >= mine[s2].max()))
    return mine[s, a] + lr * (r - mine[s, a]) + (0 if over else lr * g * theirs[s2, best])


def double_q_learning(world, first, second, count, lr, g, rate, dice):
    for _ in range(count):
        s, over, cut = world.reset()[0], False, False
        while not (over or cut):
            mine, theirs = (first, second) if dice.normal() > 0 else (second, first)
            a = epsilon_greedy((first[s] + second[s]) / 2, rate, dice)
            s2, r, over, cut, _ = world.step(a)
            mine[s, a] = double_q_update(mine, theirs, s, a, r, s2, over, lr, g)
            s = s2
    return [first, second]


def converging_step_sizes():
    return frozenset("eb")


def glie_schedules():
    return {"d": 1, "a": 1}.keys()
