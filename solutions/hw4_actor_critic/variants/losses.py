"""Other right ways to compute log-probabilities and single losses."""

from autograder.authoring import Variant

_PICKED = "logits.log_softmax(dim=1).gather(1, actions[:, None]).squeeze(1)"
_CATEGORICAL = "torch.distributions.Categorical"

# Each list edits one function, and so applies to the agents that call it too.
LOG_PROBS = [
    Variant(name, edits={_PICKED: other})
    for name, other in {
        "V11-logits": _PICKED.replace("logits", "logits.double()"),
        "V25-distribution": f"{_CATEGORICAL}(logits=logits).log_prob(actions)",
        "V25-probabilities": f"{_CATEGORICAL}(logits.softmax(-1)).log_prob(actions)",
        "V25-gathered": "logits.softmax(1).gather(1, actions.view(-1, 1)).squeeze().log()",
        "V25-guarded": "(logits.softmax(1)[range(len(actions)), actions] + 1e-8).log()",
        "V25-cross-entropy": "-torch.nn.CrossEntropyLoss(reduction='none')(logits, actions)",
        "V25-by-row": "torch.stack([z[a] - z.logsumexp(0) for z, a in zip(logits, actions)])",
        "V25-one-hot": "(torch.eye(logits.shape[1])[actions] * logits.log_softmax(-1)).sum(-1)",
    }.items()
]

_WEIGHTED = "-(log_probs * (returns - baselines).detach()).mean()"
_A = "(returns - baselines.detach())"
POLICY_GRADIENT = [
    Variant(name, edits={_WEIGHTED: other})
    for name, other in {
        "V31-ratio": f"-((log_probs - log_probs.detach()).exp() * {_A}).mean()",
        "V26-plain": f"-sum(p * A for p, A in zip(log_probs, {_A}.tolist())) / len(returns)",
        "V11-dot": f"-log_probs.double().dot({_A}.double()) / len(returns)",
        "V12-one-element": f"-(log_probs * {_A}).mean(0, keepdim=True)",
        "columns": f"-(log_probs[:, None] * {_A}[:, None]).mean()",
    }.items()
]

_SQUARES = "((values - targets.detach()) ** 2).mean() / 2"
VALUE_LOSS = [
    Variant(name, edits={_SQUARES: other})
    for name, other in {
        "mse": "0.5 * torch.nn.MSELoss()(values, targets)",
        "V31-semi-gradient": "(values * (values - targets).detach()).mean()",
        "V11-norm": "(targets.double() - values).norm() ** 2 / (2 * len(values))",
    }.items()
]

ENTROPY = [
    Variant("V25-entropy", body=f"return {_CATEGORICAL}(logits=logits).entropy().mean()"),
    Variant("V11-entropy", edits={"logits.log": "logits.double().log"}),
    Variant(
        "guarded",
        body="""
        p = logits.softmax(-1)
        return -(p * (p + 1e-8).log()).sum() / len(p)
        """,
    ),
    Variant(
        "log-partition",
        body="return (logits.logsumexp(1) - (logits.softmax(1) * logits).sum(1)).mean()",
    ),
    Variant(
        "cross-entropy", body="return torch.nn.functional.cross_entropy(logits, logits.softmax(1))"
    ),
]

_SPREAD = "(advantages.std(correction=0) + 1e-8)"
STANDARDISE = [
    Variant(name, edits={_SPREAD: other})
    for name, other in {
        "guard-inside": "(advantages.var(unbiased=False) + 1e-8).sqrt()",
        "guard-larger": "(advantages.std(unbiased=False) + 1e-6)",
        "guard-by-branch": "(advantages.numpy().std() or 1.0)",
        "by-hand": "((advantages - advantages.mean()).square().mean() ** 0.5).clamp(min=1e-8)",
    }.items()
]
