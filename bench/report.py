"""Time how long Chromium takes to open a report, and to turn to its other pages.

    python -m bench.report REPORT.html

Each opening is in a new tab with nothing cached, and ends when the first screen has been painted. The pages are
opened one after another, so the first that has photos also waits for the rest of the file.
"""

import argparse
import shutil
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import CDPSession, Page, sync_playwright

RUNS = 3
SETTLING_S = 5  # For the browser and the tab to finish starting.
PLACES = ("overview", "people", "person/1", "day/0")

PAINTED = """async () => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  do await frame(); while (document.querySelector('main')?.ariaBusy !== 'false');
  await frame();
}"""


def clocks(browser: CDPSession) -> tuple[float, float]:
    """Wall time, and the CPU time of all the browser's processes."""
    return time.perf_counter(), sum(one["cpuTime"] for one in browser.send("SystemInfo.getProcessInfo")["processInfo"])


def seconds_to_show(browser: CDPSession, page: Page, address: str) -> tuple[float, float]:
    before = clocks(browser)
    page.goto(address, wait_until="commit")
    page.evaluate(PAINTED)
    after = clocks(browser)
    return after[0] - before[0], after[1] - before[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    report = parser.parse_args().report.resolve().as_uri()
    times: dict[str, list[tuple[float, float]]] = {place: [] for place in PLACES}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        session = browser.new_browser_cdp_session()
        for _ in range(RUNS):
            with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                page.set_default_timeout(0)
                time.sleep(SETTLING_S)
                for place in PLACES:
                    times[place].append(seconds_to_show(session, page, f"{report}#/{place}"))
    for place, runs in times.items():
        wall_s, cpu_s = map(median, zip(*runs, strict=True))
        print(f"{place}: {wall_s:.2f} s, and {cpu_s:.2f} s of CPU time")


if __name__ == "__main__":
    main()
