"""Other right ways to compute returns, targets and advantages."""

from autograder.authoring import Variant

_IN_DOUBLE = Variant("double-precision", edits={"rewards.dtype": "torch.float64"})

REWARD_TO_GO = [
    _IN_DOUBLE,
    Variant(
        "multiplies-by-a-mask",
        body="""
        returns, G = torch.zeros_like(rewards), 0
        for t in range(len(rewards) - 1, -1, -1):
            G = rewards[t] + gamma * (1 - terminated[t].float()) * G
            returns[t] = G
        return returns
        """,
    ),
    Variant(
        "discount-matrix",
        body="""
        t = torch.arange(len(rewards))
        episode = terminated.cumsum(0) - terminated.long()
        lag = t[None] - t[:, None]
        counts = (lag >= 0) & (episode[None] == episode[:, None])
        return (counts * gamma ** lag.clamp(min=0)) @ rewards
        """,
    ),
    Variant(
        "episode-by-episode",
        above="import numpy as np",
        body="""
        episodes = np.split(rewards.numpy(), np.flatnonzero(terminated.numpy())[:-1] + 1)
        sums = [np.polyval(r[t:][::-1], gamma) for r in episodes for t in range(len(r))]
        return np.array(sums)
        """,
    ),
    Variant(
        "through-gae",
        body="""
        zeros = torch.zeros_like(rewards)
        return gae(rewards, zeros, zeros, terminated, terminated, gamma, 1.0)
        """,
    ),
]

_TARGET = "torch.where(terminated, rewards, rewards + gamma * next_values.detach())"

# These edit `td_targets`, and so apply to everything that calls it.
BOOTSTRAP = [
    Variant(
        "multiplies-by-a-mask",
        edits={_TARGET: "(rewards + gamma * (1 - terminated.float()) * next_values).data"},
    ),
    Variant("double-precision-target", edits={_TARGET: f"{_TARGET}.double()"}),
    Variant(
        "no-grad-block",
        edits={
            f"return {_TARGET}": "with torch.no_grad():\n        y = rewards.clone()\n"
            "        y[~terminated] += gamma * next_values[~terminated]\n    return y"
        },
    ),
    Variant(
        "targets-as-plain-numbers",
        edits={
            _TARGET: "torch.tensor([r.item() + (0 if end else gamma * v.item())"
            " for r, v, end in zip(rewards, next_values, terminated)])"
        },
    ),
]
TD_TARGETS = [
    *BOOTSTRAP,
    Variant(
        "detaches-in-place",
        edits={_TARGET: "(rewards + gamma * next_values * ~terminated).detach_()"},
    ),
]
TD_ADVANTAGES = [
    *BOOTSTRAP,
    Variant(
        "inference-mode",
        body="""
        with torch.inference_mode():
            deltas = rewards + gamma * next_values.masked_fill(terminated, 0) - values
        return deltas.clone()
        """,
    ),
]

N_STEP = [
    _IN_DOUBLE,
    Variant(
        "backward-recursion",
        body="""
        y = one_step = td_targets(rewards, next_values, terminated, gamma)
        stops = terminated | truncated
        stops[-1] = True
        for _ in range(n - 1):
            y = torch.where(stops, one_step, rewards + gamma * y.roll(-1))
        return y
        """,
    ),
    Variant(
        "running-discount",
        body="""
        targets = []
        for t in range(len(rewards)):
            G, discount = 0.0, 1.0
            for k in range(t, min(t + n, len(rewards))):
                G += discount * rewards[k]
                discount *= gamma
                if terminated[k] or truncated[k]:
                    break
            targets.append(G if terminated[k] else G + discount * next_values[k])
        return torch.stack(targets)
        """,
    ),
]

GAE = [
    _IN_DOUBLE,
    Variant(
        "masked-recursion",
        body="""
        deltas = rewards + gamma * next_values * ~terminated - values
        advantages, A = torch.empty(len(rewards)), 0.0
        for t in reversed(range(len(rewards))):
            advantages[t] = A = deltas[t] + gamma * lam * ~(terminated[t] | truncated[t]) * A
        return advantages
        """,
    ),
    Variant(
        "double-sum",
        body="""
        deltas = td_advantages(rewards, values, next_values, terminated, gamma)
        ends = (terminated | truncated).long()
        episode, t = ends.cumsum(0) - ends, torch.arange(len(rewards))
        weights = (gamma * lam) ** (t[None] - t[:, None]).abs() * (episode == episode[:, None])
        return weights.triu() @ deltas
        """,
    ),
    Variant(
        "from-lambda-returns",
        body="""
        returns = []
        for t in reversed(range(len(rewards))):
            if terminated[t]:
                future = 0.0
            elif truncated[t] or not returns:
                future = next_values[t]
            else:
                future = (1 - lam) * values[t + 1] + lam * returns[0]
            returns.insert(0, rewards[t] + gamma * future)
        return torch.stack(returns) - values
        """,
    ),
    Variant(
        "in-numpy",
        body="""
        r, v, v_next, end, cut = (
            x.numpy() for x in (rewards, values, next_values, terminated, truncated)
        )
        A = r + gamma * v_next * (1 - end) - v
        for t in range(len(r) - 2, -1, -1):
            A[t] += gamma * lam * (not end[t] and not cut[t]) * A[t + 1]
        return torch.from_numpy(A)
        """,
    ),
]
