"""Mark trusted code in this process, with no confinement: for proving and timing the checks."""

from autograder.cases import Paper
from autograder.marking import Marker
from autograder.results import QuestionResult
from bellmark.judging.probe import Function, run_calls


def mark_function(paper: Paper, fn: Function) -> QuestionResult:
    return Marker(paper, lambda calls: run_calls(fn, calls)).mark()
