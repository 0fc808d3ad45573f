"""Choose which statements to run, in time and memory that grow as the notebook does."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from bellmark.reading.statements import Statement

DYNAMIC = {"exec", "eval", "globals", "vars", "locals", "__main__", "builtins"}
"""Code that mentions one of these can reach any name."""


class Selection:
    """Spreads two marks over the names until neither spreads further.

    A name is *needed* if an answer, or a statement that is run, uses it. Whatever binds or alters
    a needed name is run. A name is a *handle* if using it can change a needed value: that is a
    needed list, for example, or a function that uses one. Whatever uses a handle is run too.

    Args:
        binders: The statements that bind each name.
        uses: Gives the names that a statement uses.
        changeable: The names whose values can be changed in place, or through `global`.
        optional: The statements that may be run for their side effects.
    """

    def __init__(
        self,
        binders: Mapping[str, Sequence[Statement]],
        uses: Callable[[Statement], frozenset[str]],
        changeable: Collection[str],
        optional: Iterable[Statement],
    ) -> None:
        self.needed: set[str] = set()
        self._binders, self._uses, self._changeable = binders, uses, changeable
        self._waiting = set(optional)
        self._chosen: set[Statement] = set()
        self._handles: set[str] = set()
        self._new_needs: list[str] = []
        self._new_handles = list(DYNAMIC)
        self._bound: dict[Statement, list[str]] = defaultdict(list)
        for name, statements in binders.items():
            for statement in statements:
                self._bound[statement].append(name)
        self._users: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._waiting.union(self._bound) if self._waiting else ():
            for name in uses(statement):
                self._users[name].append(statement)
        self._changers: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._waiting:
            for name in statement.binds | statement.alters:
                self._changers[name].append(statement)

    def choose(self, names: Iterable[str]) -> set[Statement]:
        """Return the statements that the values of these names may depend on."""
        self._new_needs += names
        # Through `sys`, a statement can change what later code means.
        self._run([statement for statement in self._waiting if "sys" in statement.names])
        while self._new_needs or self._new_handles:
            if self._new_needs:
                self._need(self._new_needs.pop())
            else:
                self._add_handle(self._new_handles.pop())
        if self.needed & DYNAMIC:
            self._chosen.update(statement for statement in self._bound if not statement.from_kit)
        return self._chosen

    def _need(self, name: str) -> None:
        if name in self.needed:
            return
        self.needed.add(name)
        for statement in self._binders.get(name, ()):
            self._include(statement)
        self._run(list(self._waiting) if name in DYNAMIC else self._changers.get(name, ()))
        if name in self._changeable:
            self._new_handles.append(name)

    def _add_handle(self, name: str) -> None:
        if name not in self._handles:
            self._handles.add(name)
            users = self._users.get(name, ())
            self._run(users)
            self._new_handles += [bound for user in users for bound in self._bound.get(user, ())]

    def _run(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            if statement in self._waiting:
                self._waiting.remove(statement)
                self._include(statement)
                self._new_needs += statement.binds  # it may be another name for something needed

    def _include(self, statement: Statement) -> None:
        if statement not in self._chosen:
            self._chosen.add(statement)
            self._new_needs += self._uses(statement)
