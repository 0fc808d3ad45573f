"""The pencil-and-paper keys of homeworks 1 and 3 are what the reference computes."""

import numpy as np
import pytest
import torch

from bellmark import Model
from bellmark.deep import Batch
from bellmark.envs.grids import Maze
from bellmark.episodes import episode_through, uniform_policy
from reference_impl import dqn, linear, prediction, values
from solutions.hw1_prediction import answers as hw1
from solutions.hw3_approximation import answers as hw3


@pytest.mark.parametrize(
    ("answer", "habit"), [(hw1.drums_when_lazy, [1, 0, 0]), (hw1.drums_by_coin, [0.5, 0, 0.5])]
)
def test_drums(answer, habit):
    start, idled, drummed, end = range(4)
    P = np.eye(4)[[[idled, idled, drummed], [end] * 3, [end] * 3, [end] * 3]]
    R = np.array([[0, 0, 0], [0, 0, 0.3], [0.3, 0.3, 0.9], [0, 0, 0]])
    model, policy = Model(P, R, np.arange(4) == end), np.tile(habit, (4, 1))
    V = values.policy_evaluation(model, policy, 1.0)
    Q = values.q_from_v(model, V, 1.0)
    for name, table in {"V": V, "Q": Q, "A": values.advantages(Q, policy)}.items():
        assert answer()[name] == pytest.approx(table[start].tolist())


def test_discount_as_ending():
    def value(reward, chance, gamma):
        P = np.array([[[1 - chance, chance]], [[0, 1]]])
        model = Model(P, np.full((2, 1), reward), np.array([False, True]))
        return values.policy_evaluation(model, np.ones((2, 1)), gamma)[0]

    answer = hw1.discount_as_ending()
    assert value(2, 0, 0.8) == pytest.approx(answer["value"])
    assert value(2, answer["chance"], 1.0) == pytest.approx(answer["value"])
    assert value(1, answer["chance"], 1.0) == pytest.approx(answer["steps"])


def test_maze_backups():
    maze = Maze()
    s3, s6, s7, s10, far_exit = map(maze.labels.index, ("s3", "s6", "s7", "s10", "+5"))
    V = np.zeros(16)
    V[[s3, s6, s7, s10]] = 1, 2, 3, 4
    swept = values.v_from_q(values.q_from_v(maze.model(), V, 0.9), uniform_policy(16, 4))
    episodes = [episode_through([s6, s7, s10, far_exit], [0, 0, 5])]
    td, two, mc = (prediction.n_step_td(episodes, V.copy(), n, 0.5, 0.9)[s6] for n in (1, 2, 3))
    assert hw1.maze_dp_backup() == pytest.approx(swept[s6])
    assert hw1.maze_sampled_backups() == pytest.approx({"mc": mc, "td": td})
    assert hw1.maze_two_step_backup() == pytest.approx(two)


@pytest.mark.parametrize(
    ("answer", "count"), [(hw1.pink_and_blue, 2), (hw1.pink_and_blue_again, 3)]
)
def test_pink_and_blue(answer, count):
    pink, blue, grey, end = range(4)
    stories = [(pink, -1), (grey, 1), (pink, 1)][:count]
    episodes = [episode_through([first, blue, end], [0, r]) for first, r in stories]
    td = prediction.td0_prediction(episodes * 5000, np.zeros(4), 0.002, 1.0)
    assert answer()["mc"] == pytest.approx(prediction.mc_prediction(episodes, 4, 1.0)[:2])
    assert answer()["td"] == pytest.approx(td[:2], abs=0.005)


def test_one_linear_update():
    w, A, B, C = np.array([[1.0, 0, 2], [1, 1, 0], [0, 0, 1], [0, 1, 1]])
    w = linear.linear_td_update(w, A, 2.0, B, False, 0.1, 0.5)
    assert hw3.one_linear_update()["w"] == pytest.approx(w)
    assert hw3.one_linear_update()["v_c"] == pytest.approx(w @ C)


def test_growing_weight():
    def factor(gamma):
        one = np.ones(1)
        return linear.linear_td_update(one, one, 0.0, 2 * one, False, 0.1, gamma).item()

    answer = hw3.growing_weight()
    assert factor(0.9) == pytest.approx(answer["factor"])
    assert factor(answer["gamma"] - 0.01) < 1 < factor(answer["gamma"] + 0.01)


def test_targets_by_hand():
    def giving(*q):
        return lambda states: torch.tensor([q])

    batch = Batch(None, None, torch.ones(1), None, torch.tensor([False]))
    q_net, target_net = giving(3.0, 5.0, 4.0), giving(6.0, 2.0, 1.0)
    assert hw3.dqn_targets_by_hand() == {
        "dqn": dqn.dqn_targets(target_net, batch, 0.5).item(),
        "double": dqn.double_dqn_targets(q_net, target_net, batch, 0.5).item(),
    }
