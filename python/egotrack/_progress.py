"""A bar with the time remaining, on a terminal or in a notebook."""

import html
import io
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from egotrack._program import Progress


class _NotebookLine(io.StringIO):
    """Takes a terminal's place for tqdm, whose own bar for notebooks needs ipywidgets."""

    def __init__(self) -> None:
        from IPython.display import display

        super().__init__()
        self.share = 0.0
        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> int:
        line = text.strip()
        drawn = f'<progress value="{self.share:.3f}"></progress> {html.escape(line)}' if line else ""
        self._handle.update({"text/plain": line, "text/html": drawn}, raw=True)
        return len(text)


class _StageBar:
    def __init__(self, in_notebook: bool) -> None:
        self._cell = _NotebookLine() if in_notebook else None
        self._stage = ""
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if stage != self._stage or done >= total:
            self.close()
        if done >= total:
            return
        if self._cell:
            self._cell.share = done / total
        if self._bar is None:
            pattern = "{desc} " + ("" if self._cell else "|{bar:24}| ") + "{percentage:.0f}%, {remaining} left"
            self._stage = stage
            self._bar = tqdm(desc=stage, total=total, initial=done, leave=False, file=self._cell, bar_format=pattern)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


@contextmanager
def showing(progress: Progress | bool) -> Iterator[Progress | None]:
    """The user's own function, or for True a bar wherever someone can see it. The bar is wiped at the end."""
    in_notebook = "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython() is not None
    if callable(progress):
        yield progress
    elif progress and (in_notebook or (sys.stderr and sys.stderr.isatty())):
        with closing(_StageBar(in_notebook)) as bar:
            yield bar
    else:
        yield None
