"""A command, as someone at a Python prompt meets it."""

import logging
import warnings
from collections.abc import Mapping, Sequence

from egotrack._errors import BadFilesWarning
from egotrack._program import Progress, Summary, as_options, run
from egotrack._progress import showing


def call(command: str, words: Sequence[str], keywords: Mapping[str, object], progress: Progress | bool) -> Summary:
    """Shows the progress, logs the notices and warns of bad files."""
    with showing(progress) as shown:
        summary = run(command, words, as_options(keywords), shown)
    for notice in summary.get("notices", ()):
        logging.getLogger("egotrack").warning(notice)
    if "failure" in summary:
        bad = [*summary.get("failed", ()), *summary.get("partial", ())]
        first = f" The first is {bad[0]['file']}: {bad[0]['cause']}" if bad else ""
        warnings.warn(summary["failure"] + first, BadFilesWarning, stacklevel=3)
    return summary
