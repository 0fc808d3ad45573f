"""Read the worksheets of an .xlsx workbook as text, as they would be saved in a CSV file."""

import io
import re
import warnings
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import openpyxl

from autograder.common.errors import InputError

MAX_MEGABYTES = 50
"""The limit once unpacked. A gradebook of 5,000 students and 100 columns takes about 20."""


def read_worksheets(path: Path, data: bytes) -> dict[str, list[tuple[int, list[str | None]]]]:
    """Return the numbered rows of each visible worksheet, by its title.

    None stands for a formula whose value was never saved.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_MEGABYTES * 10**6:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of styles and extensions, which hold no values
                return _worksheets(data)
    except Exception as error:  # openpyxl has no one exception for a damaged file
        raise InputError(
            f"{path} is damaged, or is not an .xlsx workbook. Save it as .xlsx or CSV UTF-8."
        ) from error
    raise InputError(f"{path} unpacks to over {MAX_MEGABYTES} MB. Save the one sheet on its own.")


def _worksheets(data: bytes) -> dict[str, list[tuple[int, list[str | None]]]]:
    saved, typed = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only).worksheets
        for data_only in (True, False)
    )
    sheets = {}
    for values, formulas in zip(saved, typed, strict=True):
        if values.sheet_state == "visible":
            # Some exporters state a size that is smaller than the sheet.
            values.reset_dimensions()
            formulas.reset_dimensions()
            rows = enumerate(zip(values.rows, formulas.rows, strict=True), start=1)
            sheets[values.title] = [(n, list(map(_text, *row))) for n, row in rows if row[0]]
    return sheets


def _text(cell: Any, as_typed: Any) -> str | None:
    value = cell.value
    if value is None:
        return None if as_typed.data_type == "f" and cell.data_type == "n" else ""
    form = cell.number_format
    if isinstance(value, datetime):
        moment = (value + timedelta(seconds=0.5)).replace(microsecond=0)
        is_day = "h" not in form.lower() and str(moment).endswith("00:00:00")
        return str(moment.date() if is_day else moment)
    if type(value) not in (int, float):
        return str(value)
    if form.endswith("%"):
        return f"{value * 100:.15g}%"
    # A spreadsheet keeps 15 digits, and shows 7 as 007 under the format 000.
    return f"{value:.15G}".zfill(len(form) if re.fullmatch("0+", form) else 0)
