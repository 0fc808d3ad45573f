"""A wrong helper costs nothing in its callers, and no work earns nothing."""

import dataclasses

import pytest

from autograder.cases.versions import Mistake
from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
from autograder.scoring.public_cases import publish
from bellmark.judging.plain import dumps

SARSA = ["epsilon_greedy_probs", "epsilon_greedy", "sarsa_update", "sarsa"]


@pytest.mark.parametrize(
    ("helper", "mistake"),
    [
        ("epsilon_greedy", "epsilon-is-the-greedy-chance"),
        ("sarsa_update", "error-sign-reversed"),
        ("epsilon_greedy_probs", "ties-go-to-the-first-action"),
    ],
)
def test_wrong_helper_is_charged_once(grade, notebook, helper, mistake):
    graded = grade(notebook(SARSA).version(helper, mistake))
    assert graded.full == set(SARSA) - {helper}
    assert graded.of[helper].mistake == mistake
    assert helper in graded.of["sarsa"].helpers


@pytest.mark.parametrize(
    "body", ["raise NotImplementedError", "while True: pass", "return (", "1/0"]
)
def test_broken_helper_costs_nothing_in_the_loop(grade, notebook, short_limits, body):
    cells = notebook(["sarsa"]).body("sarsa_update", body)
    assert grade(cells).full == {"sarsa"}


def test_helper_kept_under_another_name_is_replaced_too(grade, notebook):
    cells = (
        notebook(["sarsa"])
        .version("sarsa_update", "error-sign-reversed")
        .scratch("backup = sarsa_update")
    )
    cells.edit("sarsa", lambda source: source.replace("= sarsa_update(", "= backup("))
    assert grade(cells).full == {"sarsa"}


def test_wrong_helper_with_its_own_parameters_costs_nothing(grade, notebook):
    cells = notebook(SARSA).edit(
        "sarsa_update", lambda _: "def sarsa_update(Q, s, a, r, s2, a2, end, lr, g, log=0): 1 / 0"
    )
    cells.edit("sarsa", lambda source: source.replace("alpha, gamma)", "g=gamma, lr=alpha, log=1)"))
    assert grade(cells).full == set(SARSA) - {"sarsa_update"}


def test_wrong_caller_is_told_its_own_mistake(grade, notebook):
    graded = grade(
        notebook(SARSA)
        .version("sarsa_update", "error-sign-reversed")
        .version("sarsa", "next-action-drawn-again")
    )
    assert (graded.of["sarsa_update"].mistake, graded.of["sarsa"].mistake) == (
        "error-sign-reversed",
        "next-action-drawn-again",
    )


def test_caller_that_relies_on_its_helpers_fault(grade, notebook):
    cells = notebook(["sarsa", "epsilon_greedy", "epsilon_greedy_probs"]).version(
        "sarsa_update", "returns-the-whole-table"
    )
    cells.edit("sarsa", lambda source: source.replace("Q[s, a] = sarsa_update", "sarsa_update"))
    assert "sarsa" in grade(cells).full


WRAPPERS = {
    "epsilon_greedy": "return rng.choice(len(q), p=epsilon_greedy_probs(q, epsilon))",
    "q_learning_update": (
        "return expected_sarsa_update(Q, s, a, r, s_next, terminated, alpha, gamma, 0)"
    ),
    "sarsa": "return q_learning(env, Q, n_episodes, alpha, gamma, epsilon, rng)",
}


@pytest.mark.parametrize("name", WRAPPERS)
@pytest.mark.parametrize("blank", ["raise NotImplementedError", "pass", "return np.zeros(4)"])
def test_wrapper_around_a_blank_helper_earns_nothing(grade, notebook, name, blank):
    cells = notebook(solved=[]).body(name, WRAPPERS[name])
    for helper in ("epsilon_greedy_probs", "expected_sarsa_update", "q_learning"):
        cells.body(helper, blank)
    assert grade(cells).result.score == 0


def test_unplanned_use_of_a_wrong_helper_costs_nothing(grade, notebook):
    cells = notebook(["epsilon_greedy_probs"]).version(
        "expected_sarsa_update", "bootstraps-from-terminal"
    )
    cells.body("q_learning_update", WRAPPERS["q_learning_update"])
    assert "q_learning_update" in grade(cells).full


@pytest.mark.parametrize("value", ["0", "0.5", "1", "None", "FIRST", "np.nan", "np.zeros(4)"])
def test_constants_and_unchanged_arguments_earn_nothing(grade, notebook, value):
    cells = notebook(solved=[])
    for name in cells.homework.by_id:
        returned = value.replace("FIRST", "next((a for a in args if hasattr(a, 'shape')), None)")
        cells.edit(name, lambda _, n=name, r=returned: f"def {n}(*args):\n    return {r}")
    assert grade(cells).result.score == 0


def test_playing_without_learning_earns_nothing(grade, notebook):
    cells = notebook(SARSA).edit("sarsa", lambda source: source.replace("Q[s, a] = ", ""))
    assert grade(cells).of["sarsa"].score == 0


@pytest.mark.parametrize("name", ["glie_epsilon", "sarsa_update", "epsilon_greedy_probs"])
def test_memorised_public_answers_pass_check_and_earn_nothing(grader, grade, notebook, name):
    cells = notebook(solved=[])
    question = cells.homework.by_id[name]
    known = {
        dumps(list(case["arguments"].values())): dumps(case["right"][0][0][0]["value"])
        for case in publish(question)["cases"]
    }
    memory = f"""from bellmark.judging.plain import dumps, loads
def {name}(*args): return loads({known!r}.get(dumps(list(args)), "0"))"""
    cells.edit(name, lambda _: memory)
    assert (
        grader.hidden_tests.check_publicly(cells, grader.slots[0], [question])[0].status == "passed"
    )
    assert grade(cells).result.score == 0


def test_no_worker_that_holds_a_reference_judges_that_question(grade, notebook):
    """The loop is given the reference's sampler, and with it the probabilities that it calls."""
    fish = """
    import gc
    for thing in gc.get_objects():
        if getattr(thing, "__name__", "") == "epsilon_greedy_probs" and callable(thing):
            if thing.__code__.co_filename == "<helper>":
                return thing(q, epsilon)
    return glie_epsilon(mc_control, 0)"""
    cells = notebook(["mc_control"]).body("epsilon_greedy_probs", fish)
    assert grade(cells).full == {"mc_control"}


def test_no_text_from_a_fork_with_secrets_reaches_the_result(grade, notebook):
    tell = "raise ValueError(f'saw {Q.tolist()} {epsilon_greedy.__code__.co_filename}')"
    graded = grade(notebook(solved=[]).body("sarsa", f"epsilon_greedy; {tell}"))
    assert "saw" not in repr(graded.result)

    graded = grade(notebook().body("glie_epsilon", "raise ValueError(f'saw {k} {epsilon0}')"))
    public = publish(notebook().homework.by_id["glie_epsilon"])["cases"][0]["arguments"]
    assert f"saw {public['k']} {public['epsilon0']}" in graded.of["glie_epsilon"].message
    assert repr(graded.result).count("ValueError: saw") == 1


def test_an_unrelated_exception_is_not_taken_for_a_mistake():
    question = load_homework("hw2").by_id["glie_epsilon"]
    always_raises = Mistake("X", "hint", body="return epsilon0 / (k - k)")
    paper = CaseSet(dataclasses.replace(question, mistakes=[always_raises]), "seed")
    assert score_function(paper, lambda k, epsilon0: epsilon0 / 0).mistake == "X"
    assert score_function(paper, lambda k, epsilon0: (k - k) ** -1).mistake is None
