"""The packages of a conda environment, as its conda-meta folder records them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    build: str
    licence: str  # An SPDX expression, or empty.
    needs: tuple[str, ...]
    files: tuple[str, ...]  # Relative to the environment.
    info: Path  # Its licence texts and its recipe, in conda's cache.


def packages_in(environment: Path) -> dict[str, Package]:
    records = (json.loads(file.read_text()) for file in sorted(environment.glob("conda-meta/*.json")))
    return {
        record["name"]: Package(
            name=record["name"],
            version=record["version"],
            build=record["build"],
            licence=record.get("license") or "",
            needs=tuple(re.split(r"[ <>=!~\[]", need)[0] for need in record["depends"]),
            files=tuple(record["files"]),
            info=Path(record.get("extracted_package_dir", ""), "info"),
        )
        for record in records
    }


def required_by(names: Iterable[str], packages: dict[str, Package], beyond: Iterable[str] = ()) -> list[Package]:
    """These packages and all that they need, without what is needed only through those `beyond`."""
    found: dict[str, Package] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name not in found and name not in beyond and not name.startswith("__"):  # __glibc is the system's.
            found[name] = packages[name]
            waiting += packages[name].needs
    return list(found.values())
