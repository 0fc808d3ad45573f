"""A model-written solution, made from the student notebook alone, in the odd style."""

import copy
import functools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import torch

LOG_ROOT_TAU = math.log(math.tau) / 2


def averaged(f):
    @functools.wraps(f)
    def wrapped(*args, **kwargs):
        return f(*args, **kwargs).mean()

    return wrapped


@averaged
def importance_weighted_loss(new, old, gains):
    return -new * ((new - old).exp() * gains).detach()


@averaged
def kl_penalty(z, z_old):
    p = z_old.softmax(1)
    return (torch.xlogy(p, p) - p * z.log_softmax(1)).sum(1)


def ratios_by_hand():
    return {
        "with_gradient": frozenset("cb"),
        "objective": tuple(Fraction(n, 5) for n in (12, 5, -8, -4)),
    }


def ppo_clip_loss(new, old, gains, width):
    pushing = gains.sign() * torch.expm1(new - old) < width
    return importance_weighted_loss(new, old, gains * pushing)


def lambda_returns(pay, later, over, cut, g, decay):
    @functools.cache
    def onward(t):
        r, v = float(pay[t]), float(later[t])
        if over[t]:
            return r
        return r + g * (v if cut[t] or t + 1 == len(pay) else v + decay * (onward(t + 1) - v))

    return torch.tensor([onward(t) for t in range(len(pay))], dtype=torch.float64)


def ppo_update(pi, v, pi_opt, v_opt, steps, g, decay, width, epochs):
    pi_old, v_old = (copy.deepcopy(net).requires_grad_(False) for net in (pi, v))
    wanted = lambda_returns(
        steps.rewards, v_old(steps.next_states), steps.terminated, steps.truncated, g, decay
    )

    def pi_loss():
        new, old = (
            net(steps.states).log_softmax(1)[:, steps.actions].diag() for net in (pi, pi_old)
        )
        return ppo_clip_loss(new, old, wanted - v_old(steps.states), width)

    def v_loss():
        now = v(steps.states)
        return (now * (now / 2 - wanted)).mean()

    def closure(opt, loss_of):
        opt.zero_grad(set_to_none=False)
        loss = loss_of()
        loss.backward()
        return loss

    for opt, loss_of in [(v_opt, v_loss)] * epochs + [(pi_opt, pi_loss)] * epochs:
        opt.step(functools.partial(closure, opt, loss_of))


def values_from_a_buffer():
    return {"q_fresh": Decimal("6.30"), "q_stored": Fraction(9, 5), "v": np.float32(1.8)}


def q_target(pi, q, steps, g):
    z = pi(steps.next_states).detach().numpy()
    drawn = (z + np.random.default_rng().gumbel(size=z.shape)).argmax(1)
    later = q(steps.next_states).data[np.arange(len(z)), drawn]
    return steps.rewards.where(steps.terminated, steps.rewards + g * later)


@averaged
def off_policy_actor_loss(pi, q, steps):
    logp = pi(steps.states).log_softmax(1)
    torch.rand(5)
    drawn = torch.multinomial(logp.exp(), 3, replacement=True)[:, 1:]
    return -(logp * q(steps.states).data).gather(1, drawn)


def what_stays_stale():
    return "(c)"


def gaussian_sample(mu, log_sigma, xi):
    return [mu + xi * math.e**log_sigma, -(log_sigma + xi * xi / 2 + LOG_ROOT_TAU).sum(1)]


def squashed_gaussian_sample(mu, log_sigma, xi, bound):
    u, logp = gaussian_sample(mu, log_sigma, xi)
    log_cosh = torch.logaddexp(u, -u) - math.log(2)
    return bound * (2 * torch.sigmoid(2 * u) - 1), logp + (2 * log_cosh - math.log(bound)).sum(1)


def soft_target_by_hand():
    return Fraction(487, 100)


@averaged
def sac_critic_loss(pi, qs, slow, steps, g, heat):
    guesses = qs(steps.states, steps.actions)
    wanted, live = steps.rewards.clone(), ~steps.terminated
    if live.any():
        pi(steps.states)
        drawn, logp = pi(steps.next_states[live])
        one, two = slow(steps.next_states[live], drawn)
        wanted[live] += g * ((one + two - (one - two).abs()) / 2 - heat * logp).detach()
    return sum((q - wanted) ** 2 / 2 for q in guesses)


@averaged
def sac_actor_loss(pi, qs, steps, heat):
    drawn, logp = pi(steps.states)
    probe = drawn.detach().requires_grad_()
    worth = torch.min(*qs(steps.states, probe))
    (slope,) = torch.autograd.grad(worth.sum(), probe)
    return heat * logp - worth.detach() - ((drawn - drawn.detach()) * slope).sum(1)


def temperature_loss(log_heat, logp, goal):
    return log_heat * (-math.fsum(logp.tolist()) / len(logp) - goal)
