"""A model-written solution, made from the student notebook alone, in the odd style."""

import functools
from collections import OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from statistics import fmean

import numpy as np

TOLERANCE = 1e-8
HALF = Fraction(1, 2)


def as_array(f):
    @functools.wraps(f)
    def wrapped(*args, **kwargs):
        return np.array(f(*args, **kwargs), dtype=np.longdouble)

    return wrapped


@as_array
def discounted_returns(rs, g):
    def halves(xs):
        if len(xs) == 1:
            return xs
        k = len(xs) // 2
        left, right = halves(xs[:k]), halves(xs[k:])
        return [x + g ** (k - i) * right[0] for i, x in enumerate(left)] + right

    return halves([float(r) for r in rs])


def v_from_q(table, pi, /):
    return tuple(np.diag(table @ pi.T))


def advantages(table, pi):
    return ((table[:, :, None] - table[:, None, :]) * pi[:, None, :]).sum(2).tolist()


def drums_when_lazy():
    return OrderedDict(A=(0, 0, Fraction(3, 10)), Q=(0, 0, Fraction(3, 10)), V=-0.0)


@functools.cache
def drums_by_coin():
    q = [HALF * Fraction(3, 10)] * 2 + [HALF * Fraction(12, 10)]
    v = HALF * (q[0] + q[2])
    return {"V": v, "Q": q, "A": [x - v for x in q]}


def q_from_v(mdp, values, g):
    live = np.flatnonzero(~mdp.terminal)
    out = np.zeros(mdp.R.shape, order="F")
    out[live] = mdp.R[live] + g * mdp.P[live][:, :, live].dot(values[live])
    return out


def policy_evaluation(mdp, pi, g):
    values = np.where(mdp.terminal, 0.0, 7.0)
    moved = np.inf
    while moved > TOLERANCE:
        before = values.copy()
        for s in np.random.permutation(len(values)):
            values[s] = v_from_q(q_from_v(mdp, values, g), pi)[s]
        moved = np.ptp(np.append(values - before, 0))
    return values


def maze_dp_backup():
    return Decimal("1.60")


def discount_as_ending():
    return {"value": np.int64(10), "steps": np.float32(5), "chance": Fraction(1, 5)}


def mc_prediction(runs, size, g):
    samples = defaultdict(list)
    for run in runs[::-1]:
        returns = discounted_returns([x[2] for x in run], g)
        for s, value in {run[t][0]: returns[t] for t in reversed(range(len(run)))}.items():
            samples[s].append(value)
    return [fmean(samples[s] or [0]) for s in range(size)]


def td0_update(values, here, pay, there, over, lr, g):
    return np.asarray(
        np.interp(lr, [0, 1], [values[here], pay + (0 if over else g * values[there])])
    )


def maze_sampled_backups():
    return {"td": Decimal("2.350"), "mc": Decimal("3.025")}


def td0_prediction(runs, values, lr, g):
    values = values.copy()
    for run in runs:
        if run[-1].terminated:
            values[run[-1].s_next] = 0
        for s, _, r, s2, *_ in run:
            values[s] = td0_update(values, s, r, s2, False, lr, g)
    return values


def pink_and_blue():
    return {"td": (0, 0), "mc": range(-1, 1)}


def pink_and_blue_again():
    return {"td": (Fraction(1, 3),) * 2, "mc": (0, Fraction(1, 3))}


def td_q_prediction(runs, table, lr, g):
    width = table.shape[1]
    pairs = [
        [
            x._replace(s=x.s * width + x.a, s_next=x.s_next * width + y.a)
            for x, y in zip(run, run[1:] + run[:1], strict=True)
        ]
        for run in runs
    ]
    return td0_prediction(pairs, table.ravel(), lr, g).reshape(table.shape)


def n_step_target(values, run, start, depth, g):
    x = run[start]
    if x.terminated:
        return x.r
    if depth == 1 or x.truncated:
        return x.r + g * values[x.s_next]
    return x.r + g * n_step_target(values, run, start + 1, depth - 1, g)


def maze_two_step_backup():
    return Fraction(262, 100)


def n_step_td(runs, values, depth, lr, g):
    for run in runs:
        waiting = deque()
        for x in run:
            waiting.append(x)
            while waiting and (len(waiting) == depth or x.terminated or x.truncated):
                target = n_step_target(values, list(waiting), 0, len(waiting), g)
                s = waiting.popleft().s
                values[s] += lr * (target - values[s])
    return values
