"""Right answers in other styles. Each must get full marks."""

from autograder.authoring import Variant

LINEAR_TD_UPDATE = [
    Variant(
        "lists-with-mask",
        body="""
            error = r + sum(w * (gamma * (1 - terminated) * x_next - x))
            return [weight + alpha * error * feature for weight, feature in zip(w, x)]
        """,
    ),
    Variant(
        "autograd",
        above="import torch",
        body="""
            w = torch.tensor(w, dtype=torch.float32, requires_grad=True)
            v, v_next = (w @ torch.tensor(features).float() for features in (x, x_next))
            target = r if terminated else r + gamma * v_next.detach()
            ((v - target) ** 2 / 2).backward()
            return (w - alpha * w.grad).detach().numpy()
        """,
    ),
]

LINEAR_SARSA_UPDATE = [
    Variant(
        "outer-product",
        above="import numpy as np",
        body="""
            error = r + gamma * (not terminated) * (W @ x_next)[a_next] - (W @ x)[a]
            return W + alpha * error * np.outer(np.eye(len(W))[a], x)
        """,
    ),
    Variant("single-precision", edits={"W.copy()": "W.astype('float32')"}),
]

LINEAR_SARSA = [
    Variant("single-precision", edits={"W.copy()": "W.astype('float32')"}),
    Variant("spare-reset", edits={"for _episode": "env.reset(seed=0)\n    for _episode"}),
    Variant(
        "updates-in-place",
        body="""
            for _ in range(n_episodes):
                s = env.reset()[0]
                a = policy(W.dot(features(s)))
                while True:
                    s_next, r, terminated, truncated, _ = env.step(a)
                    error = r - W[a] @ features(s)
                    if terminated:
                        W[a] += alpha * error * features(s)
                        break
                    q = [row @ features(s_next) for row in W]
                    a_next = policy(q)
                    W[a] += alpha * (error + gamma * q[a_next]) * features(s)
                    if truncated:
                        break
                    s, a = s_next, a_next
            return W
        """,
    ),
]

REPLAY_BUFFER = [
    Variant(
        "without-replacement",
        edits={"integers(len(self.memory), ": "choice(len(self), replace=False, "},
    ),
    Variant(
        "deque",
        above="import random\nfrom collections import deque",
        body="""
            def __init__(self, capacity):
                self.steps = deque(maxlen=capacity)

            def __len__(self):
                return len(self.steps)

            def add(self, transition):
                self.steps.append(transition)

            def sample(self, batch_size, rng):
                return random.sample(self.steps, batch_size)
        """,
    ),
    Variant(
        "shuffled-copy",
        body="""
            def __init__(self, capacity):
                self.steps, self.room = [], capacity

            def __len__(self):
                return len(self.steps)

            def add(self, transition):
                self.steps = [*self.steps, transition][-self.room :]

            def sample(self, batch_size, rng):
                steps = list(self.steps)
                rng.shuffle(steps)
                return steps[:batch_size]
        """,
    ),
    Variant(
        "stores-columns",
        above="import numpy as np",
        body="""
            def __init__(self, capacity):
                self.capacity, self.count, self.columns = capacity, 0, None

            def __len__(self):
                return min(self.count, self.capacity)

            def add(self, transition):
                if self.columns is None:
                    self.columns = [np.array([field] * self.capacity) for field in transition]
                for column, field in zip(self.columns, transition):
                    column[self.count % self.capacity] = field
                self.count += 1

            def sample(self, batch_size, rng):
                rows = np.random.randint(len(self), size=batch_size)
                return list(zip(*(column[rows] for column in self.columns)))
        """,
    ),
]

DQN_ACTION = [
    Variant(
        "draws-from-probabilities",
        above="import numpy as np",
        body="""
            q = q_net(torch.tensor(state)).detach().numpy()
            p = np.full(len(q), epsilon / len(q))
            p[q.argmax()] += 1 - epsilon
            return rng.choice(len(q), p=p)
        """,
    ),
    Variant(
        "counts-actions-from-last-layer",
        above="import random",
        body="""
            if rng.binomial(1, epsilon):
                return random.randrange(q_net[-1].out_features)
            return q_net(torch.from_numpy(state).unsqueeze(0)).max(1)[1].item()
        """,
    ),
    Variant(
        "draws-with-torch",
        body="""
            q = q_net(torch.FloatTensor(state).view(1, -1))
            spare = torch.randint(q.shape[1], ())
            return q.argmax() if torch.rand(()) >= epsilon else spare
        """,
    ),
]

DQN_TARGETS = [
    Variant(
        "mask-and-detach",
        body="""
            future = target_net(batch.next_states).max(1).values
            return (batch.rewards + gamma * (1 - batch.terminated.float()) * future).detach()
        """,
    ),
    Variant(
        "plain-numbers",
        body="""
            rows = zip(batch.rewards.tolist(), batch.next_states, batch.terminated)
            return torch.tensor(
                [r if end else r + gamma * max(target_net(s).tolist()) for r, s, end in rows],
                dtype=torch.float64,
            )
        """,
    ),
    Variant(
        "only-non-terminal-rows",
        body="""
            target_net.eval().requires_grad_(False)
            y, alive = batch.rewards.clone(), ~batch.terminated
            y[alive] += gamma * target_net(batch.next_states[alive]).max(1)[0]
            return y
        """,
    ),
]

DOUBLE_DQN_TARGETS = [
    Variant(
        "indexes-by-row",
        body="""
            _, _, r, s_next, terminated = batch
            future = target_net(s_next).detach()[torch.arange(len(r)), q_net(s_next).argmax(-1)]
            return r + gamma * future.masked_fill(terminated, 0).squeeze()
        """,
    ),
    Variant("inference-mode", edits={"no_grad": "inference_mode"}),
]

DQN_LOSS = [
    Variant(
        "mse-loss",
        body="""
            taken = q_net(batch.states)[range(len(targets)), batch.actions]
            return 0.5 * nn.functional.mse_loss(taken, targets.detach())
        """,
    ),
    Variant(
        "one-hot",
        body="""
            Q = q_net(batch.states).double()
            errors = (Q * nn.functional.one_hot(batch.actions, Q.shape[1])).sum(1) - targets
            return errors @ errors / (2 * len(errors))
        """,
    ),
]

UPDATE_TARGET = [
    Variant(
        "linear-interpolation",
        edits={"copy_((1 - tau) * target + tau * trained)": "lerp_(trained, tau)"},
    ),
    Variant(
        "state-dict",
        body="""
            if step % period == 0:
                old, new = target_net.state_dict(), q_net.state_dict()
                blend = {key: old[key] + tau * (new[key] - old[key]) for key in old}
                target_net.load_state_dict(blend, assign=True)
        """,
    ),
    Variant(
        "data",
        body="""
            for mine, theirs in zip(target_net.parameters(), q_net.parameters()):
                if not step % period:
                    mine.data = tau * theirs.data + (1 - tau) * mine.data
            return target_net
        """,
    ),
]
