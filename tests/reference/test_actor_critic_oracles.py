"""Homework 4's reference agrees with RLax, stable-baselines3 and an exact policy gradient."""

import itertools

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete

from bellmark.deep import Batch, Squeeze
from bellmark.harnesses import gradients, specs
from reference_impl import actor_critic, critics

CLOSE = {"rel": 1e-4, "abs": 1e-5}
B, N_FEATURES, N_ACTIONS, GAMMA, LAM = 9, 3, 4, 0.83, 0.71

pytestmark = pytest.mark.filterwarnings("ignore:Rlax softmax will be deprecated")


@pytest.fixture(params=range(2))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def steps(rng):
    """Step 2 is terminated, step 5 is truncated, and the last episode is unfinished."""
    return {
        "states": rng.normal(size=(B, N_FEATURES)),
        "actions": rng.integers(N_ACTIONS, size=B),
        "rewards": rng.normal(size=B),
        "next_states": rng.normal(size=(B, N_FEATURES)),
        "terminated": np.arange(B) == 2,
        "truncated": np.arange(B) == 5,
    }


# RLax knows nothing of truncation, so it is given one stretch at a time.
STRETCHES = [slice(0, 6), slice(6, B)]


def tensors(*arrays):
    return map(torch.as_tensor, arrays)


def test_targets_and_advantages(rlax, rng, steps):
    r, terminated, truncated = steps["rewards"], steps["terminated"], steps["truncated"]
    v, v_next = rng.normal(size=(2, B))
    discounts = GAMMA * ~terminated

    for n in (1, 3, B + 2):
        found = critics.n_step_targets(*tensors(r, v_next, terminated, truncated), n, GAMMA)
        expected = [
            rlax.n_step_bootstrapped_returns(r[at], discounts[at], v_next[at], n)
            for at in STRETCHES
        ]
        assert found.numpy() == pytest.approx(np.concatenate(expected), **CLOSE)

    ends = terminated | (np.arange(B) == B - 1)
    expected = rlax.discounted_returns(r, GAMMA * ~ends, 0.0)
    found = critics.reward_to_go(*tensors(r, ends), GAMMA)
    assert found.numpy() == pytest.approx(np.asarray(expected), **CLOSE)

    expected = [rlax.td_learning(*step) for step in zip(v, r, discounts, v_next, strict=True)]
    found = critics.td_advantages(*tensors(r, v, v_next, terminated), GAMMA)
    assert found.numpy() == pytest.approx(np.array(expected), **CLOSE)


def test_gae_agrees_with_stable_baselines3(rng, steps):
    buffers = pytest.importorskip("stable_baselines3.common.buffers")
    r, terminated, truncated = steps["rewards"], steps["terminated"], steps["truncated"]
    ends, v = terminated | truncated, rng.normal(size=B + 1)
    v_next = np.where(ends, rng.normal(size=B), v[1:])
    buffer = buffers.RolloutBuffer(B, Box(0, 1), Discrete(2), "cpu", LAM, GAMMA)
    buffer.rewards[:, 0] = r + GAMMA * v_next * truncated  # as its collector does
    buffer.values[:, 0], buffer.episode_starts[1:, 0] = v[:-1], ends[:-1]
    buffer.compute_returns_and_advantage(torch.tensor(v[-1:]), ends[-1:])
    found = critics.gae(*tensors(r, v[:-1], v_next, terminated, truncated), GAMMA, LAM)
    assert found.numpy() == pytest.approx(buffer.advantages[:, 0], **CLOSE)


def forward(layers, x):
    import jax.numpy as jnp

    for weight, bias in layers[:-1]:
        x = jnp.tanh(x @ weight.T + bias)
    return x @ layers[-1][0].T + layers[-1][1]


def jax_gradients(loss, nets):
    """Return the flattened gradient of loss(actor, critic) for each network."""
    import jax

    layers = [list(zip(net["weights"], net["biases"], strict=True)) for net in nets.values()]
    grads = jax.jit(jax.grad(loss, (0, 1)))(*layers)
    flat = [np.concatenate([np.ravel(leaf) for leaf in jax.tree.leaves(g)]) for g in grads]
    return dict(zip(nets, flat, strict=True))


@pytest.fixture
def nets(rng):
    return {
        "actor": specs.network(rng, [N_FEATURES, 5, N_ACTIONS]),
        "critic": specs.network(rng, [N_FEATURES, 5], scalar=True),
    }


def test_every_gradient_of_both_losses(rlax, nets, steps):
    import jax

    s, a, r, s_next, terminated, _ = steps.values()

    def errors(critic):
        v, v_next = forward(critic, s)[:, 0], forward(critic, s_next)[:, 0]
        return jax.vmap(rlax.td_learning)(v, r, GAMMA * ~terminated, v_next)

    oracles = {
        "actor_loss": lambda actor, critic: rlax.policy_gradient_loss(
            forward(actor, s), a, errors(critic), np.ones(B)
        ),
        "critic_loss": lambda _, critic: rlax.l2_loss(errors(critic)).mean(),
    }
    case = nets | {"batch": specs.batch(**steps), "gamma": GAMMA}
    found = gradients.actor_critic_harness(actor_critic.actor_critic_losses, case)
    for loss, oracle in oracles.items():
        for net, expected in jax_gradients(oracle, nets).items():
            assert found[f"{loss}.grad.{net}"] == pytest.approx(expected, **CLOSE)


