"""Work every problem from its printed words alone, in exact fractions, and compare with the key."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from autograder.homework.finding import kit_folders
from autograder.quizzes.bank import draw_papers, load_bank

NUMBER = r"−?\d+(?:\.\d+)?"


def exact(text):
    return Fraction(text.replace("−", "-"))


class Reading:
    """What a student sees. `p.γ` is the number in "γ = ...", and `p[i]` the numbers of row i."""

    def __init__(self, item):
        self.text, self.table = f"{item.given} {item.ask}", item.table

    def after(self, words):
        return exact(re.search(f"{words}({NUMBER})", self.text)[1])

    def __getattr__(self, symbol):
        return self.after(f"{symbol} = ")

    def __getitem__(self, row):
        return [exact(n) for cell in self.table[row][1:] for n in re.findall(NUMBER, cell)]

    def action(self, words):
        return "₁₂₃₄₅".index(re.search(f"{re.escape(words)} a(.)", self.text)[1])

    def discounted(self, rewards):
        return sum(self.γ**k * r for k, r in enumerate(rewards))

    def backup(self, old, future):
        return old + self.α * (self.R + self.γ * future - old)


def dot(xs, ys):
    return sum(x * y for x, y in zip(xs, ys, strict=True))


def best(row):
    (only,) = (a for a, value in enumerate(row) if value == max(row))
    return only


def policy(q, epsilon):
    return [epsilon / len(q) + (1 - epsilon) * (x == max(q)) / q.count(max(q)) for x in q]


def td(p):
    return p.backup(p[1][0], p[1][1] if "not terminal" in p.text else 0)


def n_step(p):
    rewards = p[2][: int(p.after("What is the "))]
    return p.discounted([*rewards, p[1][len(rewards)]])


def control(future):
    return lambda p: p.backup(p[1][p.action("the agent takes")], future(p))


def reward_to_go(p):
    t, flags = int(p.after("at step ")), p.table[2][1:]
    return p.discounted(p[1][t : flags.index("yes", t) + 1])


def gae(p):
    """As a mixture of the one-step and two-step returns, where the key sums TD errors."""
    one, two = (p.discounted([*p[2][:n], p[1][n]]) for n in (1, 2))
    return (1 - p.λ) * one + p.λ * two - p[1][0]


def ratios(p):
    return [new / old for old, new in zip(p[1], p[2], strict=True)]


def ppo(p):
    pairs = zip(ratios(p), p[3], strict=True)
    return sum(A * (min(rho, 1 + p.ε) if A > 0 else max(rho, 1 - p.ε)) for rho, A in pairs) / 2


def lookahead(p):
    chance = p.after("probability ")
    return p.R + p.γ * dot([0, chance, 1 - chance], p[1])


def linear_td(p):
    return p[1][0] + p.α * (p.R + p.γ * dot(p[1], p[3]) - dot(p[1], p[2])) * p[2][0]


def first_visit(p):
    firsts = [[cell[0] for cell in row[1:]].index("A") for row in p.table[1:]]
    return sum(p.discounted(p[row][t:]) for row, t in enumerate(firsts, start=1)) / len(firsts)


SOLVERS = {
    "discounted_return": lambda p: p.discounted(p[1][1:]),
    "first_visit": first_visit,
    "td_backup": td,
    "td_terminal_backup": td,
    "n_step_target": n_step,
    "n_step_truncated": n_step,
    "lookahead": lookahead,
    "advantage": lambda p: p[2][p.action("A(s,")] - dot(p[1], p[2]),
    "epsilon_greedy": lambda p: policy(p[1], p.ε)[p.action("it takes")],
    "epsilon_greedy_tie": lambda p: policy(p[1], p.ε)[p.action("it takes")],
    "sarsa_backup": control(lambda p: p[2][p.action("will take")]),
    "expected_sarsa_backup": control(lambda p: dot(policy(p[2], p.ε), p[2])),
    "q_learning_backup": control(lambda p: max(p[2])),
    "double_q_backup": control(lambda p: p[4][best(p[2])]),
    "linear_td": linear_td,
    "double_dqn": lambda p: p.r + p.γ * p[2][best(p[1])],
    "reward_to_go": reward_to_go,
    "td_advantage": lambda p: p.r + p.γ * p[1][1] - p[1][0],
    "gae": gae,
    "importance_weights": lambda p: dot(ratios(p), p[3]) / 2,
    "ppo_clip": ppo,
}


@pytest.fixture(scope="module", params=[40, pytest.param(2000, marks=pytest.mark.sweep)])
def drawn(request):
    bank = load_bank(kit_folders())
    names = dict.fromkeys(map(str, range(request.param)), "")
    papers = draw_papers(list(bank.values()), "a seed for tests", names)
    return {name: [paper.items[i] for paper in papers] for i, name in enumerate(bank)}


def test_every_problem_is_worked_here(drawn):
    assert list(drawn) == list(SOLVERS)


@pytest.mark.parametrize("name", SOLVERS)
def test_the_key_alone_is_exactly_right(drawn, name):
    for item in drawn[name]:
        values = [exact(choice.text) for choice in item.choices]
        assert len(set(values)) == 4
        assert values["abcd".index(item.key)] == SOLVERS[name](Reading(item)), item
        assert exact(item.working[-1].rpartition(" = ")[2]) == values["abcd".index(item.key)]


def test_a_neighbours_answer_is_of_little_use(drawn):
    for name, items in drawn.items():
        answers = Counter(item.choices["abcd".index(item.key)].text for item in items)
        assert max(answers.values()) < len(items) / 2, name
    letters = Counter(item.key for items in drawn.values() for item in items)
    assert all(0.2 < letters[letter] / letters.total() < 0.3 for letter in "abcd")


@pytest.mark.parametrize(
    ("name", "mistake", "solver"),
    [
        ("sarsa_backup", "bootstraps-from-the-best-action", SOLVERS["q_learning_backup"]),
        ("q_learning_backup", "sarsa-target", SOLVERS["sarsa_backup"]),
        ("double_q_backup", "own-table-chooses-and-evaluates", SOLVERS["q_learning_backup"]),
        ("td_terminal_backup", "bootstraps-from-terminal", lambda p: p.backup(*p[1])),
        ("n_step_truncated", "truncation-as-terminal", lambda p: p.discounted(p[2])),
    ],
)
def test_a_student_with_the_misconception_finds_its_choice(drawn, name, mistake, solver):
    for item in drawn[name]:
        named = {exact(choice.text): choice.mistake for choice in item.choices}
        assert named[solver(Reading(item))] == mistake
