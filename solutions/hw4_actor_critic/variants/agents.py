"""Other right ways to put the parts together."""

from autograder.authoring import Variant
from solutions.hw4_actor_critic.variants import losses, targets

LOSSES = [
    *losses.LOG_PROBS,
    *losses.POLICY_GRADIENT,
    *losses.VALUE_LOSS,
    *targets.BOOTSTRAP,
    Variant(
        "one-forward-pass",
        body="""
        s, a, r, s_next, end = batch
        values, next_values = critic(torch.cat([s, s_next])).chunk(2)
        deltas = r + gamma * next_values.detach() * ~end - values
        log_probs = torch.distributions.Categorical(logits=actor(s)).log_prob(a)
        return [-(log_probs * deltas.detach()).mean(), deltas.square().mean() / 2]
        """,
    ),
    Variant(
        "step-by-step",
        body="""
        actor_loss = critic_loss = 0
        for s, a, r, s_next, end in zip(*batch):
            y = r if end else r + gamma * critic(s_next).item()
            actor_loss -= actor(s).log_softmax(0)[a] * (y - critic(s)).item()
            critic_loss += (critic(s) - y) ** 2 / 2
        return actor_loss / len(batch.rewards), critic_loss / len(batch.rewards)
        """,
    ),
    Variant(
        "surrogates-for-both-losses",
        body="""
        values = critic(batch.states)
        A = td_advantages(batch.rewards, values, critic(batch.next_states), batch.terminated, gamma)
        log_probs = action_log_probs(actor(batch.states), batch.actions)
        return -(A * log_probs).mean(), -(A * values).mean()
        """,
    ),
    Variant(
        "frozen-copy-of-the-critic",
        above="import copy",
        edits={"critic(batch.next_states)": "copy.deepcopy(critic).eval()(batch.next_states)"},
    ),
]

STEPS = """\
    for optimizer, loss in (actor_optimizer, actor_loss), (critic_optimizer, critic_loss):
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
"""
SUMMED = {
    STEPS: """\
    actor.zero_grad()
    critic.zero_grad(set_to_none=False)
    (actor_loss + critic_loss).backward()
    critic_optimizer.step()
    actor_optimizer.step()
    return actor_loss.item(), critic_loss.item()
"""
}

UPDATE = [
    *losses.LOG_PROBS,
    *losses.VALUE_LOSS,
    *losses.STANDARDISE,
    Variant("separate-backward-passes", edits=SUMMED),
    Variant("double-precision-advantages", edits={"rewards.dtype": "torch.float64"}),
    Variant(
        "cleared-afterwards",
        edits={
            "        optimizer.zero_grad()\n": "",
            "step()\n": "step()\n        optimizer.zero_grad()\n",
        },
    ),
    Variant(
        "gradients-assigned",
        edits={
            "optimizer.zero_grad()\n        loss.backward()": "own = "
            "optimizer.param_groups[0]['params']\n"
            "        for p, g in zip(own, torch.autograd.grad(loss, own)):\n            p.grad = g"
        },
    ),
    Variant(
        "critic-first",
        body="""
        values = critic(rollout.states)
        A = gae(
            rollout.rewards, values.detach(), critic(rollout.next_states).detach(),
            rollout.terminated, rollout.truncated, gamma=gamma, lam=lam,
        )
        critic_optimizer.zero_grad()
        value_loss(values, A + values.detach()).backward()
        critic_optimizer.step()

        policy = torch.distributions.Categorical(logits=actor(rollout.states))
        loss = policy_gradient_loss(policy.log_prob(rollout.actions), standardise(A), 0 * A)
        actor_optimizer.zero_grad()
        (loss - beta * policy.entropy().mean()).backward()
        actor_optimizer.step()
        """,
    ),
]
