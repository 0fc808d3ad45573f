"""Take checked values out of the course file's TOML."""

import difflib
from datetime import date, datetime, time, tzinfo
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from autograder.common.errors import InputError


class Section(NamedTuple):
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

    def table(self, key: str) -> "Section":
        if not isinstance(value := self.values.get(key, {}), dict):
            raise self.error(key, f"must be a table, headed [{self.prefix}{key}]")
        return Section(value, f"{self.prefix}{key}.", self.source)

    def number(self, key: str, default: float = 0.0, most: float = 100_000) -> float:
        if key not in self.values:
            return default
        if type(value := self.values[key]) not in (int, float) or not 0 <= value <= most:
            raise self.error(key, f"must be a number from 0 to {most:g}, not {value!r}")
        return float(value)

    def whole_number(self, key: str, default: int) -> int:
        if (value := self.number(key, default)) != int(value):
            raise self.error(key, f"must be a whole number, not {value!r}")
        return int(value)

    def names(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise self.error(key, f'must be a list of questions, such as ["sarsa"], not {value!r}')
        return tuple(value)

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
