"""Read submission times as the platforms write them."""

import contextlib
import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_ISO = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(\S*)")
# Brightspace drops the colon, so that 2:05 is "205", which strptime's %I%M would read otherwise.
_CLOCK = re.compile(r"(.*\d{4}),? (\d{1,2})[:_.]?(\d\d) ?([AP]M)?", re.IGNORECASE)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%A %d %B %Y", "%A %B %d %Y")
_HOURS_FROM_UTC = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "MSK": 3, "IDT": 3, "PKT": 5, "WIB": 7, "HKT": 8,
    "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8, "PST": -8, "PDT": -7,
    "MST": -7, "MDT": -6, "CDT": -5, "EST": -5, "EDT": -4, "ADT": -3, "NST": -3.5, "NDT": -2.5,
}  # fmt: skip
"""CST, IST, BST and AST are left out: each is in common use for more than one zone."""


def parse_time(
    text: str, zone: tzinfo | None = None, course_zone: tzinfo | None = None
) -> datetime | None:
    """Return None for what is not understood.

    Args:
        zone: For an ISO time that names none.
        course_zone: An abbreviation that it uses at that time is taken to mean it.
    """
    text = " ".join(text.split())
    with contextlib.suppress(ValueError, KeyError, OSError):
        if found := _ISO.fullmatch(text):
            day, clock, named = found.groups()
            moment = datetime.fromisoformat(f"{day} {clock}")
            return moment.replace(tzinfo=_zone(named, moment, course_zone) if named else zone)
    if found := _CLOCK.fullmatch(text):
        day, hour, minute, half = found.groups()
        hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
        for form in _DAYS:
            with contextlib.suppress(ValueError):
                start = datetime.strptime(day.replace(",", "").replace("Sept ", "Sep "), form)
                return start.replace(hour=hours, minute=int(minute))
    return None


def _zone(name: str, moment: datetime, course_zone: tzinfo | None) -> tzinfo | None:
    for fold in (0, 1):
        local = moment.replace(tzinfo=course_zone, fold=fold)
        if local.tzname() == name and (offset := local.utcoffset()) is not None:
            return timezone(offset)
    if name in _HOURS_FROM_UTC:
        return timezone(timedelta(hours=_HOURS_FROM_UTC[name]))
    if name[0] in "+-" and len(name) > 2:
        return datetime.strptime(name.ljust(5, "0"), "%z").tzinfo
    return ZoneInfo(name)
