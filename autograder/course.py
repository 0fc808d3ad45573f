"""The course file, and what it does to a result: points, hints and lateness.

    course = load_course(path)                    # None gives the defaults
    policy = course.policy(homework.name, questions={id: points}, written={id: points})
    shown = policy.for_student(policy.rescale(result))
    late = policy.lateness(submitted_at, [login, email])
    final = score - late.penalty(score, max_score)

None of it affects grading, so a changed file needs no regrade (unless the seed changed).
"""

import difflib
import math
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, get_args
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from autograder.errors import InputError
from autograder.results import QuestionResult, Result

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Hints: TypeAlias = Literal["full", "criteria", "score"]
_DAY = timedelta(days=1)


class LatePolicy(NamedTuple):
    percent_per_day: float = 0.0
    percent_of: str = "earned"
    grace_minutes: float = 0.0
    max_days: float = math.inf

    def after(self, days: float, due: datetime | None = None) -> "Lateness":
        days = math.ceil(days)
        share = 1.0 if days > self.max_days else days * self.percent_per_day / 100
        return Lateness(days, min(share, 1.0), self.percent_of == "maximum", due)


class Lateness(NamedTuple):
    days: int = 0
    """Days begun since the deadline. 0 means on time."""
    share: float = 0.0
    of_maximum: bool = False
    due: datetime | None = None
    """This student's own deadline."""

    def penalty(self, score: float, max_score: float) -> float:
        """Return the points to take off."""
        return min(score, round(self.share * (max_score if self.of_maximum else score), 4))

    def __str__(self) -> str:
        if not self.days:
            return "on time"
        cost = f"{self.share * 100:g}% of the {'maximum' if self.of_maximum else 'score'} off"
        return f"{self.days} day{'s' * (self.days > 1)} late" + f", {cost}" * (self.share > 0)


@dataclass(frozen=True)
class _Terms:
    """One [homework.NAME] table."""

    hints: Hints
    late: LatePolicy
    points: float | dict[str, float] | None = None
    due: datetime | None = None
    extensions: dict[str, datetime | timedelta] = field(default_factory=dict)


@dataclass(frozen=True)
class Policy:
    """The course's rules for one homework."""

    points: dict[str, float]
    """What each autograded question is worth in this course."""
    written: dict[str, float]
    hints: Hints
    late: LatePolicy
    due: datetime | None
    extensions: dict[str, datetime | timedelta]
    zone: tzinfo | None

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 4)

    @property
    def max_total(self) -> float:
        return round(self.max_score + sum(self.written.values()), 4)

    def rescale(self, result: Result) -> Result:
        """Return the result in the course's points."""
        questions = [_rescaled(question, self.points[question.id]) for question in result.questions]
        score = None if result.score is None else round(sum(q.score for q in questions), 4)
        return replace(result, questions=questions, score=score, max_score=self.max_score)

    def for_student(self, result: Result) -> Result:
        """Return what its author may see: no more than the hint level, and nothing of staff's."""
        questions = [cut_to_level(question, self.hints) for question in result.questions]
        fault = result.fault and "Not graded, through a fault of the grader."
        return replace(result, questions=questions, flags=[], fault=fault)

    def lateness(
        self, submitted: datetime | None, names: Iterable[str], granted: datetime | None = None
    ) -> Lateness:
        """Judge against the latest deadline that any of the names has.

        Args:
            submitted: A time without a zone is in the course's. An unknown time is on time.
            names: Every id, login, email and name of the student, or of the whole group.
            granted: A deadline from the platform, which counts if it is the latest.
        """
        own = [self.extensions[key] for key in map(person_key, names) if key in self.extensions]
        deadlines = [when for when in (self.due, granted, *own) if isinstance(when, datetime)]
        if base := self.due or granted:
            deadlines += [base + extra for extra in own if isinstance(extra, timedelta)]
        due = max(deadlines, default=None)
        if due is None or submitted is None:
            return Lateness(due=due)
        zone = self.zone or due.tzinfo
        submitted = submitted if submitted.tzinfo else submitted.replace(tzinfo=zone)
        grace = timedelta(minutes=self.late.grace_minutes)
        if submitted.astimezone(timezone.utc) <= due.astimezone(timezone.utc) + grace:
            return Lateness(due=due)
        # Within one zone Python subtracts wall clocks, so the day that clocks change is one day.
        overdue = submitted.astimezone(zone) - due.astimezone(zone) - grace
        return self.late.after(max(1, overdue / _DAY), due)


