"""Name the mistakes in an answer that lost points, and give it the credit that they leave."""

import math
import pickle
from collections.abc import Sequence

from autograder.cases.combining import Conflict, combined
from autograder.cases.versions import Version
from autograder.common.results import CriterionResult, QuestionResult
from autograder.homework.questions import Question
from autograder.scoring.public_cases import publish
from autograder.scoring.scorer import Scorer, quietly
from autograder.scoring.table import known_versions
from bellmark.judging.diagnosis import Diagnosis, Run, call_of, diagnose
from bellmark.judging.general import Distortion, Found
from bellmark.judging.probe import Call, Observation


def name_mistakes(result: QuestionResult, scorer: Scorer, run: Run) -> None:
    """Complete the result. Its message stays empty unless the hints account for everything."""
    if result.status in ("correct", "blank"):
        return
    scorer.run = run
    with quietly():
        diagnosis = _diagnosis(scorer, run)
    result.mistakes = [found.id for found in diagnosis.found]
    result.hints = [found.hint for found in diagnosis.found]
    result.mistake = next(iter(result.mistakes), None)
    if diagnosis.is_complete:
        result.message = "\n".join(result.hints)
    if not diagnosis.found:
        result.behaviour = scorer.behaviour()
    _give_credit(result, scorer, diagnosis)


def _diagnosis(scorer: Scorer, run: Run) -> Diagnosis:
    """Do as `check` does, unless one mistake gives all the hidden results, which is quicker."""
    published = publish(scorer.question)
    table = published.get("table")
    shares = {id: keeps for id, _, keeps in table["versions"]} if table else {}

    def lone_mistake() -> Diagnosis | None:
        if mistake := scorer.closest_mistake():
            keeps = shares.get(mistake.id, mistake.keeps)
            return Diagnosis((Found(mistake.id, mistake.hint, keeps),), True)
        return None

    # Noisy results may fit several mistakes, so there the table goes first.
    is_exact = scorer.question.kind.is_exact
    if is_exact and (lone := lone_mistake()):
        return lone
    diagnosis = Diagnosis()
    if table:
        calls = [call_of(case, seed) for seed, case in enumerate(published["cases"])]
        diagnosis = diagnose(published, run(calls), run)
    if not (is_exact or diagnosis.is_complete) and (lone := lone_mistake()):
        return lone
    # A symptom is weaker evidence than results that match.
    is_named = diagnosis.is_complete or any(found.id in shares for found in diagnosis.found)
    if not is_named and (mistake := scorer.mistake_by_symptom()):
        return Diagnosis((Found(mistake.id, mistake.hint),), True)
    return diagnosis


def _give_credit(result: QuestionResult, scorer: Scorer, diagnosis: Diagnosis) -> None:
    """Score the answer as if its priced mistakes were right, and then take their price off."""
    question = scorer.question
    priced = {found.id: found.keeps for found in diagnosis.found if found.keeps is not None}
    distortions = [each for each in diagnosis.distortions if each.id in priced]
    if not result.score and priced and (diagnosis.is_idle or scorer.is_constant()):
        return
    if not priced or not (versions := _with_mistakes(question, list(priced))):
        return
    again = Scorer(scorer.case_set, _undoing(distortions, scorer.run), versions)
    if not distortions:
        again.trials = scorer.trials
    allowing = again.score(likely_to_fail=True)
    pairs = zip(result.criteria, allowing.criteria, strict=True)
    if not any(new.passed and not old.passed for old, new in pairs):
        return  # the hidden cases do not bear the diagnosis out
    share = math.prod(priced.values())
    score = min(max(share * allowing.score, result.score), share * question.points)
    if score != result.score:
        cost = f"The checks above allow for a known mistake, which costs {1 - share:.0%}"
        last = CriterionResult(cost, round(allowing.score - score, 4), False)
        result.score, result.status = round(score, 4), "partial"
        result.criteria = [*allowing.criteria, last]


def _with_mistakes(question: Question, ids: list[str]) -> list[Version]:
    """Return the reference and each accepted variant, with these mistakes in it."""
    mistakes = [part for part in known_versions(question) if part[0].id in ids]
    if not mistakes:
        return question.right_versions
    versions: list[Version] = []
    for variant in [[], *([(each, question.definition)] for each in question.right_versions[1:])]:
        try:
            parts = [*mistakes, *variant]
            is_own = [function for _, function in parts] == [question.definition]
            question.function(version := parts[0][0] if is_own else combined(*parts))
        except (Conflict, SyntaxError):
            continue
        versions.append(version)
    return versions


def _undoing(distortions: Sequence[Distortion], run: Run) -> Run:
    def undone(call: Call, seen: Observation) -> Observation:
        for each in distortions:
            if each.part in seen:
                seen = seen | {each.part: each.undo(seen[each.part], pickle.loads(call.arguments))}
        return seen

    return lambda calls: [undone(*pair) for pair in zip(calls, run(calls), strict=True)]
