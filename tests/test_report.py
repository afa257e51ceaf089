"""report.html, in a real browser."""

import shutil
from collections import Counter

import pytest

from tests.pages import ODD_NAMES, contents, table


def minutes(row, column="minutes"):
    return float(row[column])


def test_the_first_screen_says_who_was_there_and_for_how_long(page, sample_study):
    page.open(sample_study / "report.html")
    companions = [row for row in table(sample_study, "people") if row["kind"] == "companion"]
    companions.sort(key=minutes, reverse=True)
    assert page.texts(".person .name") == [f"Person {row['person']}" for row in companions]
    shown = [int(text.removesuffix(" min")) for text in page.texts(".person b")]
    assert shown == pytest.approx([minutes(row) for row in companions], abs=0.5)

    nobody = sum(minutes(row, "nobody_seen_minutes") for row in table(sample_study, "events"))
    shares = [int(text.removesuffix("%")) for text in page.texts(".shares b")]
    assert shares[-1] == pytest.approx(100 * nobody / 35, abs=0.5)
    assert sum(shares) == pytest.approx(100, abs=2)
    assert "Nobody seen" in page.text() and "alone" not in page.text()
    assert all(box["y"] + box["height"] < 800 for box in (one.bounding_box() for one in page(".shares, .person").all()))
    assert page(".lane .who").count() == len(table(sample_study, "people"))


def test_every_link_leads_to_a_page_that_fits_a_phone_and_needs_no_network(page, sample_study):
    report = sample_study / "report.html"
    page.page.set_viewport_size({"width": 380, "height": 700})
    waiting, seen = {""}, set()
    while waiting:
        seen.add(place := waiting.pop())
        page.open(report, place)
        assert page.text("h1") != "Not in this study"
        assert not page.is_wider_than_the_window(), place
        page.pictures()
        links = page("a").evaluate_all("(all) => all.map((a) => a.getAttribute('href'))")
        waiting |= {link.removeprefix("#/") for link in links} - seen
    assert {place.split("/")[0] for place in seen} >= {"people", "person", "day", "encounter", "about"}
    assert all(address.startswith((report.as_uri(), "data:")) for address in page.requests)


def test_a_day_shows_every_face_and_how_it_was_found(page, sample_study):
    page.open(sample_study / "report.html", "day/0")
    found = Counter(row["found"] for row in table(sample_study, "sightings"))
    assert page(".face:not(.filled)").count() == found["detected"] > 0
    assert page(".face.filled").count() == found["filled"]
    assert page(".event").count() == len(table(sample_study, "events"))


def test_an_encounter_opens_to_its_pictures_with_boxes_on_the_faces(page, chat_study):
    page.open(chat_study / "report.html")
    page.click(".lane:not(.events) > div a")
    person = page.text("h1").removeprefix("Person ")
    assert page(".photos figure").count() == 3
    for figure in page(".photos figure").all():
        frame = str(int(figure.get_attribute("data-frame")) + 1)
        [row] = (row for row in table(chat_study, "sightings") if (row["person"], row["frame"]) == (person, frame))
        photo, box = (figure.locator(part).bounding_box() for part in ("img", ".box:not(.other)"))
        scale = 640 / photo["width"]
        drawn = [(box["x"] - photo["x"]) * scale, (box["y"] - photo["y"]) * scale, box["width"] * scale]
        assert drawn == pytest.approx([float(row[side]) for side in ("left", "top", "width")], abs=2)


def test_a_single_face_looks_doubtful_and_has_no_confidence(egotrack, page, chat, chat_study, tmp_path):
    egotrack("track", min(chat.glob("*.jpg")), "-o", tmp_path / "study")
    page.open(tmp_path / "study" / "report.html", "day/0")
    assert page.texts(".strip.doubtful .doubt") == ["seen once"] * 2
    assert "confidence 0" not in page.text()
    page.open(chat_study / "report.html", "day/0")
    assert "confidence 0" in page.text()
    assert page(".doubtful").count() == 0


def test_it_can_be_written_without_pictures(egotrack, page, sample_study, tmp_path):
    bare = tmp_path / "bare.html"
    egotrack("report", sample_study, "-o", bare, "--no-pictures")
    assert "base64" not in bare.read_text()
    assert contents(bare)["shares"] == contents(sample_study / "report.html")["shares"]
    page.open(bare)
    page.click(".person")
    page.click(".scene h3 a")
    assert "This report has no pictures" in page.text()
    assert page("img").count() == 0


def test_a_copy_is_the_same_report_and_replaces_nothing_else(egotrack, chat_study, tmp_path):
    egotrack("report", chat_study, "-o", tmp_path / "copy.html")
    assert (tmp_path / "copy.html").read_bytes() == (chat_study / "report.html").read_bytes()
    assert ".html" in egotrack.refusal("report", chat_study, "-o", chat_study / "study.db", status=2)


def test_odd_names_of_files_stay_text_and_what_was_skipped_is_stated(egotrack, page, chat, tmp_path):
    folder = shutil.copytree(chat, tmp_path / ODD_NAMES[0])
    (folder / "<script>alert(2).jpg").write_bytes(b"")
    egotrack("track", folder, "-o", tmp_path / ODD_NAMES[3], status=1)
    page.open(tmp_path / ODD_NAMES[3] / "report.html")
    assert page.text("h1") == ODD_NAMES[3]
    assert "1 damaged photo was skipped" in page.text()
    page.click("nav a", has_text="About")
    assert {ODD_NAMES[0], "<script>alert(2).jpg"} <= set(page.texts("td"))
    assert {egotrack("--version").stdout.strip(), "bundled", "up to 900 s out of view"} <= set(page.texts("dd"))
