"""Exported tables as DataFrames, typed by the data dictionary beside them."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from egotrack._errors import Error
from egotrack._program import PathLike

if TYPE_CHECKING:
    import pandas as pd

# A bare NA is unknown, and a quoted one is someone's name. pandas cannot tell them apart, so the second stands aside.
_QUOTED_NA = re.compile(rb'"NA"(?<![^,\n]"NA")(?![^,\r\n])')
_STAND_IN = "\uffffNA"
_GUARD = r"^'([ \t\r\n']*[=+@-])"  # What keeps a spreadsheet from running a cell.
_DTYPES = {"integer": "Int64", "number": "float64"}


def read_table(file: PathLike) -> pd.DataFrame:
    """A table that `export --to tables` or `egotrack-cohort` wrote, with the types in the dictionary.csv beside it.

    Text is as it was typed. A time of day is joined with its date. As footage may lack dates, the time of day also
    stays as a timedelta: `start_clock` beside `start`.
    """
    import pandas as pd

    file = Path(file)
    text = file.read_bytes()
    types = _types_of(file)
    table = pd.read_csv(
        io.BytesIO(_QUOTED_NA.sub(f'"{_STAND_IN}"'.encode(), text)),
        dtype={column: _DTYPES.get(kind, "string") for column, kind in types.items()},
        keep_default_na=False,
        na_values=["NA"],
        float_precision="round_trip",
    )
    for column, kind in types.items():
        if kind == "text":
            table[column] = _as_typed(table[column])
        elif kind in ("date", "datetime", "utc"):
            table[column] = pd.to_datetime(table[column], format="ISO8601", utc=kind == "utc").dt.as_unit("ns")
    for column in (column for column, kind in types.items() if kind == "time"):
        clock = pd.to_timedelta(table[column]).dt.as_unit("ns")
        table[column] = table[f"{column}_date" if f"{column}_date" in types else "date"] + clock
        table.insert(list(table.columns).index(column) + 1, f"{column}_clock", clock)
    return table


def _types_of(file: Path) -> dict[str, str]:
    """By column."""
    dictionary = file.parent / "dictionary.csv"
    if not dictionary.is_file():
        raise Error(
            f"{file} has no dictionary.csv beside it to give its types. Read a table of `export --to tables`, "
            "or open a study's own with egotrack.Study."
        )
    with dictionary.open(encoding="utf-8", newline="") as rows:
        types = {row["column"]: row["type"] for row in csv.DictReader(rows) if row.get("table") == file.stem}
    if not types:
        raise Error(f"{dictionary} describes no table {file.stem}. Keep the name that the export gave to {file.name}.")
    return types


def _as_typed(texts: pd.Series[str]) -> pd.Series[str]:
    guarded = texts.str.startswith("'", na=False)
    return texts.mask(guarded, texts[guarded].str.replace(_GUARD, r"\1", regex=True)).replace(_STAND_IN, "NA")
