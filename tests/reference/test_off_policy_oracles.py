"""Homework 5's losses and gradients agree with RLax, stable-baselines3 and exact calculation."""

import copy

import gymnasium
import numpy as np
import pytest
import stable_baselines3 as sb3
import torch
from stable_baselines3.common.distributions import SquashedDiagGaussianDistribution
from stable_baselines3.common.logger import Logger
from torch import nn
from torch.nn.utils import parameters_to_vector

from bellmark.deep import Batch, Rollout, Squeeze, mlp
from reference_impl import off_policy, ppo, sac
from reference_impl.critics import gae

CLOSE = {"rel": 1e-4, "abs": 1e-5}


@pytest.fixture(params=range(3), autouse=True)
def seed(request):
    torch.manual_seed(request.param)
    return request.param


def assert_same_loss(jax, ours, theirs, x):
    """Both are functions of x; compare their values and their gradients."""
    value, gradient = jax.value_and_grad(theirs)(x.numpy())
    loss = ours(x.requires_grad_())
    assert loss.item() == pytest.approx(float(value), **CLOSE)
    assert torch.autograd.grad(loss, x)[0].numpy() == pytest.approx(np.array(gradient), **CLOSE)


@pytest.mark.parametrize("clip", [0.15, None])
def test_surrogates(rlax, jax, clip):
    new, old, advantages = torch.randn(3, 40) / 2

    def ours(x):
        if clip is None:
            return ppo.importance_weighted_loss(x, old, advantages)
        return ppo.ppo_clip_loss(x, old, advantages, clip)

    def theirs(x):
        ratios = jax.numpy.exp(x - old.numpy())
        return rlax.clipped_surrogate_pg_loss(ratios, advantages.numpy(), clip or 1e9)

    assert_same_loss(jax, ours, theirs, new.clone())


@pytest.mark.filterwarnings("ignore:Rlax categorical_kl_divergence will be deprecated")
def test_kl_penalty(rlax, jax):
    new, old = torch.randn(2, 7, 4)
    assert_same_loss(
        jax,
        lambda x: ppo.kl_penalty(x, old),
        lambda x: jax.vmap(rlax.categorical_kl_divergence)(old.numpy(), x).mean(),
        new.clone(),
    )


def test_lambda_returns(rlax):
    rewards, values, next_values = torch.randn(3, 30)
    terminated, truncated = torch.rand(2, 30) < 0.2
    ours = ppo.lambda_returns(rewards, next_values, terminated, truncated, 0.9, 0.7).numpy()
    discounts, lambdas = 0.9 * ~terminated.numpy(), 0.7 * ~truncated.numpy()
    theirs = rlax.lambda_returns(rewards.numpy(), discounts, next_values.numpy(), lambdas)
    assert ours == pytest.approx(np.array(theirs), **CLOSE)
    values = torch.where((terminated | truncated).roll(1), values, next_values.roll(1))
    advantages = gae(rewards, values, next_values, terminated, truncated, 0.9, 0.7)
    assert ours == pytest.approx((advantages + values).numpy(), **CLOSE)


@pytest.mark.filterwarnings("ignore:You are trying to run PPO")
def test_ppo_update_moves_the_networks_as_stable_baselines_does(seed):
    lr, gamma, lam, clip, n_epochs, size = 0.05, 0.9, 0.8, 0.02, 6, 64
    model = sb3.PPO(
        "MlpPolicy",
        "CartPole-v1",
        learning_rate=lr,
        n_steps=size,
        batch_size=size,
        n_epochs=n_epochs,
        gamma=gamma,
        gae_lambda=lam,
        clip_range=clip,
        normalize_advantage=False,
        vf_coef=0.5,
        max_grad_norm=1e9,
        policy_kwargs={"net_arch": [8], "optimizer_class": torch.optim.SGD},
        seed=seed,
    )
    policy, steps = model.policy, []
    their_actor = nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)
    their_critic = nn.Sequential(policy.mlp_extractor.value_net, policy.value_net, Squeeze())
    actor, critic = copy.deepcopy(their_actor), copy.deepcopy(their_critic)

    def record(local, _globals):
        columns = model._last_obs, local["actions"], local["rewards"], local["new_obs"]
        steps.append([column[0] for column in (*columns, local["dones"])])
        return True

    model.learn(size, record)
    assert model.logger.name_to_value["train/clip_fraction"] > 0
    columns = [torch.tensor(np.array(column)) for column in zip(*steps, strict=True)]
    rollout = Rollout(*columns, torch.zeros(size, dtype=torch.bool))
    optimizers = [torch.optim.SGD(net.parameters(), lr) for net in (actor, critic)]
    ppo.ppo_update(actor, critic, *optimizers, rollout, gamma, lam, clip, n_epochs)
    for ours, theirs in ((actor, their_actor), (critic, their_critic)):
        assert flat(ours.parameters()) == pytest.approx(flat(theirs.parameters()), **CLOSE)