@dataclass(frozen=True)
class Course:
    source: str = "The course file"
    seed: str | None = None
    zone: tzinfo | None = None
    defaults: _Terms = field(default_factory=lambda: _Terms("full", LatePolicy()))
    homeworks: dict[str, _Terms] = field(default_factory=dict)

    def policy(
        self, name: str, questions: Mapping[str, float], written: Mapping[str, float]
    ) -> Policy:
        """Return the rules for a homework, given the points that it declares by question id."""
        short = name.partition("_")[0]
        keys = [key for key in self.homeworks if key.lower() in (name.lower(), short.lower())]
        if self.homeworks and len(keys) != 1:
            raise InputError(
                f"{self.source} needs exactly one [homework.{short}], even if empty. "
                f"It has: {', '.join(f'homework.{key}' for key in self.homeworks)}."
            )
        terms = self.homeworks[keys[0]] if keys else self.defaults
        points = {key: float(value) for key, value in (*questions.items(), *written.items())}
        if isinstance(terms.points, dict):
            _Table(terms.points, f"homework.{keys[0]}.points.", self.source).allow(*points)
            points |= terms.points
        elif terms.points is not None:
            points = _shared_out(terms.points, points)
        return Policy(
            {key: points[key] for key in questions},
            {key: points[key] for key in written},
            terms.hints,
            terms.late,
            terms.due,
            self.defaults.extensions | terms.extensions,
            self.zone,
        )


