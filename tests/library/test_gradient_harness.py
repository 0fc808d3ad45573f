"""The gradient harnesses report what a function did, in whatever style it was written."""

import numpy as np
import pytest
import torch

from bellmark.deep import scalar_mlp
from bellmark.harnesses import gradients, live, specs
from bellmark.judging.explain import show

LINE = specs.network_from([[[2.0, -1.0]]], [[0.5]], scalar=True)
STATES = specs.tensor([[1.0, 3.0], [2.0, 0.0]])


def test_a_network_is_the_one_that_students_build():
    spec = specs.network(np.random.default_rng(0), [2, 4, 3], scalar=True)
    given, built = live.Live({"net": spec}).args["net"], scalar_mlp([2, 4, 3])
    built.load_state_dict(given.state_dict())
    states = torch.randn(5, 2)
    assert torch.equal(given(states), built(states))


@pytest.mark.parametrize(
    "reduce", [torch.sum, lambda v: v.double().sum(), lambda v: v.sum(0, keepdim=True)]
)
def test_a_loss_reports_every_gradient_and_zeros_for_none(reduce):
    case = {"used": LINE, "unused": LINE, "states": STATES}
    parts = gradients.loss_harness(lambda used, _, states: reduce(used(states)), case)
    assert (parts["loss.shape"], parts["loss.value"]) == ([], 4.0)
    assert parts["loss.grad.used"].tolist() == [3, 3, 2]
    assert parts["loss.grad.unused"].tolist() == [0, 0, 0]


def test_opposite_gradients_of_a_vector_do_not_cancel():
    case = {"x": specs.tensor([1.0, 2.0], grad=True)}
    assert gradients.tensor_harness(lambda x: x - x.flip(0), case)["result.grad.x"].all()


def test_gradients_are_found_although_earlier_code_switched_autograd_off():
    with torch.no_grad():
        parts = gradients.loss_harness(torch.sum, {"x": specs.tensor([1.0], grad=True)})
    assert parts["loss.grad.x"].tolist() == [1]


def test_a_change_in_place_is_reported_and_spares_the_case():
    case = {"x": specs.tensor([1.0], grad=True), "y": specs.tensor([2.0])}
    assert gradients.tensor_harness(lambda x, y: x.mul_(y), case)["changed"] == ["x"]
    assert case["x"]["values"].tolist() == [1]


@pytest.mark.parametrize(
    ("order", "leftover"),
    [("clear back step", 0), ("back step clear", 0), ("back step", -1)],
)
def test_only_gradients_that_are_never_cleared_are_left_over(order, leftover):
    def update(net, optimizer, states):
        moves = {"clear": optimizer.zero_grad, "step": optimizer.step}
        moves["back"] = lambda: net(states).sum().backward()
        for move in order.split():
            moves[move]()

    case = {"net": LINE, "optimizer": specs.sgd("net", 1.0), "states": STATES, "_twice": True}
    parts = gradients.step_harness(update, case)
    assert parts["step.net"].tolist() == [-3, -3, -2]
    assert parts["leftover.net"].tolist() == [3 * leftover, 3 * leftover, 2 * leftover]


def test_a_wrong_kind_of_result_is_put_in_words():
    with pytest.raises(TypeError, match="loss should be a tensor, but it is None"):
        gradients.loss_harness(lambda: None, {})
    with pytest.raises(TypeError, match="should return 2 losses"):
        gradients.actor_critic_harness(lambda: torch.zeros(2), {})


def test_feedback_describes_a_spec_as_the_student_sees_it():
    assert show(specs.tensor([1.5, 2], grad=True)) == "[1.5, 2], which carries gradient"
    assert show(LINE) == "a network with layers of sizes [2, 1]"


def test_plain_descent_steps_as_torchs_own_does():
    results = []
    for make in (
        lambda p: live.PlainDescent(p, {"lr": 0.3}),
        lambda p: torch.optim.SGD(p, 0.3),
    ):
        used, unused = (torch.tensor([1.0, -2.0], requires_grad=True) for _ in range(2))
        optimizer = make([used, unused])
        for set_to_none in (True, False, None):
            if set_to_none is not None:
                optimizer.zero_grad(set_to_none)
            (used**3).sum().backward()
            optimizer.step()
        results.append([*used.tolist(), *unused.tolist()])
    assert results[0] == results[1]
