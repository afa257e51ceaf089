"""Fixtures for end-to-end tests of build/bin/egotrack."""

import json
import os
import shutil
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, MORNING, RIGHT, SAMPLE_DAY, Event, Visit, compose
from sample.settings import cafe
from tests.exported import track_talk
from tests.pages import Tab

ROOT = Path(__file__).parent.parent


def tables_of(study):
    return {name: (study / f"{name}.csv").read_bytes() for name in ("people", "encounters", "events", "sightings")}


class Egotrack:
    """Runs the program in a home of its own, and with the bundled models, so that nothing is downloaded."""

    program = ROOT / "build" / "bin" / "egotrack"

    def __init__(self, home):
        self.env = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}
        self.env["EGOTRACK_MODELS"] = "bundled"

    def __call__(self, *arguments, status=0, env=None, cwd=None):
        """The finished process, which must have ended with `status`."""
        command = [self.program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=self.env | (env or {}), cwd=cwd)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def refusal(self, *arguments, status=1, **options):
        """The one line with which the program turns the request down."""
        [line] = self(*arguments, status=status, **options).stderr.splitlines()
        return line


@pytest.fixture(scope="session")
def egotrack(tmp_path_factory):
    return Egotrack(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real footage and models in ../shared")
    return folder


# Scenes and studies are made once for all tests: copy one before changing it. `compose` makes other scenes.


@pytest.fixture(scope="session")
def chat(tmp_path_factory):
    """Eight photos of one event, with both people in each."""
    event = Event(cafe, 8, [Visit(COLLINS, LEFT), Visit(HOPPER, RIGHT)])
    return compose(tmp_path_factory.mktemp("scenes") / "chat", [event])


@pytest.fixture(scope="session")
def sample_day(tmp_path_factory):
    return compose(tmp_path_factory.mktemp("scenes") / "sample-day", SAMPLE_DAY)


@pytest.fixture(scope="session")
def chat_study(egotrack, chat, tmp_path_factory):
    study = tmp_path_factory.mktemp("studies") / "chat"
    egotrack("track", chat, "-o", study)
    return study


@pytest.fixture(scope="session")
def sample_study(egotrack, sample_day, tmp_path_factory):
    study = tmp_path_factory.mktemp("studies") / "sample"
    egotrack("track", sample_day, "-o", study)
    return study


@pytest.fixture(scope="session")
def days(tmp_path_factory):
    """Monday, Tuesday and Wednesday, of four, three and two photos with both people."""
    folder, visits = tmp_path_factory.mktemp("days"), [Visit(COLLINS, LEFT), Visit(HOPPER, RIGHT)]
    return [
        compose(folder / name, [Event(cafe, 4 - day, visits)], seed=day, start=MORNING + timedelta(days=day))
        for day, name in enumerate(["monday", "tuesday", "wednesday"])
    ]


@pytest.fixture(scope="session")
def two_days_study(egotrack, days, tmp_path_factory):
    study = tmp_path_factory.mktemp("studies") / "study"
    egotrack("track", *days[:2], "-o", study)
    return study


@pytest.fixture(scope="session")
def talk_study(egotrack, tmp_path_factory):
    return track_talk(egotrack, tmp_path_factory.mktemp("talk"))


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium")
    if not program:
        pytest.skip("needs Chromium on PATH, as `chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def browser_tab(browser):
    return browser.new_page(viewport={"width": 1280, "height": 800})


@pytest.fixture
def page(browser_tab):
    """The one tab that all tests share, which must break no rule of its content security policy."""
    tab = Tab(browser_tab)
    yield tab
    tab.leave()
