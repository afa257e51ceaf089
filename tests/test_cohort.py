"""`egotrack-cohort`, against plain runs."""

import json
import shutil
import stat
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from distributed import LocalCluster

import egotrack as package
from egotrack import cohort
from tests.conftest import ROOT, tables_of
from tests.processes import wait_until_gone


@pytest.fixture(autouse=True)
def _environment(egotrack, monkeypatch):
    for name, value in (egotrack.env | {"PYTHONPATH": str(ROOT / "python")}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def scheduler():
    """Threads are quicker to start than processes, and the program is a process either way."""
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster.scheduler_address


def wearers_of(folder, **days_by_wearer):
    for wearer, days in days_by_wearer.items():
        (folder / "wearers" / wearer).mkdir(parents=True, exist_ok=True)
        for day in days:
            shutil.copytree(day, folder / "wearers" / wearer / day.name)
    return folder / "wearers"


def tracked(summary):
    return {wearer["name"]: wearer["tracked"] for wearer in summary["wearers"]}


def program_at_work(run):
    """The first that tracks a part."""
    while run.poll() is None:
        for process in psutil.Process(run.pid).children(recursive=True):
            with suppress(psutil.Error):
                if any(word.startswith("--output") and word.endswith("-part") for word in process.cmdline()):
                    return process
        time.sleep(0.05)
    raise AssertionError(run.communicate())


def test_two_workers_give_the_tables_of_a_plain_run_although_one_is_killed(days, two_days_study, tmp_path):
    wearers, output = wearers_of(tmp_path, ann=days[:2], ben=days[2:]), tmp_path / "cohort"
    command = [sys.executable, "-m", "egotrack.cohort", wearers, "-o", output, "--workers", "2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        program = program_at_work(run)
        worker = program.parent()
        sockets = [*psutil.Process(run.pid).net_connections(), *worker.net_connections()]
        worker.kill()
        wait_until_gone(program)
        summary = json.loads(run.communicate()[0])

    assert run.returncode == 0
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    assert tracked(summary) == {"ann": ["monday", "tuesday"], "ben": ["wednesday"]}
    assert tables_of(output / "studies" / "ann") == tables_of(two_days_study)
    assert stat.S_IMODE(output.stat().st_mode) == 0o700 and not (output / "parts").exists()
    people = package.read_table(output / "tables" / "people.csv")
    assert list(people.study) == ["ann", "ann", "ben", "ben"]


def test_a_second_run_does_only_what_is_left(egotrack, scheduler, days, tmp_path, monkeypatch):
    wearers, output = wearers_of(tmp_path, ben=days[1:2]), tmp_path / "cohort"
    cohort.run(wearers, output, scheduler=scheduler, companion_photos=2)
    package.Study(output / "studies" / "ben").name(1, "NA")
    plain = shutil.copytree(output / "studies" / "ben", tmp_path / "plain")

    wearers_of(tmp_path, ann=days[2:], ben=days[2:])
    monkeypatch.setenv("EGOTRACK_MODELS", str(tmp_path / "no models"))
    summary = cohort.run(wearers, output, scheduler=scheduler)
    assert tracked(summary) == {"ann": ["wednesday"], "ben": ["wednesday"]} and summary["models"] == "bundled"
    egotrack("track", wearers / "ben" / "wednesday", "-o", plain)
    assert tables_of(output / "studies" / "ben") == tables_of(plain)
    assert egotrack.json("track", "-o", output / "studies" / "ann")["settings"]["companion-photos"] == 2


def test_a_renamed_wearer_is_never_tracked_afresh(scheduler, days, tmp_path):
    wearers, output = wearers_of(tmp_path, ann=days[2:], **{"$RECYCLE.BIN": []}), tmp_path / "cohort"
    studies = output / "studies"
    assert tracked(cohort.run(wearers, output, scheduler=scheduler)) == {"ann": ["wednesday"]}
    (wearers / "ann").rename(wearers / "p07")
    with pytest.raises(package.Error, match=r"no study of p07.* called ann.*rename their study"):
        cohort.run(wearers, output, scheduler=scheduler)
    assert not (studies / "p07").exists()

    shutil.copytree(studies / "ann", studies / "p07")
    summary = cohort.run(wearers, output, scheduler=scheduler)
    assert (tracked(summary), summary["studies_without_wearer"]) == ({"p07": []}, [str(studies / "ann")])


def test_a_stray_photo_that_comes_or_goes_leaves_the_inputs_as_they_were(scheduler, days, tmp_path):
    wearers, output = wearers_of(tmp_path, ann=days[2:], ben=days[2:]), tmp_path / "cohort"
    stray = shutil.copy(min(days[0].glob("*.jpg")), wearers / "ben" / "consent.jpg")
    cohort.run(wearers, output, scheduler=scheduler)
    before = tables_of(output / "studies" / "ann")
    stray.rename(wearers / "ann" / stray.name)
    ann, ben = cohort.run(wearers, output, scheduler=scheduler)["wearers"]
    assert (ann["failed"], ben["failed"]) == ([], [])
    assert any("consent.jpg" in notice for notice in ann["notices"])
    assert tables_of(output / "studies" / "ann") == before


def test_failures_cost_only_themselves(scheduler, days, tmp_path, capsys, monkeypatch):
    wearers, output = wearers_of(tmp_path, ann=[], ben=days[1:]), tmp_path / "cohort"
    (wearers / "ben" / "broken.mp4").write_bytes(b"no video")
    track = cohort.Tasks.track

    def fail_on_tuesday(tasks, part):
        if part.endswith("2.egotrack-part"):
            raise package.Error("The disk is full.")
        return track(tasks, part)

    arguments = [str(wearers), "-o", str(output), "--scheduler", scheduler, "--json"]
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with monkeypatch.context() as patch:
        patch.setattr(cohort.Tasks, "track", fail_on_tuesday)
        fail_on_tuesday.__name__ = "track"
        assert cohort.main(arguments) == 1
    ann, ben = json.loads(capsys.readouterr().out)["wearers"]
    assert ann["study"] is None and len(ann["failed"]) == 1
    assert ben["tracked"] == ["broken", "wednesday"]
    assert [part.name for part in (output / "parts").glob("*/*")] == ["2.egotrack-part"]
    video, day = ben["failed"]
    assert video["file"].endswith("broken.mp4") and "tuesday is left out: The disk is full." in day["cause"]

    assert tracked(cohort.run(wearers, output, scheduler=scheduler)) == {"ann": [], "ben": ["tuesday"]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["extra"], "extra was not expected"),
        (["--trace", "t"], "for one study"),
        (["--max-gap", "-1"], "max-gap"),
        (["--tables", "peeple"], "peeple"),
        (["-o", "wearers/out"], "inside"),
    ],
)
def test_wrong_usage_is_one_line(scheduler, days, tmp_path, monkeypatch, capsys, arguments, cause):
    wearers_of(tmp_path, ann=days[2:], ben=days[2:])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert cohort.main(["wearers", "-o", "cohort", "--scheduler", scheduler, *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line and not list(tmp_path.glob("cohort/studies/*"))
