"""Find a student's paper, under whichever of their ids a sheet gives."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from autograder.common.errors import InputError
from autograder.common.names import id_key
from autograder.course.downloads.matching import Person
from autograder.quizzes.papers import LETTERS, Paper

_PLATFORMS = ("canvas", "moodle")


def update_owner(paper: Paper, person: Person) -> None:
    """Keep what this roster knows of the paper's owner, for later rosters and for responses."""
    paper.keys = list(dict.fromkeys([*paper.keys, *person.keys]))
    if person.name not in ("", paper.id, paper.name):
        paper.former_names += [paper.name] * bool(paper.name)
        paper.name = person.name


class Owners:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self.by_id: dict[str, list[tuple[str, Paper]]] = defaultdict(list)
        self.by_name: dict[tuple[str, ...], list[Paper]] = defaultdict(list)
        for paper in papers:
            for kind, value in _keys(paper):
                self.by_id[id_key(value)].append((kind, paper))
            self.by_name[_words(paper.name or paper.id)].append(paper)

    def of_roster(self, people: Sequence[Person]) -> dict[int, Paper]:
        """Return the paper of each line of the roster that has one."""
        owned = {person.line: paper for person in people if (paper := self._by_id(person))}
        lines: dict[str, int] = {}
        for line, paper in owned.items():
            if (first := lines.setdefault(paper.id, line)) != line:
                raise InputError(
                    f"Lines {first} and {line} of the roster both fit the paper of {paper.id!r}. "
                    "Give each student ids of their own."
                )
        names = Counter(_words(person.name) for person in people)
        for person in people:
            if person.line not in owned and names[_words(person.name)] == 1:
                namesake = self._by_name(person)
                if namesake and namesake.id not in lines:
                    owned[person.line] = namesake
        return owned

    def of_response(self, person: Person) -> Paper:
        paper = self._by_id(person) or (None if person.keys else self._by_name(person))
        if paper is None:
            raise InputError(f"no paper was made for {person.id!r}.")
        name = person.name
        if name in ("", paper.name, paper.id, *paper.former_names):
            return paper
        if name.lower() in LETTERS:
            raise InputError(f"{name!r} stands under the name. Is a cell missing?")
        namesakes = self.by_name.get(_words(name), [paper])
        if paper not in namesakes or not _may_be_called(paper, name):
            raise InputError(
                f"{person.id!r} is {paper.name or 'another student'}, not {name}. "
                "Correct the id or the name."
            )
        return paper

    def _by_id(self, person: Person) -> Paper | None:
        """Match by id. If several papers fit, prefer the same name, then the same kind of id."""
        ranks: dict[str, tuple[tuple[bool, ...], Paper]] = {}
        for kind, value in person.keys or [("any", person.name)]:
            for other, paper in self.by_id.get(id_key(value), ()):
                is_named = _may_be_called(paper, person.name)
                is_own = id_key(paper.id) == id_key(person.id)
                is_chance = kind != other and (kind in _PLATFORMS or other in _PLATFORMS)
                if is_own or is_named or not is_chance:
                    rank = is_named, kind == other != "any", is_own
                    ranks[paper.id] = max(rank, ranks.get(paper.id, (rank,))[0]), paper
        top_rank = max((rank for rank, _ in ranks.values()), default=None)
        best = [paper for rank, paper in ranks.values() if rank == top_rank]
        if len(best) > 1:
            raise InputError(
                f"{person.id!r} fits the papers of both {best[0].id!r} and {best[1].id!r}. "
                "Leave only the right one's id in that row."
            )
        return best[0] if best else None

    def _by_name(self, person: Person) -> Paper | None:
        """Match by name, unless the paper has a different id of the same type, such as an email."""
        papers = self.by_name.get(_words(person.name), []) if person.name else []
        if len(papers) != 1:
            return None
        known = {
            _id_type(*key) for key in _keys(papers[0]) if _words(key[1]) != _words(person.name)
        }
        return papers[0] if known.isdisjoint(_id_type(*key) for key in person.keys) else None


def _keys(paper: Paper) -> list[tuple[str, str]]:
    has_own = any(value == paper.id for _, value in paper.keys)
    return paper.keys if has_own else [*paper.keys, ("any", paper.id)]


def _id_type(kind: str, value: str) -> str:
    if kind in _PLATFORMS:
        return kind
    return "email" if "@" in value else "number" if value.isdigit() else "login"


def _words(name: str) -> tuple[str, ...]:
    """Return a name's words, sorted, in lower case and without accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(sorted(re.findall(r"[^\W_]+", bare.casefold().replace("'", "").replace("’", ""))))


def _may_be_called(paper: Paper, name: str) -> bool:
    """A name may be left incomplete, or cut to its initials, on either side."""

    def within(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
        left = list(whole)
        for word in sorted(part, key=len, reverse=True):
            fits = [w for w in left if w == word or (len(word) == 1 and w.startswith(word))]
            if not fits:
                return "".join(part) in ("".join(whole), "".join(reversed(whole)))
            left.remove(fits[0])
        return True

    given = _words(name)
    known = map(_words, [paper.name, *paper.former_names])
    return any(within(given, words) or within(words, given) for words in known)
