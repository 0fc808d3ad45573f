"""Other right Gaussian samplers and SAC losses."""

from autograder.authoring import Variant

_DENSITY = "-noise.square() / 2 - log_std - math.log(2 * math.pi) / 2"

GAUSSIAN = [
    Variant(
        "normal-distribution",
        edits={_DENSITY: "torch.distributions.Normal(mean, log_std.exp()).log_prob(u)"},
    ),
    Variant(
        "multivariate-normal",
        body="""
            u = torch.addcmul(mean, log_std.exp(), noise)
            covariance = torch.diag_embed((2 * log_std).exp())
            return [u, torch.distributions.MultivariateNormal(mean, covariance).log_prob(u)]
        """,
    ),
    Variant(
        "log-of-the-density",
        body="""
            std = log_std.double().exp()
            u = mean + std * noise
            density = torch.exp(-((u - mean) ** 2) / (2 * std**2)) / (std * math.sqrt(2 * math.pi))
            return u, density.prod(1).log()
        """,
    ),
]

_SLOPE = "2 * (math.log(2) - u - nn.functional.softplus(-2 * u))"

SQUASHED = [
    Variant("guarded-logarithm", edits={_SLOPE: "torch.log(1 - u.tanh() ** 2 + 1e-6)"}),
    Variant("larger-guard", edits={_SLOPE: "torch.log(1 - u.tanh() ** 2 + 1e-5)"}),
    Variant("clamped-logarithm", edits={_SLOPE: "(1 - u.tanh() ** 2).clamp(min=1e-6).log()"}),
    Variant("cosh", edits={_SLOPE: "-2 * u.cosh().log()"}),
    Variant(
        "scale-inside-the-logarithm",
        body="""
            normal = torch.distributions.Normal(mean, log_std.exp())
            u = mean + normal.scale * noise
            y = torch.tanh(u)
            log_prob = normal.log_prob(u)
            log_prob -= torch.log(max_action * (1 - y.pow(2)) + 1e-6)
            return y * max_action, log_prob.sum(1)
        """,
    ),
    Variant(
        "transformed-distribution",
        above="from torch import distributions as D",
        body="""
            steps = [D.TanhTransform(cache_size=1), D.AffineTransform(0, max_action, cache_size=1)]
            pi = D.TransformedDistribution(D.Normal(mean, log_std.exp()), steps)
            action = steps[1](steps[0](mean + log_std.exp() * noise))
            return action, pi.log_prob(action).sum(-1)
        """,
    ),
]

CRITIC = [
    Variant(
        "log-probability-of-another-draw",
        edits={"* next_log_probs": "* policy(batch.next_states)[1]"},
    ),
    Variant(
        "detaches-the-target",
        body="""
            s, a, r, s_next, terminated = batch
            policy(s)  # a draw that is never used
            a_next, log_pi = policy(s_next)
            q_next = torch.stack(target_critics(s_next, a_next)).min(0).values
            y = (r + gamma * (1 - terminated.float()) * (q_next - alpha * log_pi)).detach()
            return sum(0.5 * nn.functional.mse_loss(q, y) for q in critics(s, a))
        """,
    ),
    Variant(
        "masks-in-place",
        body="""
            with torch.no_grad():
                a_next, log_pi = policy(batch.next_states)
                value = torch.min(*target_critics(batch.next_states, a_next)).double()
                value -= alpha * log_pi
                value[batch.terminated] = 0
            q = torch.stack(critics(batch.states, batch.actions))
            return ((q - batch.rewards - gamma * value) ** 2).mean()
        """,
    ),
    Variant(
        "surrogate-with-same-gradient",
        edits={
            "((q1 - y).square() + (q2 - y).square()).mean() / 2": (
                "((q1 - y).detach() * q1 + (q2 - y).detach() * q2).mean()"
            )
        },
    ),
]

ACTOR = [
    Variant(
        "frozen-critics",
        body="""
            critics.requires_grad_(False)
            actions, log_probs = policy(batch.states)
            q1, q2 = critics(batch.states, actions)
            critics.requires_grad_(True)
            return alpha * log_probs.mean() - torch.where(q1 < q2, q1, q2).mean()
        """,
    ),
    Variant(
        "log-probability-of-another-draw",
        edits={"alpha * log_probs": "alpha * policy(batch.states)[1]"},
    ),
    Variant(
        "surrogate-with-same-gradient",
        edits={
            "    return": "    (slope,) = torch.autograd.grad(q.sum(), actions)\n"
            "    q = (slope * actions).sum(-1)\n    return"
        },
    ),
    Variant("double-precision", edits={"- q)": "- q.double())"}),
]

TEMPERATURE = [
    Variant(
        "row-by-row", body="return -(log_alpha * (log_probs + target_entropy).detach()).mean()"
    ),
    Variant("plain-number", edits={".detach().mean()": ".mean().item()"}),
]
