"""Other right ways to compute log-probabilities and single losses."""

from autograder.authoring import Variant

_PICKED = "logits.log_softmax(dim=1).gather(1, actions[:, None]).squeeze(1)"
_CATEGORICAL = "torch.distributions.Categorical"

# Each list edits one function, and so applies to the agents that call it too.
LOG_PROBS = [
    Variant(name, edits={_PICKED: other})
    for name, other in {
        "double-precision-logits": _PICKED.replace("logits", "logits.double()"),
        "categorical-from-logits": f"{_CATEGORICAL}(logits=logits).log_prob(actions)",
        "from-probabilities": f"{_CATEGORICAL}(logits.softmax(-1)).log_prob(actions)",
        "log-after-gathering": "logits.softmax(1).gather(1, actions.view(-1, 1)).squeeze().log()",
        "guarded-logarithm": "(logits.softmax(1)[range(len(actions)), actions] + 1e-8).log()",
        "cross-entropy": "-torch.nn.CrossEntropyLoss(reduction='none')(logits, actions)",
        "row-by-row": "torch.stack([z[a] - z.logsumexp(0) for z, a in zip(logits, actions)])",
        "one-hot": "(torch.eye(logits.shape[1])[actions] * logits.log_softmax(-1)).sum(-1)",
    }.items()
]

_WEIGHTED = "-(log_probs * (returns - baselines).detach()).mean()"
_A = "(returns - baselines.detach())"
POLICY_GRADIENT = [
    Variant(name, edits={_WEIGHTED: other})
    for name, other in {
        "ratio-surrogate": f"-((log_probs - log_probs.detach()).exp() * {_A}).mean()",
        "plain-numbers": f"-sum(p * A for p, A in zip(log_probs, {_A}.tolist())) / len(returns)",
        "dot-product": f"-log_probs.double().dot({_A}.double()) / len(returns)",
        "one-element-tensor": f"-(log_probs * {_A}).mean(0, keepdim=True)",
        "columns": f"-(log_probs[:, None] * {_A}[:, None]).mean()",
    }.items()
]

_SQUARES = "((values - targets.detach()) ** 2).mean() / 2"
VALUE_LOSS = [
    Variant(name, edits={_SQUARES: other})
    for name, other in {
        "mse": "0.5 * torch.nn.MSELoss()(values, targets)",
        "semi-gradient-surrogate": "(values * (values - targets).detach()).mean()",
        "squared-norm": "(targets.double() - values).norm() ** 2 / (2 * len(values))",
    }.items()
]

ENTROPY = [
    Variant(
        "entropy-from-categorical", body=f"return {_CATEGORICAL}(logits=logits).entropy().mean()"
    ),
    Variant("double-precision-entropy", edits={"logits.log": "logits.double().log"}),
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
