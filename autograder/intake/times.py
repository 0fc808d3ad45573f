"""Read submission times as the platforms write them."""

import contextlib
import re
from datetime import datetime, timezone, tzinfo
from zoneinfo import ZoneInfo

_ISO = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(\S*)")
# Brightspace drops the colon, so that 2:05 is "205", which strptime's %I%M would read otherwise.
_CLOCK = re.compile(r"(.*\d{4}),? (\d{1,2})[:_.]?(\d\d) ?([AP]M)?", re.IGNORECASE)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%A %d %B %Y", "%A %B %d %Y")


def parse_time(text: str, zone: tzinfo | None = None) -> datetime | None:
    """Return None for what is not understood. `zone` is for an ISO time that names none."""
    text = " ".join(text.split())
    with contextlib.suppress(ValueError, KeyError, OSError):
        if found := _ISO.fullmatch(text):
            day, clock, named = found.groups()
            moment = datetime.fromisoformat(f"{day} {clock}")
            return moment.replace(tzinfo=_zone(named) if named else zone)
    if found := _CLOCK.fullmatch(text):
        day, hour, minute, half = found.groups()
        hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
        for form in _DAYS:
            with contextlib.suppress(ValueError):
                start = datetime.strptime(day.replace(",", "").replace("Sept ", "Sep "), form)
                return start.replace(hour=hours, minute=int(minute))
    return None


def _zone(name: str) -> tzinfo | None:
    if name in ("Z", "UTC"):
        return timezone.utc
    return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