def person_key(name: str) -> str:
    """Return a form of an id or a name in which case, spacing and Unicode's spellings agree."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def cut_to_level(question: QuestionResult, hints: Hints) -> QuestionResult:
    """Why an answer could not be run is not a hint, so every level tells that."""
    question = replace(question, behaviour=None)
    if hints == "full":
        return question
    is_hint = question.mistake or question.status in ("partial", "wrong")
    return replace(
        question,
        mistake=None,
        message="" if is_hint else question.message,
        criteria=question.criteria if hints == "criteria" else [],
    )


def _rescaled(question: QuestionResult, points: float) -> QuestionResult:
    if points == question.max_score:
        return question

    def scaled(value: float) -> float:
        return round(points * (value / question.max_score), 4)

    criteria = [replace(each, points=scaled(each.points)) for each in question.criteria]
    return replace(question, score=scaled(question.score), max_score=points, criteria=criteria)


def _shared_out(total: float, weights: dict[str, float]) -> dict[str, float]:
    """Round the running sum, so that the rounded shares still add up to the total."""
    digits, whole = 2 if total >= 10 and total == round(total, 2) else 4, sum(weights.values())
    shares, passed, given = {}, 0.0, 0.0
    for key, weight in weights.items():
        passed += weight
        shares[key] = round(total * passed / whole - given, digits)
        given += shares[key]
    return shares


def load_course(path: Path | None) -> Course:
    if path is None:
        return Course()
    try:
        return parse_course(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def parse_course(text: str, source: str = "The course file") -> Course:
    try:
        top = _Table(tomllib.loads(text), "", source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source} is not valid TOML: {error}.") from None
    top.allow("seed", "timezone", "hints", "late", "extensions", "homework")
    zone = top.zone("timezone")
    defaults = _read_terms(top, _Terms("full", LatePolicy()), zone)
    for name, extension in defaults.extensions.items():
        if isinstance(extension, datetime):
            raise top.error(f"extensions.{name}", "must be days, since it covers every homework")
    homeworks = top.table("homework")
    tables = {name: homeworks.table(name) for name in homeworks.values}
    for table in tables.values():
        table.allow("points", "due", "hints", "late", "extensions")
    terms = {name: _read_terms(table, defaults, zone) for name, table in tables.items()}
    return Course(source, top.seed("seed"), zone, defaults, terms)


def _read_terms(table: "_Table", inherited: _Terms, zone: tzinfo | None) -> _Terms:
    late, old = table.table("late"), inherited.late
    late.allow(*LatePolicy._fields)
    late_policy = LatePolicy(
        late.number("percent_per_day", old.percent_per_day, most=100),
        late.choice("percent_of", ("earned", "maximum"), old.percent_of),
        late.number("grace_minutes", old.grace_minutes),
        late.number("max_days", old.max_days),
    )
    points: float | dict[str, float] | None = None
    if isinstance(table.values.get("points"), dict):
        points = {key: table.table("points").number(key) for key in table.values["points"]}
    elif "points" in table.values:
        points = table.number("points")
    granted = table.table("extensions")
    extensions: dict[str, datetime | timedelta] = {}
    for name, value in granted.values.items():
        if isinstance(value, dict):
            raise granted.error(name, "is a table. Put quotes around a name that has a dot in it")
        is_days = isinstance(value, int | float)
        extensions[person_key(name)] = (
            granted.number(name) * _DAY if is_days else granted.moment(name, zone)
        )
    due = table.moment("due", zone) if "due" in table.values else None
    hints = table.choice("hints", get_args(Hints), inherited.hints)
    return _Terms(hints, late_policy, points, due, extensions)


class _Table(NamedTuple):
    """A TOML table that knows its own name, so that every error can give the whole key."""

    values: dict[str, Any]
    prefix: str
    source: str

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.source}: {self.prefix}{key} {problem}.")

    def allow(self, *known: str) -> None:
        for key in self.values:
            if key not in known:
                close = difflib.get_close_matches(key.lower(), known, n=1)
                advice = f"Perhaps you meant {close[0]}" if close else f"Use {', '.join(known)}"
                raise self.error(key, f"is not a known key. {advice}")

    def table(self, key: str) -> "_Table":
        if not isinstance(value := self.values.get(key, {}), dict):
            raise self.error(key, f"must be a table, headed [{self.prefix}{key}]")
        return _Table(value, f"{self.prefix}{key}.", self.source)

    def number(self, key: str, default: float = 0.0, most: float = 100_000) -> float:
        if key not in self.values:
            return default
        if type(value := self.values[key]) not in (int, float) or not 0 <= value <= most:
            raise self.error(key, f"must be a number from 0 to {most:g}, not {value!r}")
        return float(value)

    def choice(self, key: str, options: tuple[str, ...], default: Any) -> Any:
        if (value := self.values.get(key, default)) not in options:
            raise self.error(key, f"must be one of {', '.join(map(repr, options))}, not {value!r}")
        return value

    def seed(self, key: str) -> str | None:
        if (value := self.values.get(key)) is None:
            return None
        if type(value) not in (str, int) or str(value).strip() in ("", "public"):
            raise self.error(key, "must be a text that no student can guess")
        return str(value).strip()

    def zone(self, key: str) -> tzinfo | None:
        if (value := self.values.get(key)) is None:
            return None
        try:
            return ZoneInfo(value)
        except (KeyError, ValueError, TypeError, OSError):
            raise self.error(key, f"must be a name like 'Europe/Paris', not {value!r}") from None

    def moment(self, key: str, zone: tzinfo | None) -> datetime:
        """A date alone means the end of that day."""
        value = self.values[key]
        if not isinstance(value, date):
            raise self.error(key, "must be a time without quotes, such as 2026-03-01 23:59:00")
        moment = value if isinstance(value, datetime) else datetime.combine(value, time.max)
        if moment.tzinfo is None and zone is None:
            raise self.error(key, "has no time zone. Set timezone at the top of the file")
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)
