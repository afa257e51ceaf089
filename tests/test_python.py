"""`import egotrack`, against the command. Here `egotrack` is the fixture that runs that, and `package` the package."""

import inspect
import os
import re
import shutil
import signal
import subprocess
import sys
from datetime import timedelta
from types import SimpleNamespace
from xml.etree import ElementTree

import pandas as pd
import psutil
import pytest
from PIL import Image

import egotrack as package
from egotrack import _progress
from tests.conftest import ROOT, tables_of
from tests.processes import wait_until_gone
from tests.test_follow import COLLINS, SEATS, TURN, face_of, film

ODD_NAMES = ["NA", "007", "=x", "'=x", "-dash", '<b>&"NA",', "[Zoë]"]


@pytest.fixture(autouse=True)
def _environment(egotrack, monkeypatch, tmp_path):
    for name, value in (egotrack.env | {"PYTHONPATH": str(ROOT / "python")}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study(two_days_study, tmp_path):
    return package.Study(shutil.copytree(two_days_study, tmp_path / "study"))


def test_importing_loads_no_heavy_library():
    code = "import sys, egotrack; print(egotrack.__version__, *{'pandas', 'numpy', 'tqdm', 'dask'} & set(sys.modules))"
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", subprocess.check_output([sys.executable, "-c", code], text=True))


@pytest.mark.parametrize("command", ["track", "follow", "redact", "scan", "export"])
def test_the_keywords_are_the_commands_options(egotrack, two_days_study, command):
    listed = re.findall(r"^ +(?:-\w, +)?--(?:no-)?([\w-]+)", egotrack(command, "--help").stdout, re.MULTILINE)
    options = set(listed) - {"help", "json", "progress-fd", "parts", "files"}  # A summary always lists the files.
    if command == "track":
        options -= egotrack.json("track", "-o", two_days_study)["settings"].keys() - {"method", "link"}
    _, *parameters = inspect.signature(getattr(package, command)).parameters
    assert {name.replace("_", "-") for name in parameters} - {"progress", "settings"} == options


def test_track_gives_the_commands_result_from_any_path(days, two_days_study, tmp_path, monkeypatch):
    shutil.copytree(days[0].parent, "-días")
    stages = []
    study = package.track(
        ["-días/monday", tmp_path / "-días/tuesday"], "-o [é]", progress=lambda *now: stages.append(now)
    )
    monkeypatch.chdir("/")

    assert tables_of(study.folder) == tables_of(two_days_study)
    assert study.summary["encounters"] == len(study.encounters) == 4
    assert any(done == total == 7 for _, done, total in stages)
    assert package.track([], study, companion_photos=2).summary["companions"] == 2
    assert [found["photos"] for found in package.scan(days[:2])["recordings"]] == [4, 3]


def test_tables_have_their_types(study):
    encounters = study.encounters
    assert encounters.start[0] == pd.Timestamp("2024-05-06 09:00") and encounters.end[0] == pd.Timestamp(
        "2024-05-06 09:02"
    )
    assert (encounters.person.dtype, encounters.minutes.dtype, encounters.name.dtype) == ("Int64", "float64", "string")
    assert encounters.name.isna().all()
    assert study.sightings.time.max() == pd.Timestamp("2024-05-07 09:01")
    assert study.table("epochs", epoch="1h").shape[0] == 2
    encounters.drop(encounters.index, inplace=True)
    assert len(study.encounters) == 4


def test_footage_without_times_or_people_has_the_same_types_and_a_timeline(study, tmp_path):
    (tmp_path / "NA").mkdir()
    for name in "ab":
        Image.effect_noise((64, 48), 60).save(tmp_path / "NA" / f"{name}.png")
        os.utime(tmp_path / "NA" / f"{name}.png", (0, 0))
    empty = package.track("NA", "empty")

    assert empty.encounters.empty and empty.encounters.dtypes.equals(study.encounters.dtypes)
    assert empty.events.dtypes.equals(study.events.dtypes)
    assert list(empty.events.recording) == ["NA"] and empty.events.start.isna().all()
    assert "NA, by frame" in empty.timeline().svg


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_stays_as_it_was_typed(study, name):
    study.name(1, name)
    assert study.people.name[0] == name and study.people.name[1] is pd.NA


def test_people_are_merged_and_drawn_as_text(study):
    study = package.track([], study, companion_photos=2)
    study.name(1, "<script>$x$")
    assert len(study.people) == 2
    study.merge("<script>$x$", 2)
    assert len(study.people) == 1
    study.undo()

    drawn = ElementTree.fromstring(f"<p>{study._repr_html_()}</p>")
    labels = [text.text for text in drawn.iterfind(".//{*}text") if text.get("x") == "0"]
    assert labels[:4] == ["2024-05-06, Monday", "Events", "<script>$x$", "Person 2"] and len(labels) == 8
    assert [file.name for file in study.export("mot", "out")] == ["monday.txt", "tuesday.txt"]


def test_an_epoch_may_be_a_timedelta(study):
    assert study.table("epochs", epoch=timedelta(minutes=5)).equals(study.table("epochs", epoch="5min"))


def test_a_timeline_is_saved_only_as_svg(study, tmp_path):
    with pytest.raises(package.UsageError, match=r"\.svg"):
        study.timeline().save("day.png")
    study.timeline().save("day.svg")
    assert [file.name for file in tmp_path.glob("day.*")] == ["day.svg"]


def test_a_table_is_never_read_without_its_types(study):
    people, *_ = study.export("tables", "tables")
    with pytest.raises(package.Error, match="no dictionary"):
        package.read_table("study/people.csv")
    with pytest.raises(package.Error, match="no table mine"):
        package.read_table(shutil.copy(people, "tables/mine.csv"))


def test_follow_and_redact(tmp_path):
    video = film(tmp_path / "-walk.mp4", SEATS, TURN[:4])
    followed = package.follow("-walk.mp4", "study", box=face_of(COLLINS), at=0, steer=False)
    assert followed.summary["start_box"] == face_of(COLLINS)
    assert list(followed.sightings.person) == [followed.summary["person"]] * 4

    summary = package.redact(video, "safe.mp4", study=followed, keep=1, sound=False)
    assert summary["masked_frames"] == summary["kept_frames"] == 4


def test_failures_are_ordinary_exceptions(study):
    with pytest.raises(ValueError, match="max-gap"):
        package.track([], study, max_gap=-1)
    with pytest.raises(package.UsageError, match="--max-gaps"):
        package.track([], study, max_gaps=1)
    with pytest.raises(package.UsageError, match="empty"):
        package.track("", "new")
    with pytest.raises(package.Error, match="nowhere"):
        package.track("nowhere", "new")
    with pytest.raises(FileNotFoundError):
        package.Study("nowhere")


def test_a_bad_file_is_a_warning_and_the_result_is_kept(study, tmp_path):
    (tmp_path / "broken.mp4").write_bytes(b"no video")
    with pytest.warns(package.BadFilesWarning, match="broken.mp4") as told:
        result = package.track("broken.mp4", study)
    assert told[0].filename == __file__
    assert len(result.people) == 2 and len(result.summary["failed"]) == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_program_ends_with_python_and_leaves_the_study_to_resume(sample_day, stop):
    code = """if True:
        import egotrack, signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        egotrack.track(sys.argv[1], "study", threads=1, progress=lambda *now: print(now, flush=True))"""
    with subprocess.Popen(
        [sys.executable, "-c", code, sample_day], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as python:
        python.stdout.readline()
        [program] = psutil.Process(python.pid).children()
        python.send_signal(stop)
        assert (b"KeyboardInterrupt" in python.communicate()[1]) == (stop == signal.SIGINT)
    wait_until_gone(program)
    with pytest.raises(package.Error, match="unfinished"):
        package.Study("study").table("people")

    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        package.track([], "study", progress=interrupt)
    assert not any(child.name() == "egotrack" for child in psutil.Process().children())


def test_a_notebook_gets_one_line_of_progress_as_text(monkeypatch):
    shown = []
    handle = SimpleNamespace(update=lambda bundle, raw: shown.append(bundle["text/html"]))
    ipython = SimpleNamespace(get_ipython=object, display=lambda *_, **__: handle)
    for name in ("ipykernel", "IPython", "IPython.display"):
        monkeypatch.setitem(sys.modules, name, ipython)
    with _progress.showing(True) as bar:
        bar("<monday>", 1, 4)
    assert shown[0].startswith('<progress value="0.250"></progress> &lt;monday&gt; 25%') and shown[-1] == ""
