"""What handing in late costs."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

DAY = timedelta(days=1)


class LatePolicy(NamedTuple):
    percent_per_day: float = 0.0
    percent_of: str = "earned"
    grace_minutes: float = 0.0
    max_days: float = math.inf
    slip_days: int = 0
    """For the course, each student's allowance. For a homework, the most to spend on it."""

    @property
    def has_cost(self) -> bool:
        return self.percent_per_day > 0 or self.max_days < math.inf

    @property
    def takes_slip_days(self) -> bool:
        return self.slip_days > 0 and self.percent_per_day > 0 and self.max_days >= 1

    def after(
        self, days: float, due: datetime | None = None, slip: int | None = None
    ) -> "Lateness":
        """`slip` is the slip days spent on it, or None if they have not been counted."""
        days = math.ceil(days)
        is_open = slip is None and self.slip_days_for(days, self.slip_days) > 0
        share = self._share(days, slip or 0)
        return Lateness(days, share, self.percent_of == "maximum", due, slip or 0, is_open)

    def slip_days_for(self, days: int, left: int) -> int:
        """Return how many to spend on work that is `days` late: none if they would not help."""
        slip = min(days, left, self.slip_days)
        return slip if self._share(days, slip) < self._share(days, 0) else 0

    def _share(self, days: int, slip: int) -> float:
        return 1.0 if days > self.max_days else min((days - slip) * self.percent_per_day / 100, 1.0)


class Grant(NamedTuple):
    """What `bellmark term` decided for one student's late homework."""

    days_late: int
    slip_days: int
    waits_for: str = ""
    """An earlier homework whose days late are not known, so that this may still change."""


class Lateness(NamedTuple):
    days: int = 0
    """Days begun since the deadline. 0 means on time."""
    share: float = 0.0
    of_maximum: bool = False
    due: datetime | None = None
    """This student's own deadline."""
    slip_days: int = 0
    """How many of the days are paid for with slip days."""
    awaits_slip_days: bool = False
    """Whether slip days could lower the penalty, and have not been counted."""

    def penalty(self, score: float, max_score: float) -> float:
        """Return the points to take off."""
        return min(score, round(self.share * (max_score if self.of_maximum else score), 4))

    def __str__(self) -> str:
        if not self.days:
            return "on time"
        cost = f"{self.share * 100:g}% of the {'maximum' if self.of_maximum else 'score'} off"
        parts = [f"{self.days} day{'s' * (self.days > 1)} late"]
        if self.slip_days:
            parts.append(f"{self.slip_days} slip day{'s' * (self.slip_days > 1)} used")
        if self.share:
            parts.append(cost + " before any slip days" * self.awaits_slip_days)
        return ", ".join(parts)
