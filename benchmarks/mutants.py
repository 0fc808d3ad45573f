"""Grade automatic mutants of every reference function: wrong answers that no catalogue lists.

    python -m benchmarks.mutants hw2

Each is graded on four seeds. A survivor keeps full marks on any of them, and needs a reason in
survivors.toml. A hint is wrong unless all four give it.
"""

import argparse
import ast
import copy
import signal
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.common.results import QuestionResult
from autograder.course.rules.file import tomllib
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Question
from autograder.kinds.value import Answer
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function

OPERATORS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.And: ast.Or, ast.Or: ast.And, ast.BitOr: ast.BitAnd, ast.BitAnd: ast.BitOr,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE,
    ast.GtE: ast.Gt, ast.In: ast.NotIn, ast.NotIn: ast.In,
}  # fmt: skip
OPPOSITES = [("max", "min"), ("argmax", "argmin"), ("mean", "sum"), ("minimum", "maximum")]
OPPOSITES += [("no_grad", "enable_grad"), ("terminated", "truncated"), ("s", "s_next")]
NAMES = dict(OPPOSITES) | {second: first for first, second in OPPOSITES}


def changed(node: ast.AST, **fields: object) -> ast.AST:
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    if type(operator := getattr(node, "op", None)) in OPERATORS:
        yield changed(node, op=OPERATORS[type(operator)]())
    match node:
        case ast.Compare(ops=[comparison]) if type(comparison) in OPERATORS:
            yield changed(node, ops=[OPERATORS[type(comparison)]()])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.IfExp(body=body, orelse=otherwise):
            yield from (body, otherwise)
        case ast.Attribute(attr=name) if name in NAMES:
            yield changed(node, attr=NAMES[name])
        case ast.Name(id=name, ctx=ast.Load()) if name in NAMES:
            yield changed(node, id=NAMES[name])
        case ast.Call(func=ast.Attribute(attr="detach", value=value)):
            yield value
        case ast.Call(args=arguments):
            for i in range(len(arguments) - 1):
                swapped = [*arguments[:i], arguments[i + 1], arguments[i], *arguments[i + 2 :]]
                yield changed(node, args=swapped)
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Continue() | ast.Break():
            yield ast.Pass()


class Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def mutants(question: Question) -> Iterator[tuple[str, object]]:
    def nodes() -> tuple[ast.Module, list[ast.AST]]:
        tree = ast.parse(question.definition.source)
        return tree, [node for statement in tree.body[0].body for node in ast.walk(statement)]

    for position, original in enumerate(nodes()[1]):
        for index, _ in enumerate(replacements(original)):
            tree, fresh = nodes()
            new = list(replacements(fresh[position]))[index]
            label = f"{ast.unparse(original)[:70]} -> {ast.unparse(new)[:70]}"
            namespace: dict[str, object] = {}
            mutated = ast.unparse(
                ast.fix_missing_locations(Replace(fresh[position], new).visit(tree))
            )
            exec(f"{question.definition.standalone}\n{mutated}", namespace)
            yield label, namespace[question.id]


def mark(case_set: CaseSet, fn: object) -> QuestionResult:
    signal.setitimer(signal.ITIMER_VIRTUAL, 3)
    try:
        return score_function(case_set, fn)
    except (KeyboardInterrupt, MemoryError):
        return QuestionResult(case_set.question.id, 0, case_set.question.points, "timeout")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homework")
    parser.add_argument("-k", default="", help="only the questions with this in their name")
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    reasons = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text(encoding="utf-8"))
    counts: Counter[str] = Counter()
    for question in load_homework(options.homework).questions:
        if isinstance(question.kind, Answer) or options.k not in question.id:
            continue
        case_sets = [CaseSet(question, f"mutants {number}") for number in range(4)]
        for label, fn in mutants(question):
            results = [mark(case_sets[0], fn)]
            if results[0].status != "timeout":
                results += [mark(case_set, fn) for case_set in case_sets[1:]]
            full = [result.status == "correct" for result in results]
            is_named = any(result.mistake for result in results)
            is_explained = all(full) and label in reasons.get(question.id, {})
            faults = {
                "unexplained": any(full) and not is_explained,
                "wrong hints": is_named and len({result.message for result in results}) > 1,
                "varying scores": len({result.score for result in results}) > 1,
            }
            counts.update(mutants=1, survivors=any(full), named=is_named, **faults)
            if found := [fault for fault in faults if faults[fault]]:
                seen = [(result.score, result.mistake) for result in results]
                print(f"{', '.join(found)}: {question.id}: {label}: {seen}")
    print(options.homework, dict(counts))
    return int(counts["unexplained"] + counts["wrong hints"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
