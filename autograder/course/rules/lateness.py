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

    @property
    def has_cost(self) -> bool:
        return self.percent_per_day > 0 or self.max_days < math.inf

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