def flat(tensors):
    return parameters_to_vector(tensors).numpy(force=True)


def repeated_step(n):
    """One transition, n times over."""
    s, s_next = torch.randn(2, 1, 3).expand(2, n, 3)
    return Batch(s, torch.zeros(n).long(), torch.full((n,), 0.3), s_next, torch.zeros(n).bool())


def test_q_target_averages_to_the_expected_sarsa_target(rlax):
    actor, critic, batch = mlp([3, 4]), mlp([3, 4]), repeated_step(50_000)
    targets = off_policy.q_target(actor, critic, batch, 0.9)
    with torch.no_grad():
        q, pi = critic(batch.next_states[0]), actor(batch.next_states[0]).softmax(-1)
    expected = rlax.expected_sarsa(np.zeros(4), 0, 0.3, 0.9, q.numpy(), pi.numpy())
    assert abs(targets.mean() - float(expected)) < 5 * targets.std() / len(targets) ** 0.5


def test_fresh_actions_give_the_gradient_of_the_mean_action_value():
    actor, critic, batch = mlp([3, 4]), mlp([3, 4]), repeated_step(200_000)
    parameters = list(actor.parameters())
    sampled = torch.autograd.grad(
        off_policy.off_policy_actor_loss(actor, critic, batch), parameters
    )
    value = actor(batch.states[0]).softmax(-1) @ critic(batch.states[0])
    exact = flat(torch.autograd.grad(-value, parameters))
    assert np.linalg.norm(flat(sampled) - exact) < 0.05 * np.linalg.norm(exact)


def test_squashed_gaussian_agrees_with_stable_baselines():
    mean, log_std, noise = (torch.randn(3, 6, 2, dtype=torch.float64) / 2).requires_grad_()
    action, ours = sac.squashed_gaussian_sample(mean, log_std, noise, 3.0)
    u, _ = sac.gaussian_sample(mean, log_std, noise)
    distribution = SquashedDiagGaussianDistribution(2, epsilon=0.0).proba_distribution(
        mean, log_std
    )
    theirs = distribution.log_prob(action / 3, u) - 2 * np.log(3)
    assert flat([ours]) == pytest.approx(flat([theirs]))
    assert torch.autograd.gradcheck(
        lambda *moments: sac.squashed_gaussian_sample(*moments, noise, 3.0), (mean, log_std)
    )


def test_squashed_density_integrates_to_one():
    noise = torch.linspace(-7, 7, 4001, dtype=torch.float64)[:, None]
    mean, log_std = (torch.randn(2, 1, 1) / 2).expand(2, 4001, 1)
    action, log_prob = sac.squashed_gaussian_sample(mean, log_std, noise, 2.5)
    assert torch.trapezoid(log_prob.exp(), action[:, 0]).item() == pytest.approx(1, abs=1e-3)


def test_sac_gradients_are_those_of_stable_baselines(seed, monkeypatch):
    model = sb3.SAC(
        "MlpPolicy",
        gymnasium.make("Pendulum-v1"),
        learning_rate=0.0,
        buffer_size=64,
        gamma=0.9,
        tau=0.0,
        ent_coef="auto_0.4",
        policy_kwargs={"net_arch": [8]},
        seed=seed,
    ).learn(32)
    model.set_logger(Logger(None, []))
    for parameter in model.critic_target.parameters():
        parameter.data += torch.randn_like(parameter) / 5
    model.replay_buffer.dones[:32:3] = 1
    data = model.replay_buffer.sample(16)
    monkeypatch.setattr(model.replay_buffer, "sample", lambda *_, **__: data)
    noise = torch.randn(16, 1) / 2
    monkeypatch.setattr(torch.distributions.normal, "_standard_normal", lambda *_, **__: noise)

    theirs = {}
    optimizers = model.critic.optimizer, model.actor.optimizer, model.ent_coef_optimizer
    for optimizer in optimizers:
        optimizer.register_step_pre_hook(
            lambda it, *_: theirs.update({it: flat(p.grad for p in it.param_groups[0]["params"])})
        )
    model.train(1, 16)

    def twins(critic):
        return lambda *inputs: [q[:, 0] for q in critic(*inputs)]

    policy, critics = model.actor.action_log_prob, twins(model.critic)
    rewards, terminated = data.rewards[:, 0], data.dones[:, 0].bool()
    batch = Batch(data.observations, data.actions, rewards, data.next_observations, terminated)
    losses = (
        sac.sac_critic_loss(policy, critics, twins(model.critic_target), batch, 0.9, 0.4),
        sac.sac_actor_loss(policy, critics, batch, 0.4),
        sac.temperature_loss(model.log_ent_coef, policy(batch.states)[1], -1.0),
    )
    for optimizer, loss in zip(optimizers, losses, strict=True):
        ours = flat(torch.autograd.grad(loss, optimizer.param_groups[0]["params"]))
        assert ours == pytest.approx(theirs[optimizer], rel=1e-3, abs=1e-4)
