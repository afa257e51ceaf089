"""The examples in the manual's code blocks."""

import ast
import re
import shlex
import shutil
import subprocess
import sys

import pandas
import pytest

import egotrack as package
from tests.conftest import ROOT
from tests.test_follow import SEATS, TURN, film

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The others' examples speak of people, files or devices that the sample days do not have.
RUN_WHOLE = ["scan", "track", "tables", "export", "report", "render", "python", "cohort"]
BLOCK = re.compile(r"(<!-- not run -->\n)?^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def command_lines(page):
    for _, language, code in BLOCK.findall(page.read_text()):
        for line in code.replace("\\\n", " ").splitlines() if language == "sh" else []:
            if found := re.match(
                r"(?:egotrack|build/bin/egotrack|\./run(?! (?:demo|test|build|lint|bench|release)\b)) (.*)", line
            ):
                yield shlex.split(re.split(r" [|>&]", found[1])[0], comments=True)


@pytest.fixture
def run_page(egotrack, tmp_path, monkeypatch):
    """Runs a page's blocks in turn in the test's folder. Its Python blocks share their names, as a notebook's cells."""
    scripts = tmp_path / ".bin"
    scripts.mkdir()
    (scripts / "egotrack-cohort").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m egotrack.cohort "$@"\n')
    (scripts / "egotrack-cohort").chmod(0o700)
    path = f"{scripts}:{egotrack.program.parent}:{egotrack.env['PATH']}"
    for name, value in (egotrack.env | {"PATH": path, "PYTHONPATH": str(ROOT / "python")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)

    def run(name):
        page, names = ROOT / "docs" / f"{name}.md", {"pandas": pandas}
        blocks = [(language, code) for not_run, language, code in BLOCK.findall(page.read_text()) if not not_run]
        assert blocks
        for language, code in blocks:
            if language == "sh":
                subprocess.run(["bash", "-exc", code], check=True)
            else:
                exec(compile(code, page, "exec"), names)

    return run


@pytest.fixture(scope="module")
def footage(egotrack, days, tmp_path_factory):
    """What the pages take for granted."""
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(days[1], folder / "monday")
    shutil.copytree(days[2], folder / "tuesday")
    shutil.copytree(days[2], folder / "wearers" / "p01" / "monday")
    film(folder / "walk.mp4", SEATS, TURN[:4])
    egotrack("track", "monday", "tuesday", "walk.mp4", "-o", "study", cwd=folder)
    (folder / "card").symlink_to("monday")
    (folder / "steps.csv").write_text("study,start,steps\nanna,2024-05-07 09:00:00,80\n")
    for wearer in ("anna", "ben"):
        shutil.copytree(folder / "study", folder / wearer)
    return folder


def test_every_command_line_parses(egotrack, tmp_path):
    lines = {tuple(words): page.name for page in PAGES for words in command_lines(page)}
    assert len(lines) > 50
    for number, (words, page) in enumerate(lines.items()):
        (empty := tmp_path / str(number)).mkdir()  # Where it soon stops, for want of its files.
        env = egotrack.env | {"EGOTRACK_MODEL_MIRROR": empty.as_uri()}
        done = subprocess.run([egotrack.program, *words], cwd=empty, env=env, capture_output=True, text=True)
        assert done.returncode >= 0 and not re.search("--help|Write it as", done.stderr), (page, words, done.stderr)


def test_every_command_is_shown_at_work(egotrack):
    commands = re.findall(r"^  (\w+)  ", egotrack("--help").stdout, re.MULTILINE)
    shown = {words[0] for page in PAGES[1:] for words in command_lines(page)}
    assert len(commands) > 10 and set(commands) <= shown


def test_every_python_block_parses():
    blocks = [code for page in PAGES for _, language, code in BLOCK.findall(page.read_text()) if language == "python"]
    assert all(ast.parse(code).body for code in blocks) and blocks


@pytest.mark.parametrize("page", RUN_WHOLE)
def test_a_page_runs(run_page, footage, tmp_path, page):
    for entry in footage.iterdir():
        if entry.name != "study":
            (tmp_path / entry.name).symlink_to(entry)
        elif page not in ("track", "cohort"):  # These begin one.
            shutil.copytree(entry, tmp_path / "study")
    run_page(page)


def test_the_tutorial_runs_and_tells_the_truth(run_page, sample_day, sample_study, tmp_path):
    (tmp_path / "sample-day").symlink_to(sample_day)
    shutil.copytree(sample_study, tmp_path / "my-study")  # Its `track` is then quick.
    first = package.Study(sample_study)
    assert len(first.events) == 4 and list(first.people.kind) == ["companion"] * 2 and first.people.encounters[0] == 1

    run_page("tutorial")
    study = package.Study(tmp_path / "my-study")
    assert list(study.encounters.name) == ["Eileen", "Eileen", "Grace"]
    assert str(study.encounters.start[0]) == "2024-05-06 09:01:00", "Eileen is the one in the café"
    assert len(list(tmp_path.glob("shareable-day/*.jpg"))) == 70 - 14