def test_the_whole_update(rlax, nets, steps):
    import jax
    import jax.numpy as jnp

    s, a, r, s_next, terminated, truncated = steps.values()
    beta, rates = 0.3, {"actor": 0.4, "critic": 0.7}

    def total_loss(actor, critic):
        v, v_next = forward(critic, s)[:, 0], forward(critic, s_next)[:, 0]
        lams = jnp.asarray(LAM * ~truncated)
        # A λ-return minus V is GAE where each next state is the next row's state.
        y = rlax.lambda_returns(r, GAMMA * ~terminated, v_next, lams, stop_target_gradients=True)
        advantages, logits = jax.nn.standardize(y - v, epsilon=0), forward(actor, s)
        return (
            rlax.policy_gradient_loss(logits, a, advantages, np.ones(B))
            + beta * rlax.entropy_loss(logits, np.ones(B))
            + rlax.l2_loss(v, y).mean()
        )

    going_on = ~(terminated | truncated)[:-1]
    s_next[:-1][going_on] = s[1:][going_on]
    case = nets | {f"{net}_optimizer": specs.sgd(net, lr) for net, lr in rates.items()}
    case |= {"rollout": specs.rollout(**steps), "gamma": GAMMA, "lam": LAM, "beta": beta}
    found = gradients.step_harness(actor_critic.actor_critic_update, case)
    for net, expected in jax_gradients(total_loss, nets).items():
        assert found[f"step.{net}"] == pytest.approx(-rates[net] * expected, **CLOSE)


class SmallTask:
    """Three steps of a random task, undiscounted. A state is a time and one of two places."""

    HORIZON = 3

    def __init__(self, rng):
        self.P = torch.tensor(rng.dirichlet(np.ones(2), (self.HORIZON, 2, 2)))
        self.R = torch.tensor(rng.normal(size=(self.HORIZON, 2, 2)))
        self.actor = torch.nn.Linear(2 * self.HORIZON + 2, 2, bias=False).double()
        self.actor.weight.data = torch.tensor(rng.normal(size=self.actor.weight.shape))
        self.one_hot = torch.eye(2 * self.HORIZON + 2).double()

    def policy(self):
        return self.actor(self.one_hot).softmax(dim=1).reshape(-1, 2, 2)

    def values(self):
        """By backward induction, which autograd can differentiate exactly."""
        V = [torch.zeros(2).double()]
        for t in reversed(range(self.HORIZON)):
            V.insert(0, (self.policy()[t] * (self.R[t] + self.P[t] @ V[0])).sum(dim=1))
        return torch.cat(V)

    def gradient(self, output):
        return torch.autograd.grad(output, self.actor.weight)[0].numpy()

    def expected_ascent(self, loss_of):
        """Return minus the gradient of an episode's summed loss, averaged over every episode."""
        t, policy, total = torch.arange(self.HORIZON), self.policy().detach(), 0.0
        for draws in itertools.product(range(2), repeat=2 * self.HORIZON):
            a, landed = torch.tensor(draws).reshape(2, -1)
            at = torch.cat([torch.tensor([0]), landed[:-1]])
            chance = (policy[t, at, a] * self.P[t, at, a, landed]).prod()
            s, s_next = self.one_hot[2 * t + at], self.one_hot[2 * t + 2 + landed]
            episode = Batch(s, a, self.R[t, at, a], s_next, t == self.HORIZON - 1)
            total = total - chance * self.HORIZON * loss_of(episode)
        return self.gradient(total)


def critic_of(values):
    layer = torch.nn.Linear(len(values), 1, bias=False)
    layer.weight.data = values.detach()[None]
    return torch.nn.Sequential(layer, Squeeze())


def test_any_baseline_leaves_the_policy_gradient_exact(rng):
    task = SmallTask(rng)
    baseline = critic_of(torch.tensor(rng.normal(size=len(task.one_hot))))

    def loss_of(episode):
        log_probs = actor_critic.action_log_probs(task.actor(episode.states), episode.actions)
        returns = critics.reward_to_go(episode.rewards, episode.terminated, 1.0)
        return actor_critic.policy_gradient_loss(log_probs, returns, baseline(episode.states))

    assert task.expected_ascent(loss_of) == pytest.approx(task.gradient(task.values()[0]))


@pytest.mark.parametrize("error", [0.0, 1.0])
def test_the_actors_gradient_is_exact_just_when_the_critic_is(rng, error):
    task = SmallTask(rng)
    critic = critic_of(task.values() + error * torch.tensor(rng.normal(size=len(task.one_hot))))
    found = task.expected_ascent(
        lambda episode: actor_critic.actor_critic_losses(task.actor, critic, episode, 1.0)[0]
    )
    assert np.allclose(found, task.gradient(task.values()[0])) == (error == 0)
