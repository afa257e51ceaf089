"""Time how long Chromium takes to open a report, and to turn to its other pages.

    python -m bench.report REPORT.html

Each opening is in a new tab with nothing cached, and ends when the first screen has been painted.
"""

import argparse
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

RUNS = 5
PLACES = ("people", "person/1", "day/0", "about")

# The clock starts when the browser is given the address.
PAINTED = """async (place) => {
  const start = place ? performance.now() : 0;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  if (place) location.hash = `#/${place}`;
  do await frame(); while (document.querySelector('main')?.ariaBusy !== 'false');
  await frame();
  return (performance.now() - start) / 1000;
}"""


def seconds_to_show(page: Page, report: Path) -> list[float]:
    page.goto(report.resolve().as_uri())
    return [page.evaluate(PAINTED, place) for place in ("", *PLACES)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    report = parser.parse_args().report
    runs = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(RUNS):
            with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                runs.append(seconds_to_show(page, report))
    for name, times in zip(("opening", *PLACES), zip(*runs, strict=True), strict=True):
        print(f"{name}: {median(times):.2f} s (from {min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    main()
