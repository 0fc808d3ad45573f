"""Choose the statements of a submission that its answers may depend on."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from bellmark.reading.cells import read_cell
from bellmark.reading.notebooks import Cell
from bellmark.reading.statements import FILES, Statement
from bellmark.reading.syntax import Broken

_DYNAMIC = {"exec", "eval", "globals", "vars", "locals", "__main__", "builtins"}
"""Code that mentions one of these can reach any name."""
_SET_UP = {"sys", "add_module"}
"""Code that mentions one of these can change what later code means."""


class KitCells:
    """The code of the notebook as handed out, read once for the whole class."""

    def __init__(self, sources: Iterable[str]) -> None:
        self.statements = {
            source.strip(): read_cell(source, 0, from_kit=True).statements for source in sources
        }
        every = [statement for cell in self.statements.values() for statement in cell]
        self.imports = [statement for statement in every if statement.is_import]


class Program:
    """A submission's code.

    Attributes:
        statements: Those to run, in order.
        doubtful: Those among them that are run only because they may change something needed.
        protected: Names that must stay functions or modules, even if a scratch cell reuses one.
        broken: The syntax errors, each with its cell's number.
    """

    def __init__(self, cells: Sequence[Cell], answers: Sequence[str], kit: KitCells) -> None:
        self._answers = set(answers)
        self.broken: list[tuple[int, Broken]] = []
        every = self._without_spent_stubs(self._read(cells, kit))
        own = {name for s in every if not s.from_kit for name in s.binds}
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in every:
            experiment = statement.from_kit and not statement.is_inert
            for name in statement.binds - own if experiment else statement.binds:
                self.binders[name].append(statement)

        self._active = [statement for statement in every if not statement.is_inert]
        self._variables = {name for statement in self._active for name in statement.binds}
        self._changeable = {FILES}.union(
            *(s.binds for s in self._active if not s.is_constant),
            *(s.declared_global for s in every),
            *(
                {name for name in s.alters if not self._is_module(name)}
                for s in self._active
                if not s.from_kit
            ),
        )
        self._reach: dict[str, set[str]] = {}
        chosen, needed, self.doubtful = self._choose(answers)
        self.statements = [statement for statement in every if statement in chosen]
        self.protected = sorted({*answers, *self._shadowed(needed, kit, every)})

    def reach(self, name: str) -> set[str]:
        """Return every global that the name's value may use, directly or not."""
        if name not in self._reach:
            found: set[str] = set()
            pending = [name]
            while pending:
                for statement in self.binders.get(pending.pop(), ()):
                    new = self._uses(statement) - found
                    found |= new
                    pending += new
            self._reach[name] = found
        return self._reach[name]

    def later_changes(self, answer: str) -> frozenset[Statement]:
        """Return the statements below an answer that may change what it had used until then."""
        used = self.reach(answer) - self._answers
        bound: set[str] = set()
        later: set[Statement] = set()
        for statement in self.statements:
            if answer in statement.binds and statement.is_function:
                later.clear()
            elif statement in self.doubtful or statement.binds & used & bound:
                later.add(statement)
            bound |= statement.binds
        return frozenset(s for s in later if not s.from_kit and answer not in s.binds)

    def size_of(self, answer: str) -> int:
        """Return how much code an answer has, with the helpers that are no answers themselves."""
        names = {answer} | self.reach(answer) - self._answers
        return sum(s.size for s in self._binders_of(names) if not s.from_kit)

    def parameters_of(self, name: str) -> list[str]:
        """Return the positional parameters of the name's last definition."""
        nodes = [s.node for s in self.binders.get(name, ()) if isinstance(s.node, ast.FunctionDef)]
        return [p.arg for node in nodes[-1:] for p in [*node.args.posonlyargs, *node.args.args]]

    def cells_defining(self, name: str) -> list[int]:
        """Return the cell of each different definition of a function, in order."""
        functions = [s for s in self.binders.get(name, ()) if s.is_function]
        different = {statement.text: statement.cell for statement in functions}
        return sorted(different.values())

    def syntax_error_in(self, name: str) -> tuple[int, Broken] | None:
        """Return the error in the name's definition, unless a sound one exists as well."""
        if any(not statement.is_stub for statement in self.binders.get(name, ())):
            return None
        return next((found for found in self.broken if found[1].defines == name), None)

    def _read(self, cells: Sequence[Cell], kit: KitCells) -> list[Statement]:
        code: list[Statement] = []
        prose: list[Statement] = []
        unreached: set[Statement] = set()
        for number, (kind, source) in enumerate(cells, start=1):
            if not source:
                continue
            if source.strip() in kit.statements:
                code += kit.statements[source.strip()]
            elif kind == "code":
                cell = read_cell(source, number, from_kit=False)
                code += cell.statements
                unreached |= cell.unreached
                self.broken += [(number, piece) for piece in cell.broken]
            elif len(source) < 50_000 and re.search(r"(?m)^(def|class|import|from) \w", source):
                cell = read_cell(source, number, from_kit=False)
                prose += [] if cell.broken else cell.statements
        # What Jupyter would not have run counts only for names that nothing else gives.
        if unreached:
            sound = _given_by(s for s in code if not (s in unreached or s.from_kit))
            code = [s for s in code if not (s in unreached and s.only_binds and s.binds <= sound)]
        given = _given_by(code)
        rescued = [statement for statement in prose if statement.binds - given]
        return [*kit.imports, *rescued, *code]

    def _without_spent_stubs(self, statements: list[Statement]) -> list[Statement]:
        answered = self._answers & _given_by(s for s in statements if not s.from_kit)
        return [s for s in statements if not (s.is_stub and s.binds <= answered)]

    def _is_module(self, name: str) -> bool:
        return any(statement.is_import for statement in self.binders.get(name, ()))

    def _uses(self, statement: Statement) -> frozenset[str]:
        # Telling globals from attributes takes time, and matters only for these names.
        if statement.names & self._variables or statement.names & _DYNAMIC:
            return statement.reads | statement.declared_global
        return frozenset() if statement.is_import else statement.names - statement.binds

    def _touches(self, statement: Statement) -> set[str]:
        uses = self._uses(statement)
        return set(uses).union(*map(self.reach, uses))

    def _choose(self, answers: Sequence[str]) -> tuple[set[Statement], set[str], set[Statement]]:
        """Return the statements to run, the names that matter, and the doubtful statements."""
        needed = {"*", *answers}.union(*map(self.reach, answers))
        certain = self._binders_of(needed)
        waiting = {s: self._touches(s) for s in self._active if not (s.from_kit or s.is_check)}
        chosen: set[Statement] = set()
        while added := [s for s, touched in waiting.items() if self._matters(s, touched, needed)]:
            chosen.update(added)
            for statement in added:
                # What it binds may be another name for something needed.
                needed |= waiting.pop(statement) | statement.binds
            needed = needed.union(*map(self.reach, needed))
        chosen |= self._binders_of(needed)
        if needed & _DYNAMIC:
            chosen |= {s for s in self._binders_of(self.binders) if not s.from_kit}
        return chosen, needed, {s for s in chosen - certain if not s.is_inert}

    def _binders_of(self, names: Iterable[str]) -> set[Statement]:
        return {statement for name in names for statement in self.binders.get(name, ())}

    def _matters(self, statement: Statement, touched: set[str], needed: set[str]) -> bool:
        return bool(
            touched & needed & self._changeable
            or (statement.binds | statement.alters) & needed
            or statement.names & _SET_UP
            or (touched | needed) & _DYNAMIC
        )

    def _shadowed(self, needed: set[str], kit: KitCells, every: list[Statement]) -> set[str]:
        """Find the likes of `sum = 0` or `np = 3` in a scratch cell."""
        functions = [statement for statement in self.statements if statement.is_function]
        libraries = {name for s in kit.imports if "bellmark" not in s.module for name in s.binds}
        deleted = {name for statement in every for name in statement.deletes}
        return {
            name
            for name in needed & self._variables
            if name in libraries
            or (hasattr(builtins, name) and name in deleted)
            or (
                (hasattr(builtins, name) or any(s.is_inert for s in self.binders[name]))
                and all(f.only_calls(name) for f in functions if name in f.reads)
            )
        }


def _given_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements if not statement.is_stub for name in statement.binds}
