"""A poster beside a person."""

import csv
from functools import cache

from PIL import Image, ImageOps

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, Event, Visit, compose
from sample.settings import cafe
from tests.pages import contents


@cache
def cafe_with_poster():
    place = cafe().copy()
    place.paste(ImageOps.expand(Image.open(HOPPER.file).resize((230, 270)), 8, "ivory"), (470, 200))
    return place


def column(table, name):
    return [row[name] for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines())]


def test_a_poster_is_listed_and_shown_but_is_nobody(egotrack, tmp_path):
    day = compose(tmp_path / "day", [Event(cafe_with_poster, 10, [Visit(COLLINS, LEFT, away=(8, 9))])])
    study = tmp_path / "study"
    assert "1 thing that only looks like a face" in egotrack("track", day, "-o", study).stdout

    # From the stored study this time, and with the lowest bar for a companion.
    summary = egotrack.json("track", "-o", study, "--companion-photos", 1, "--companion-seconds", 0)
    assert [summary[count] for count in ("companions", "passers_by", "things", "encounters")] == [1, 0, 1, 1]
    numbers = dict(zip(column(study / "people.csv", "kind"), column(study / "people.csv", "person"), strict=True))
    assert column(study / "sightings.csv", "kind").count("thing") == 10
    assert set(column(study / "events.csv", "people")) <= {numbers["companion"], ""}
    assert sum(map(float, column(study / "events.csv", "nobody_seen_minutes"))) == 1

    shown = contents(study / "report.html")["people"][-1]
    assert shown["label"] == f"Thing {numbers['thing']}" and shown["portraits"]

    egotrack("export", study, "--to", "mot", "-o", tmp_path / "mot")
    assert {row.split(",")[1] for row in (tmp_path / "mot" / "day.txt").read_text().split()} == {numbers["companion"]}
    assert egotrack.json("eval", study, "--truth", day)["all"]["tracks"]["mota"] == 1
