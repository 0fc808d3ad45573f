"""A model-written solution, made from the student notebook alone, in the odd style."""

import copy
import itertools
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
import torch

TICKETS = itertools.count()


def constant(f):
    def wrapped(*args):
        return f(*args).detach().clone()

    return wrapped


def linear_td_update(theta, phi, pay, phi2, over, lr, g):
    leaf = torch.tensor(theta, dtype=torch.float64, requires_grad=True)
    target = pay if over else pay + g * float(theta @ phi2)
    ((leaf @ torch.tensor(phi, dtype=torch.float64) - target) ** 2 / 2).backward()
    return (leaf - lr * leaf.grad).detach().numpy()


def one_linear_update():
    return {"v_c": Fraction(11, 5), "w": (Fraction(6, 5), Fraction(1, 5), 2)}


def linear_sarsa_update(rows, phi, a, pay, phi2, a2, over, lr, g):
    target = pay if over else pay + g * rows[a2] @ phi2
    return np.array(
        [row + (b == a) * lr * (target - row @ phi) * phi for b, row in enumerate(rows)]
    )


def linear_sarsa(world, encode, choose, rows, count, lr, g):
    if not count:
        return rows
    phi = encode(world.reset()[0]).copy()
    a = choose(rows @ phi)
    for _ in itertools.count():
        s, pay, over, cut, _ = world.step(a)
        phi2, a2 = (None, None) if over else (encode(s).copy(), choose(rows @ encode(s)))
        rows = linear_sarsa_update(rows, phi, a, pay, phi2, a2, over, lr, g)
        if over or cut:
            break
        phi, a = phi2, a2
    return linear_sarsa(world, encode, choose, rows, count - 1, lr, g)


def growing_weight():
    return {"gamma": Fraction(1, 2), "factor": Fraction(27, 25)}


def safe_from_divergence():
    return frozenset("dba")


@dataclass
class ReplayBuffer:
    room: int
    held: dict = field(default_factory=dict)

    def __len__(self):
        return len(self.held)

    def add(self, step):
        self.held[next(TICKETS)] = copy.deepcopy(step)
        if len(self) > self.room:
            del self.held[min(self.held)]

    def sample(self, count, dice):
        dice.random(2)
        return sorted(self.held.values(), key=lambda _: dice.random())[-count:]


def dqn_action(net, seen, rate, dice):
    values = net(torch.tensor(np.stack([seen, seen])))[1].detach().numpy()
    noise = dice.gumbel(size=values.shape)
    return np.argsort(values if dice.uniform(-1, 0) < -rate else noise)[-1]


@constant
def dqn_targets(frozen, steps, g):
    targets = steps.rewards.clone()
    live = ~steps.terminated
    if live.any():
        targets[live] += g * frozen(steps.next_states[live]).topk(1).values.flatten()
    return targets


def dqn_loss(net, steps, ys):
    values = net(steps.states)
    wanted = values.detach().scatter(1, steps.actions.view(-1, 1), ys.view(-1, 1))
    return (values - wanted).square().sum() / (2 * len(ys))


def update_target(online, frozen, clock, every, share):
    if clock // every * every == clock:
        new = online.state_dict()
        frozen.load_state_dict(
            {k: v + share * (new[k] - v) for k, v in frozen.state_dict().items()}
        )


def dqn_targets_by_hand():
    return {"double": np.int8(2), "dqn": np.float16(4)}


@constant
def double_dqn_targets(online, frozen, steps, g):
    scores = copy.deepcopy(online).eval()(steps.next_states)
    chosen = torch.eye(scores.shape[1])[scores.argmax(1)]
    every = steps.rewards[:, None] + g * frozen(steps.next_states)
    return torch.where(steps.terminated, steps.rewards, (chosen * every).sum(1))
