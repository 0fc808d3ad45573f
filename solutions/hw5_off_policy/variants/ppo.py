"""Other right surrogate losses, KL penalties, λ-returns and PPO updates."""

from autograder.authoring import Variant

_RATIO = "torch.exp(log_probs - old_log_probs)"

_RATIOS = [
    Variant("ratio-of-probabilities", edits={_RATIO: "log_probs.exp() / old_log_probs.exp()"}),
    Variant(
        "double-precision", edits={_RATIO: "torch.exp(log_probs.double() - old_log_probs.double())"}
    ),
    Variant(
        "detaches-old-log-probabilities", edits={"- old_log_probs": "- old_log_probs.detach()"}
    ),
    Variant(
        "in-place",
        edits={f"ratios = {_RATIO}": "log_probs -= old_log_probs\n    ratios = log_probs.exp()"},
    ),
    Variant("one-element", edits={".mean()": ".mean(dim=0, keepdim=True)"}),
]

IMPORTANCE = [
    *_RATIOS,
    Variant(
        "surrogate-with-same-gradient",
        edits={"(ratios * advantages)": "(ratios.detach() * log_probs * advantages)"},
    ),
    Variant("dot", edits={"(ratios * advantages).mean()": "(ratios @ advantages) / len(ratios)"}),
]

CLIP = [
    *_RATIOS,
    Variant(
        "maximum-of-negatives",
        edits={"-torch.minimum(ratios": "torch.max(-ratios", ", clipped *": ", -clipped *"},
    ),
    Variant(
        "branches-on-sign",
        body="""
            ratios = (log_probs - old_log_probs).exp()
            capped, floored = ratios.clamp(max=1 + clip), ratios.clamp(min=1 - clip)
            return -(torch.where(advantages > 0, capped, floored) * advantages).mean()
        """,
    ),
    Variant(
        "row-by-row",
        body="""
            total = 0
            for new, old, A in zip(log_probs, old_log_probs, advantages):
                ratio = torch.exp(new - old)
                total = total + min(ratio * A, min(max(ratio, 1 - clip), 1 + clip) * A)
            return -total / len(advantages)
        """,
    ),
    Variant(
        "surrogate-with-same-gradient",
        body="""
            ratios = (log_probs - old_log_probs).exp().detach()
            active = torch.where(advantages > 0, ratios < 1 + clip, ratios > 1 - clip)
            return -(active * ratios * advantages * log_probs).mean()
        """,
    ),
]

KL = [
    Variant(
        "torch-distributions",
        above="from torch.distributions import Categorical, kl_divergence",
        body="""
            old, new = Categorical(logits=old_logits), Categorical(logits=logits)
            return kl_divergence(old, new).mean()
        """,
    ),
    Variant(
        "from-probabilities",
        body="""
            p, q = old_logits.softmax(1), logits.softmax(1)
            return torch.sum(p * torch.log(p / q)) / len(p)
        """,
    ),
    Variant(
        "guarded",
        body="""
            p, q = old_logits.softmax(1), logits.softmax(1)
            return (p * (torch.log(p + 1e-8) - torch.log(q + 1e-8))).sum(1).mean()
        """,
    ),
    Variant(
        "kl-div",
        above="import torch.nn.functional as F",
        body="""
            return F.kl_div(logits.log_softmax(-1), old_logits.softmax(-1), reduction="batchmean")
        """,
    ),
    Variant(
        "double-precision",
        edits={"(logits,": "(logits.double(),", "(old_logits,": "(old_logits.double(),"},
    ),
]

LAMBDA_RETURNS = [
    Variant(
        "multiplies-by-masks",
        body="""
            G = torch.empty_like(rewards)
            later = next_values[-1]
            for t in range(len(rewards) - 1, -1, -1):
                carry = lam * (1 - truncated[t].float())
                future = (1 - carry) * next_values[t] + carry * later
                G[t] = later = rewards[t] + gamma * ~terminated[t] * future
            return G
        """,
    ),
    Variant(
        "mixture-of-n-step-returns",
        body="""
            returns = []
            for t in range(len(rewards)):
                mixture, earned, k = 0.0, 0.0, 0
                while True:
                    earned += gamma**k * rewards[t + k].item()
                    tail = 0.0 if terminated[t + k] else next_values[t + k].item()
                    n_step = earned + gamma ** (k + 1) * tail
                    if terminated[t + k] or truncated[t + k] or t + k == len(rewards) - 1:
                        break
                    mixture += (1 - lam) * lam**k * n_step
                    k += 1
                returns.append(mixture + lam**k * n_step)
            return torch.tensor(returns)
        """,
    ),
    Variant("double-precision", edits={"rewards.dtype": "torch.float64"}),
]

_ZEROING = "        actor_optimizer.zero_grad()\n        critic_optimizer.zero_grad()\n"

UPDATE = [
    Variant(
        "cleared-afterwards",
        edits={_ZEROING: "", "critic_optimizer.step()\n": f"critic_optimizer.step()\n{_ZEROING}"},
    ),
    Variant(
        "separate-backward-passes",
        above="from torch.distributions import Categorical",
        body="""
            r = rollout
            old = Categorical(logits=actor(r.states)).log_prob(r.actions).detach()
            v_next = critic(r.next_states).detach()
            G = lambda_returns(r.rewards, v_next, r.terminated, r.truncated, gamma, lam)
            A = (G - critic(r.states)).detach()
            for _ in range(n_epochs):
                critic.zero_grad()
                (0.5 * nn.functional.mse_loss(critic(r.states), G)).backward()
                critic_optimizer.step()
            for _ in range(n_epochs):
                actor_optimizer.zero_grad(set_to_none=False)
                new = Categorical(logits=actor(r.states)).log_prob(r.actions)
                ppo_clip_loss(new, old, A, clip).backward()
                actor_optimizer.step()
        """,
    ),
    Variant(
        "gae-and-a-copied-actor",
        above="import copy",
        body="""
            states, actions, rewards, next_states, terminated, truncated = rollout
            old_actor = copy.deepcopy(actor)
            with torch.no_grad():
                values = critic(states)
                deltas = rewards + gamma * critic(next_states) * ~terminated - values
            A, running = torch.zeros_like(deltas), 0.0
            for t in reversed(range(len(A))):
                going_on = not (terminated[t] or truncated[t])
                A[t] = running = deltas[t] + gamma * lam * running * going_on
            for _ in range(n_epochs):
                new = -nn.functional.cross_entropy(actor(states), actions, reduction="none")
                old = -nn.functional.cross_entropy(old_actor(states), actions, reduction="none")
                loss = ppo_clip_loss(new, old.detach(), A, clip)
                loss = loss + ((critic(states) - A - values) ** 2).mean() / 2
                for optimizer in (actor_optimizer, critic_optimizer):
                    optimizer.zero_grad()
                loss.backward()
                for optimizer in (actor_optimizer, critic_optimizer):
                    optimizer.step()
            return loss.item()
        """,
    ),
    Variant(
        "double-precision",
        edits={"        advantages =": "        returns = returns.double()\n        advantages ="},
    ),
]
