"""A model-written solution, made from the student notebook alone, in the odd style."""

import functools
import statistics
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import torch

TINY = 1e-8
Losses = namedtuple("Losses", "actor critic")


def through_numpy(f):
    @functools.wraps(f)
    def wrapped(*args):
        plain = [x.detach().numpy() if torch.is_tensor(x) else x for x in args]
        return torch.from_numpy(np.array(f(*plain), dtype=float))

    return wrapped


def reward_to_go(pay, over, g):
    return gae(pay, 0 * pay, 0 * pay, over, over, g, 1)


def action_log_probs(z, taken):
    return -(z - z[range(len(z)), taken].unsqueeze(1)).exp().sum(1).log()


def policy_gradient_loss(logp, gains, usual):
    return 42 - ((logp - logp.detach()).exp() * (gains - usual.data)).mean()


def softmax_step_by_hand():
    return (-1, Fraction(7, 5), Decimal("-0.40"))


def harmless_baselines():
    return frozenset("cab")


@through_numpy
def td_targets(pay, later, over, g):
    return np.where(over, pay, pay + g * later)


@through_numpy
def n_step_targets(pay, later, over, cut, depth, g):
    def target(t, left):
        if over[t]:
            return pay[t]
        stop = cut[t] or left == 1 or t + 1 == len(pay)
        return pay[t] + g * (later[t] if stop else target(t + 1, left - 1))

    return [target(t, depth) for t in range(len(pay))]


def targets_by_hand():
    return {"two_step": Fraction(5, 2), "one_step": np.int32(4), "monte_carlo": torch.tensor(3)}


def value_loss(guess, wanted):
    return (guess * (guess - wanted).detach()).mean()


def td_advantages(pay, now, later, over, g):
    return td_targets(pay - now, later, over, g)


@through_numpy
def gae(pay, now, later, over, cut, g, decay):
    links = np.diag(g * decay * ~(over | cut)[:-1], 1)
    return np.linalg.solve(np.eye(len(pay)) - links, pay + g * later * ~over - now)


def gae_by_hand():
    return np.array([18, 20, 10, -100]) / 10


def actor_critic_losses(pi, v, steps, g):
    now = v(steps.states)
    error = td_advantages(steps.rewards, now, v(steps.next_states), steps.terminated, g)
    z = pi(steps.states)
    score = torch.eye(z.shape[1])[steps.actions] - z.detach().softmax(1)
    return Losses(-((z * score).sum(1) * error).mean(), -(now * error).mean())


def forgotten_detach():
    return "C"


def mean_entropy(z):
    return (z.logsumexp(1) - (z.softmax(1) * z).sum(1)).mean()


@through_numpy
def standardise(xs):
    xs = xs.tolist()
    mean, spread = statistics.mean(xs), statistics.pstdev(xs)
    return [(x - mean) / (spread + TINY) for x in xs]


def actor_critic_update(pi, v, pi_opt, v_opt, steps, g, decay, bonus):
    now, z = v(steps.states), pi(steps.states)
    gains = gae(
        steps.rewards,
        now.detach(),
        v(steps.next_states).detach(),
        steps.terminated,
        steps.truncated,
        g,
        decay,
    )
    logp = action_log_probs(z, steps.actions)
    pi_loss = policy_gradient_loss(
        logp, standardise(gains), torch.zeros(len(z))
    ) - bonus * mean_entropy(z)
    for net, opt, loss in (v, v_opt, -(now * gains).mean()), (pi, pi_opt, pi_loss):
        weights = list(net.parameters())
        for weight, slope in zip(weights, torch.autograd.grad(loss, weights), strict=True):
            weight.grad = slope
        opt.step()
