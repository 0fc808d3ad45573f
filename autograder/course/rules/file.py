"""Read the course file, and find each homework's rules in it."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import get_args

from autograder.common.errors import InputError
from autograder.common.files import read_text
from autograder.common.names import person_key
from autograder.course.rules.lateness import DAY, LatePolicy
from autograder.course.rules.policy import Hints, Policy
from autograder.course.rules.sections import Section

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


@dataclass(frozen=True)
class _Terms:
    """One [homework.NAME] table."""

    hints: Hints
    late: LatePolicy
    points: float | dict[str, float] | None = None
    due: datetime | None = None
    extensions: dict[str, datetime | timedelta] = field(default_factory=dict)
    full_credit: tuple[str, ...] = ()
    extra_credit: tuple[str, ...] = ()


def is_table_for(key: str, homework: str) -> bool:
    """Whether [homework.KEY] is this homework's table, by its full name or its short one."""
    return key.lower() in (homework.lower(), homework.partition("_")[0].lower())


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
        keys = [key for key in self.homeworks if is_table_for(key, name)]
        if self.homeworks and len(keys) != 1:
            raise InputError(
                f"{self.source} needs exactly one [homework.{short}], even if empty. "
                f"It has: {', '.join(f'homework.{key}' for key in self.homeworks)}."
            )
        terms = self.homeworks[keys[0]] if keys else self.defaults
        points = {key: float(value) for key, value in (*questions.items(), *written.items())}
        for key, ids in (("full_credit", terms.full_credit), ("extra_credit", terms.extra_credit)):
            if ids:
                Section(dict.fromkeys(ids), f"homework.{keys[0]}.{key}.", self.source).allow(
                    *points
                )
        if terms.extra_credit and points.keys() <= set(terms.extra_credit):
            raise InputError(
                f"{self.source}: homework.{keys[0]}.extra_credit must leave out a question, "
                "or the homework has no maximum."
            )
        if isinstance(terms.points, dict):
            Section(terms.points, f"homework.{keys[0]}.points.", self.source).allow(*points)
            points |= terms.points
        elif terms.points is not None:
            counted = {id: worth for id, worth in points.items() if id not in terms.extra_credit}
            scale = terms.points / sum(counted.values())
            points = {id: round(worth * scale, 4) for id, worth in points.items()}
            points |= _shared_out(terms.points, counted)
        return Policy(
            {key: points[key] for key in questions},
            {key: points[key] for key in written},
            terms.hints,
            terms.late,
            terms.due,
            terms.extensions,
            self.defaults.extensions,
            self.zone,
            frozenset(terms.full_credit),
            frozenset(terms.extra_credit),
        )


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
    return parse_course(read_text(path), str(path)) if path else Course()


def parse_course(text: str, source: str = "The course file") -> Course:
    try:
        top = Section(tomllib.loads(text), "", source)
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
        table.allow("points", "due", "hints", "late", "extensions", "full_credit", "extra_credit")
    terms = {name: _read_terms(table, defaults, zone) for name, table in tables.items()}
    for name, own in terms.items():
        if own.late.slip_days > defaults.late.slip_days:
            problem = "is more than late.slip_days, the allowance for the whole term"
            raise tables[name].error("late.slip_days", problem)
    return Course(source, top.seed("seed"), zone, defaults, terms)


def _read_terms(table: Section, inherited: _Terms, zone: tzinfo | None) -> _Terms:
    late, old = table.table("late"), inherited.late
    late.allow(*LatePolicy._fields)
    late_policy = LatePolicy(
        late.number("percent_per_day", old.percent_per_day, most=100),
        late.choice("percent_of", ("earned", "maximum"), old.percent_of),
        late.number("grace_minutes", old.grace_minutes),
        late.number("max_days", old.max_days),
        late.whole_number("slip_days", old.slip_days),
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
            granted.number(name) * DAY if is_days else granted.moment(name, zone)
        )
    due = table.moment("due", zone) if "due" in table.values else None
    hints = table.choice("hints", get_args(Hints), inherited.hints)
    credit = table.names("full_credit"), table.names("extra_credit")
    return _Terms(hints, late_policy, points, due, extensions, *credit)
