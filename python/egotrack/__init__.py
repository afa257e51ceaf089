"""Who was there, when and for how long, from wearable-camera photos and first-person video.

    study = egotrack.track(["monday", "tuesday"], "study")
    study.encounters  # A pandas DataFrame.

Each function runs the `egotrack` command of its name, whose defaults and results it has.
"""

from typing import TYPE_CHECKING

from egotrack._commands import export, follow, redact, scan, track
from egotrack._errors import BadFilesWarning, Error, UsageError
from egotrack._program import Progress, Summary, program_version
from egotrack._study import Study
from egotrack._tables import read_table
from egotrack._timeline import Timeline

__all__ = [
    "BadFilesWarning",
    "Error",
    "Progress",
    "Study",
    "Summary",
    "Timeline",
    "UsageError",
    "export",
    "follow",
    "read_table",
    "redact",
    "scan",
    "track",
]

__version__: str

if not TYPE_CHECKING:  # A type checker would take any name for an attribute.

    def __getattr__(name: str) -> str:
        if name == "__version__":
            return program_version()
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
