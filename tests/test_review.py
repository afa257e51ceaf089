"""egotrack review: its page in a real browser, and its server."""

import http.client
import json
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from scipy.stats import binomtest

from sample.portraits import COLLINS
from sample.scenes import LEFT, Event, Visit, compose
from tests.pages import ODD_NAMES, contents, table
from tests.test_things import cafe_with_poster


class Review:
    """A running review of a study."""

    def __init__(self, egotrack, study, *options, env=None):
        command = [egotrack.program, "review", study, "--json", *options]
        quiet = {name: value for name, value in egotrack.env.items() if "DISPLAY" not in name}
        self.study = study
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=quiet | (env or {})
        )
        self.address = self.process.stderr.readline().removeprefix("Review: ").strip()
        self.port, self.root = urlsplit(self.address).port, urlsplit(self.address).path

    def ask(self, path, body=None, root=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {"Content-Type": "application/json"} | headers
        connection.request("POST" if body else "GET", (root or self.root) + path, body and json.dumps(body), headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def json(self, path):
        return json.loads(self.ask(path).body)

    def stop(self):
        """As by Ctrl-C. Gives the summary."""
        self.process.send_signal(signal.SIGINT)
        summary, complaint = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, complaint
        return json.loads(summary)


@pytest.fixture
def review(egotrack, tmp_path):
    """Starts a review of a copy of a study."""
    started = []

    def start(study, *options, **more):
        copy = study if study.is_relative_to(tmp_path) else shutil.copytree(study, tmp_path / "study")
        started.append(Review(egotrack, copy, *options, **more))
        return started[-1]

    yield start
    for one in started:
        one.process.kill()
        one.process.communicate()


def people(study, *columns):
    return [tuple(row[column] for column in columns) for row in table(study, "people")]


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


def test_names_and_roles_are_typed_and_stay_text(page, review, chat_study):
    running = review(chat_study)
    page.open(running.address)
    for number, (name, role) in enumerate((ODD_NAMES[:2], ODD_NAMES[2:]), start=1):
        page.press("p", "/")
        page.page.keyboard.type(f"person {number}")
        page.press("Escape", "j", "Enter")
        page.enter("n", name)
        page.enter("r", role)
        assert (page.text("h1"), page.text(".facts bdi")) == (name, role)
    page.press("h")
    assert all(name in page.text() for name in ODD_NAMES)

    assert running.stop()["decisions"] == 4
    assert people(running.study, "name", "role") == [ODD_NAMES[:2], ("'=1+1", ODD_NAMES[3])]
    page.open(running.study / "report.html")
    assert set(page.texts(".person bdi")) == set(ODD_NAMES)


def test_a_mirror_and_a_thing_are_no_company_and_the_tables_follow_while_it_runs(page, review, chat_study):
    running = review(chat_study)
    page.open(running.address, "person/1")
    page.press("r", "Enter")
    page.open(running.address, "person/2")
    page.press("x", "o")
    assert page.texts(".shares b")[-1] == "100%"
    wait_until(lambda: people(running.study, "kind") == [("mirror",), ("thing",)])
    page.press("Control+z")
    assert page.texts(".person .name") == ["Person 2"]


def test_faces_and_tracks_are_split_off_merged_and_undone(page, review, sample_study):
    running = review(sample_study)
    before = people(sample_study, "person", "photos_in_view")
    page.open(running.address, "person/1")
    faces, in_first_track = page(".face").count(), page(".strip").first.locator(".face").count()
    page.press("j", "j", "j", "Space")  # Past the day and the encounter, to the first track.
    page(".face").last.click()
    assert "1 track and 1 face of Person 1" in page.text(".selection")
    page.press("s")
    assert page(".face").count() == faces - in_first_track - 1

    newcomer = max(person["number"] for person in running.json("contents")["people"])
    page.enter("m", str(newcomer))
    assert page(".face").count() == faces
    page.press("u")
    assert page(".face").count() == faces - in_first_track - 1
    page.press("h")
    page.click(".decision.applied button")
    assert page(".decision.undone").count() == 2
    running.stop()
    assert people(running.study, "person", "photos_in_view") == before


def test_the_most_valuable_question_comes_first_and_one_key_answers_it(egotrack, page, review, tmp_path):
    day = compose(tmp_path / "day", [Event(cafe_with_poster, 10, [Visit(COLLINS, LEFT)])])
    egotrack("track", day, "-o", tmp_path / "study")
    running = review(tmp_path / "study")
    first = running.json("contents")["questions"][0]
    page.open(running.address)
    page.press("q")
    assert page.text(".question h2") == "Is this a person?"
    assert page.text(".side .who") == f"Thing {first['person']}"
    assert page.pictures(".side .screen img") == [(640, 480)]
    page.press("y")
    assert page(f'[data-question="{first["id"]}"]').count() == 0
    running.stop()
    assert people(running.study, "kind") == [("companion",)] * 2


def test_a_refused_edit_says_why(page, review, chat_study):
    running = review(chat_study)
    page.open(running.address, "person/1")
    assert (
        running.ask("edit", {"revision": running.json("revision"), "kind": "name", "person": 2, "text": "B"}).status
        == 200
    )
    page.enter("n", "A")
    assert "changed elsewhere" in page.text(".toast .trouble")
    assert [message[:40] for message in page.errors] == [page.text(".toast")[:40]]
    page.errors.clear()
    page.enter("n", "A")
    assert sorted(person["name"] for person in running.json("contents")["people"]) == ["A", "B"]


def test_an_encounters_ends_are_moved_on_the_full_frames(page, review, chat_study):
    running = review(chat_study)
    page.open(running.address, "encounter/1/0/0")
    assert page.pictures(".stage img") == [(640, 480)]
    for frame, key in ((2, "["), (5, "]")):
        page(".stage input").fill(str(frame - 1))
        page.press("ArrowRight")
        page(f'.stage [data-key="{key}"]:enabled').wait_for()
        page.press(key)
    running.stop()
    assert [(row["person"], row["minutes"]) for row in table(running.study, "encounters")] == [
        ("1", "2.000"),
        ("2", "4.000"),
    ]


def test_the_check_is_blind_gives_intervals_and_outlasts_a_new_analysis(egotrack, page, review, chat_study):
    running = review(chat_study)
    page.open(running.address, "check")
    page.press("0", "Backspace")
    frames = []
    for key in "22222014":
        assert page(".box, .avatar").count() == 0
        frames.append(int(page(".coding").get_attribute("data-frame")))
        page.press(key)
    assert sorted(frames) == list(range(8)) != frames
    page.click("main a", has_text="See the outcome")

    interval = binomtest(6, 7).proportion_ci(method="wilson")
    label, precision, recall, _, bias = page.texts("tbody tr:first-child td")[:5]
    assert (label, precision) == ("In company", f"0.86 ({interval.low:.2f} to {interval.high:.2f})")
    assert recall.startswith("1.00") and bias.startswith("+34 s")

    assert running.stop()["coded_frames"] == 8
    outcome = contents(running.study / "report.html")["check"]
    assert "random sample of 7 photos" in outcome["sample"]
    egotrack("track", "-o", running.study, "--companion-seconds", 600, "--reach", 10)
    again = contents(running.study / "report.html")["check"]
    assert again["rows"][0]["recall"][0] == "0.00" and again["rows"][2] == outcome["rows"][2]


def test_the_server_answers_only_its_own_page(review, chat_study):
    running = review(chat_study)
    home = running.ask("")
    assert home.status == 200 and re.fullmatch("/[0-9a-f]{32}/", running.root)
    assert (
        "default-src 'none'" in home.headers["Content-Security-Policy"]
        and "unsafe" not in home.headers["Content-Security-Policy"]
    )
    assert running.ask("photo/0/0").headers["Cache-Control"] == "no-store"
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines() if line.split()[3] == "0A"]
    assert [address for address in listening if address.endswith(f":{running.port:04X}")] == [
        f"0100007F:{running.port:04X}"
    ]

    edit = {"revision": running.json("revision"), "kind": "name", "person": 1, "text": "A"}
    for path, body in (("full/0/0", None), ("edit", edit)):
        assert running.ask(path, body, root="/").status == 403
        assert running.ask(path, body, root=f"/{'0' * 32}/").status == 403
        assert running.ask(path, body, Host=f"example.test:{running.port}").status == 403
        assert running.ask(path, body, Origin="http://example.test").status == 403
        assert running.ask(path, body, Origin="null").status == 403
    assert running.ask("edit", edit, **{"Content-Type": "text/plain"}).status == 415
    for path in (
        "study.db",
        "../study.db",
        "full/0/8",
        "full/1/0",
        "full/0/-1",
        "full/0/0/",
        "face/0/99/0",
        "strip/0/4294967296",
    ):
        assert running.ask(path).status == 404, path
    for wrong in (
        {"kind": "forget"},
        {"person": 99},
        {"person": "1"},
        {"kind": "split", "tracks": [[7, 7]]},
        {"kind": "split", "onwards": [[0, -1, 0]]},
    ):
        assert running.ask("edit", edit | wrong).status == 400, wrong
    assert running.stop()["decisions"] == 0


def test_withdrawn_photos_are_never_served_and_kept_ones_need_no_footage(egotrack, review, chat, tmp_path):
    folder = shutil.copytree(chat, tmp_path / "chat")
    egotrack("track", folder, "-o", tmp_path / "study")
    running = review(tmp_path / "study")
    first = running.json("contents")["people"][0]["encounters"][0]["photos"][0]
    paths = (f"full/0/{first}", f"photo/0/{first}", f"face/0/0/{first}")
    assert [running.ask(path).status for path in paths] == [200] * 3

    egotrack("exclude", running.study, sorted(folder.glob("*.jpg"))[first])
    assert [running.ask(path).status for path in paths] == [404] * 3
    assert "1 photo was withdrawn" in " ".join(running.json("contents")["notices"])

    kept = running.json("contents")["people"][0]["encounters"][0]["photos"][0]
    assert running.ask(f"full/0/{kept}").body != running.ask(f"photo/0/{kept}").body
    folder.rename(tmp_path / "unplugged")
    assert running.ask(f"full/0/{kept}").body == running.ask(f"photo/0/{kept}").body


def test_it_opens_a_browser_without_showing_the_secret_to_other_users(review, chat_study, tmp_path):
    opener = tmp_path / "xdg-open"
    opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    opener.chmod(0o700)
    running = review(chat_study, env={"DISPLAY": "none", "PATH": str(tmp_path)})
    wait_until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
    file = Path((tmp_path / "opened").read_text().strip())
    assert file.parent == running.study and running.address in file.read_text()
    running.stop()
    assert not file.exists()


def test_a_taken_port_and_a_missing_study_get_one_line(egotrack, review, chat_study, tmp_path):
    running = review(chat_study)
    assert "--port" in egotrack.refusal("review", running.study, "--port", running.port, "--no-browser")
    assert "holds no study" in egotrack.refusal("review", tmp_path / "nothing", "--no-browser")
