"""Name the formats that students hand in and that the grader does not read, or not wholly."""

import re

_BY_START = {
    rb"%PDF": "a PDF",
    rb"PK\x03\x04": "a zip archive",
    rb"Rar!": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"\{\\rtf": "rich text (RTF)",
    rb"(?i)\W*<(!doctype html|html)": "an HTML page",
}
_BY_SUFFIX = {
    ".md .markdown .rmd .qmd": "Markdown",
    ".html .htm .mhtml": "an HTML page",
    ".doc .docx .odt .pages": "a Word or other text document",
    ".tex": "LaTeX",
    ".rst": "reStructuredText",
    ".asciidoc": "AsciiDoc",
    ".tar": "a tar archive",
    ".dbc": "a Databricks archive",
}
_SCRIPTS = {
    r"(?m)^app = marimo\.App\(": "a marimo notebook",
    r"\A\s*# Databricks notebook source": "a Databricks export",
    r"(?m)^```\{?(python|code-cell).*\n(def|import) ": "Markdown",
}


def unread_format(data: bytes, suffix: str) -> str:
    """Return what a file is, if it is neither a notebook nor a script. Otherwise return ""."""
    named = (name for suffixes, name in _BY_SUFFIX.items() if suffix.lower() in suffixes.split())
    known = (name for start, name in _BY_START.items() if re.match(start, data[:200]))
    return next(named, "") or next(known, "")


def script_format(text: str) -> str:
    """Return the tool that wrote a script, if it keeps code or prose in a form of its own."""
    return next((name for mark, name in _SCRIPTS.items() if re.search(mark, text)), "")


def has_git_conflict(data: bytes) -> bool:
    return bool(re.search(rb"(?m)^<{7} ", data) and re.search(rb"(?m)^>{7} ", data))
