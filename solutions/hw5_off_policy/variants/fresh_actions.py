"""Other right ways to draw a fresh action, or to do without drawing."""

from autograder.authoring import Variant

_SAMPLERS = {
    "categorical-sample": "torch.distributions.Categorical(probs=P).sample()[:, None]",
    "gumbel-max": "(P.log() - torch.empty_like(P).exponential_().log()).argmax(1, keepdim=True)",
    "gumbel-softmax": "nn.functional.gumbel_softmax(P.log(), hard=True).argmax(1, keepdim=True)",
    "inverse-cdf": "(P.cumsum(1)[:, :-1] < torch.rand(len(P), 1)).sum(1, keepdim=True)",
    "numpy-global-generator": "torch.tensor([[np.random.choice(len(p), p=p)] for p in P.numpy()])",
    "fresh-generator": "torch.tensor(P.log().numpy()"
    " + np.random.default_rng().gumbel(size=P.shape)).argmax(1, keepdim=True)",
    "standard-library-random": (
        "torch.tensor([random.choices(range(len(p)), p) for p in P.tolist()])"
    ),
    "unused-draws": "torch.multinomial(P, 3, replacement=True)[:, 2:]",
}


def _samplers(draw: str, probabilities: str) -> list[Variant]:
    return [
        Variant(
            name,
            above="import random\n\nimport numpy as np",
            edits={draw: sampler.replace("P", probabilities)},
        )
        for name, sampler in _SAMPLERS.items()
    ]


TARGET = [
    *_samplers("torch.multinomial(pi, 1)", "pi"),
    Variant(
        "exact-expectation",
        body="""
            v_next = (actor(batch.next_states).softmax(-1) * critic(batch.next_states)).sum(-1)
            return (batch.rewards + gamma * (1 - batch.terminated.float()) * v_next).detach()
        """,
    ),
    Variant(
        "several-draws",
        edits={"(pi, 1)": "(pi, 5, replacement=True)", ".squeeze(1)": ".double().mean(1)"},
    ),
    Variant(
        "row-by-row",
        body="""
            targets = []
            for r, s_next, terminated in zip(batch.rewards, batch.next_states, batch.terminated):
                y = r.item()
                if not terminated:
                    a_next = torch.distributions.Categorical(logits=actor(s_next)).sample()
                    y += gamma * critic(s_next)[a_next].item()
                targets.append(y)
            return torch.tensor(targets)
        """,
    ),
    Variant(
        "only-non-terminal-rows",
        body="""
            y, going_on = batch.rewards.clone(), ~batch.terminated
            with torch.no_grad():
                s_next = batch.next_states[going_on]
                a_next = torch.multinomial(actor(s_next).softmax(1), 1)
                y[going_on] += gamma * critic(s_next).gather(1, a_next)[:, 0]
            return y
        """,
    ),
]

ACTOR = [
    *_samplers("torch.multinomial(log_pi.detach().exp(), 1)", "log_pi.detach().exp()"),
    Variant(
        "exact-expectation",
        body="""
            return -(actor(batch.states).softmax(-1) * critic(batch.states).detach()).sum(-1).mean()
        """,
    ),
    Variant(
        "exact-score",
        body="""
            log_pi = actor(batch.states).double().log_softmax(-1)
            with torch.no_grad():
                weights = log_pi.exp() * critic(batch.states)
            return -(weights * log_pi).sum() / len(log_pi)
        """,
    ),
    Variant(
        "several-draws",
        body="""
            pi = torch.distributions.Categorical(logits=actor(batch.states))
            actions = pi.sample((4,))
            q = critic(batch.states).detach().gather(1, actions.T).T
            return -(pi.log_prob(actions) * q).mean()
        """,
    ),
    Variant(
        "row-by-row",
        body="""
            terms = []
            for s in batch.states:
                pi = torch.distributions.Categorical(logits=actor(s[None])[0])
                a = pi.sample()
                terms.append(-pi.log_prob(a) * critic(s[None])[0, a].item())
            return torch.stack(terms).mean()
        """,
    ),
    Variant(
        "exact-baseline",
        edits={
            "    return": "    v = (log_pi.exp() * critic(batch.states)).sum(1)\n"
            "    q = q - v.detach()\n    return"
        },
        accepted=True,
    ),
]
