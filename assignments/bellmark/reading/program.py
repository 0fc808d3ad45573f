"""Choose the statements of a submission that its answers may depend on."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bellmark.reading.cells import read_cell
from bellmark.reading.modules import path_of
from bellmark.reading.notebooks import Cell
from bellmark.reading.selection import DYNAMIC, Selection
from bellmark.reading.statements import FILES, Statement
from bellmark.reading.syntax import Broken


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
        modules: The source of each of the student's own modules, by its path.
        magics: The statements that are magics, which do nothing here.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        answers: Sequence[str],
        kit: KitCells,
        modules: Mapping[str, str] = {},
    ) -> None:
        self._answers = set(answers)
        self.broken: list[tuple[int, Broken]] = []
        every = self._read(cells, kit)
        self.magics = [
            statement for statement in every if statement.magic and not statement.from_kit
        ]
        self.modules = _with_written_files(modules, self.magics)
        self._in_modules = self._read_modules(every)
        every = self._without_spent_stubs(every)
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
        optional = [s for s in self._active if not (s.from_kit or s.is_check)]
        selection = Selection(self.binders, self._uses, self._changeable, optional)
        used = {"*", *answers}.union(*map(self.reach, answers))
        certain, chosen = self._binders_of(used), selection.choose(used)
        self.doubtful = {s for s in chosen - certain if not s.is_inert}
        self.statements = [statement for statement in every if statement in chosen]
        self.protected = sorted({*answers, *self._shadowed(selection.needed, kit, every)})

    def reach(self, name: str) -> set[str]:
        """Return every global that the name's value may use, directly or not."""
        if name not in self._reach:
            found: set[str] = set()
            pending = [name]
            while pending:
                for statement in self._definitions(pending.pop()):
                    new = self._uses(statement) - found
                    found |= new
                    pending += new
            self._reach[name] = found
        return self._reach[name]

    def may_affect(self, statement: Statement, answer: str) -> bool:
        used = {answer} | self.reach(answer)
        changes_something = statement in self.doubtful and used & self._changeable
        return bool((statement.binds | statement.alters) & used or changes_something)

    def lacks(self, answer: str) -> set[str]:
        """Return the names that an answer needs, its own too, and that only stubs define."""
        statements = self._binders_of({answer} | self.reach(answer))
        needed = {answer}.union(*(statement.reads for statement in statements))
        return needed - _given_by(statements) - vars(builtins).keys()

    def own_bindings(self, name: str) -> list[Statement]:
        """Return the student's statements that give the name a value, in order."""
        return [s for s in self.binders.get(name, ()) if not (s.from_kit or s.is_stub)]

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

    def is_placeholder(self, answer: str) -> bool:
        """Whether an answer and its private helpers compute nothing: `return np.zeros(n)`."""
        names = {answer} | self.reach(answer) - self._answers
        statements = {statement for name in names for statement in self._definitions(name)}
        return not any(statement.computes for statement in statements if not statement.from_kit)

    def parameters_of(self, name: str) -> list[str]:
        """Return the positional parameters of the name's last definition."""
        nodes = [s.node for s in self._definitions(name) if isinstance(s.node, ast.FunctionDef)]
        return [p.arg for node in nodes[-1:] for p in [*node.args.posonlyargs, *node.args.args]]

    def cells_defining(self, name: str) -> list[int]:
        """Return the cell of each different definition of a function, in order."""
        functions = [s for s in self.binders.get(name, ()) if s.is_function]
        different = {statement.text: statement.cell for statement in functions}
        return sorted(different.values())

    def syntax_error_in(self, name: str) -> str:
        """Describe the error in the name's definition, unless a sound one exists as well."""
        if any(not statement.is_stub for statement in self.binders.get(name, ())):
            return ""
        for cell, broken in self.broken:
            if broken.defines == name:
                return (
                    f"It has a syntax error in cell {cell}, line {broken.line}: {broken.problem}."
                )
        return ""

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

    def _read_modules(self, statements: list[Statement]) -> dict[str, list[Statement]]:
        """Return what binds each name in the modules, and spell out `from module import *`."""
        read = {path: read_cell(text, 0, False).statements for path, text in self.modules.items()}
        for statement in statements if read else ():
            if "*" in statement.binds and (path := path_of(statement.module, read)):
                statement.binds |= _given_by(read[path])
        binders = defaultdict(list)
        for statement in (statement for module in read.values() for statement in module):
            for name in statement.binds:
                binders[name].append(statement)
        return binders

    def _definitions(self, name: str) -> list[Statement]:
        return [*self._in_modules.get(name, ()), *self.binders.get(name, ())]

    def _without_spent_stubs(self, statements: list[Statement]) -> list[Statement]:
        answered = self._answers & _given_by(s for s in statements if not s.from_kit)
        return [s for s in statements if not (s.is_stub and s.binds <= answered)]

    def _is_module(self, name: str) -> bool:
        return any(statement.is_import for statement in self.binders.get(name, ()))

    def _uses(self, statement: Statement) -> frozenset[str]:
        if statement.is_import:  # `from mine import loop as sarsa` uses what `loop` does
            return frozenset(n for n in statement.names - statement.binds if n in self._in_modules)
        # Telling globals from attributes takes time, and matters only for these names.
        if statement.names & self._variables or statement.names & DYNAMIC:
            from_modules = {name for name in statement.names if name in self._in_modules}
            return statement.reads | statement.declared_global | from_modules
        return statement.names - statement.binds

    def _binders_of(self, names: Iterable[str]) -> set[Statement]:
        return {statement for name in names for statement in self.binders.get(name, ())}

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


def _with_written_files(modules: Mapping[str, str], magics: list[Statement]) -> dict[str, str]:
    files = dict(modules)
    for statement in magics:
        match statement.magic:
            case ["writefile" | "file", options, body]:
                for path in re.findall(r"\w[\w/-]*\.py\b", options)[:1]:
                    appends = {"-a", "--append"}.intersection(options.split())
                    files[path] = f"{files.get(path, '')}\n{body}" if appends else body
    return files


def _given_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements if not statement.is_stub for name in statement.binds}
