"""Put a build's files in place, without losing anybody's work."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.common.files import replace_file

MANIFEST = ".bellmark-built.json"
"""The hash of each file as it was built. Every output folder has one."""


class Bundle(NamedTuple):
    """What a route builds. Paths are relative to the output folder."""

    files: dict[str, bytes]
    handed_out: dict[str, bytes]
    """The files as students will get them."""
    student_folder: str | None = None
    """The folder that is given to students as it is, if there is one."""


def inside(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip whose bytes depend on the files alone. Scripts in it are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes are ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_files(out: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write the files, skipping any that were edited since the last build. Return those paths."""
    manifest = out / MANIFEST
    built = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    skipped = []
    for name, content in files.items():
        path = out / name
        if path.exists() and _digest(path.read_bytes()) not in (built.get(name), _digest(content)):
            skipped.append(path)
        else:
            replace_file(path, content)
            built[name] = _digest(content)
    replace_file(manifest, json.dumps(built, indent=1).encode())
    return skipped


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
