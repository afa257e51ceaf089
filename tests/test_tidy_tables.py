"""`export --to tables`, read with pandas."""

import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from tests.exported import track_night

SECOND = pd.Timedelta(seconds=1)
# As version 0.2.0 wrote them. Programs may count on their places, so new columns go at the end.
RELEASED_HEADERS = {
    "people": "person,kind,days,dates,recordings,encounters,minutes,minutes_in_view,photos_in_view,untimed_photos,"
    "maybe_same_as,name,role",
    "encounters": "person,kind,encounter,recording,first_photo,last_photo,date,start,end_date,end,minutes,"
    "minutes_in_view,usable_minutes,photos,photos_in_view,first_frame,last_frame,name,role",
    "events": "recording,event,first_photo,last_photo,date,start,end_date,end,time_source,recorded_minutes,"
    "usable_minutes,photos,unusable_photos,damaged_photos,companions,passers_by,people,nobody_seen_minutes,"
    "first_frame,last_frame,excluded_photos,names",
    "sightings": "recording,frame,photo,date,time,time_source,minutes,event,track,person,kind,left,top,width,height,"
    "size,facing,turn,found,confidence,track_confidence,body_left,body_top,body_width,body_height,name,role",
}


def tidy(egotrack, folder, *arguments):
    files = egotrack.json("export", *arguments, "--to", "tables", "-o", folder)["files"]
    return {Path(file).stem: pd.read_csv(file) for file in files}


@pytest.fixture(scope="module")
def night(egotrack, tmp_path_factory):
    return track_night(egotrack, tmp_path_factory.mktemp("night"))


@pytest.fixture(scope="module")
def tables(egotrack, night, tmp_path_factory):
    return tidy(egotrack, tmp_path_factory.mktemp("tables"), night)


def test_the_dictionary_and_the_manual_have_every_column(tables):
    manual = (Path(__file__).parent.parent / "docs" / "tables.md").read_text()
    dictionary = tables["dictionary"]
    assert set(dictionary.table) == set(tables) - {"dictionary"}
    assert dictionary.meaning.notna().all()
    for name, entries in dictionary.groupby("table"):
        assert list(entries.column) == list(tables[name].columns)
        assert set(entries.column) <= set(re.findall(r"`(\w+)`", manual))
        for column in entries[entries.type.isin(["integer", "number"])].column:
            assert pd.api.types.is_numeric_dtype(tables[name][column])


def test_released_columns_keep_their_places(night):
    for name, header in RELEASED_HEADERS.items():
        assert (night / f"{name}.csv").read_text().startswith(header + ",")


def test_the_studys_own_tables_come_with_its_name_and_utc(night, tables):
    for name in ("people", "encounters", "events", "sightings"):
        own = pd.read_csv(night / f"{name}.csv")
        assert tables[name][own.columns].equals(own)
        assert set(tables[name].study) == {"study"}
    assert tables["encounters"].start_utc[0] == "2024-05-06T21:57:10Z"
    assert tables["epochs"][["start", "start_utc"]].iloc[0].tolist() == ["2024-05-06T23:57:00", "2024-05-06T21:57:00Z"]


def test_every_table_sums_to_the_studys_minutes(night, tables):
    people = pd.read_csv(night / "people.csv").set_index("person")
    for name in ("person_days", "person_epochs"):
        sums = tables[name].groupby("person").sum(numeric_only=True)
        assert list(sums.minutes + sums.overlap_minutes) == pytest.approx(list(people.minutes))
        assert list(sums.minutes_in_view + sums.overlap_minutes_in_view) == pytest.approx(list(people.minutes_in_view))
        assert sums[["encounters", "photos_in_view"]].equals(people[["encounters", "photos_in_view"]])
        assert list(sums.overlap_minutes) == pytest.approx([0.75, 0])
    recorded = pd.read_csv(night / "events.csv").recorded_minutes.sum()
    assert tables["frames"].minutes.sum() == recorded
    for name in ("days", "epochs"):
        sums = tables[name].sum(numeric_only=True)
        assert sums.recorded_minutes + sums.overlap_minutes == pytest.approx(recorded)
        parts = sums[["group_minutes", "one_companion_minutes", "passers_by_minutes", "nobody_seen_minutes"]]
        assert parts.sum() == pytest.approx(sums.usable_minutes)


@pytest.mark.parametrize(
    ("name", "epoch"), [("person_epochs", "45s"), ("person_epochs", "5min"), ("person_days", "24h")]
)
def test_periods_agree_with_counting_each_second(egotrack, night, tmp_path, name, epoch):
    seconds = defaultdict(set)
    for row in pd.read_csv(night / "encounters.csv").itertuples():
        start, end = pd.Timestamp(f"{row.date} {row.start}"), pd.Timestamp(f"{row.end_date} {row.end}")
        seconds[row.person] |= set(pd.date_range(start, end - SECOND, freq=SECOND))
    expected = Counter((person, moment.floor(epoch)) for person, all_ in seconds.items() for moment in all_)
    rows = tidy(egotrack, tmp_path, night, "--epoch", epoch, "--tables", name)[name]
    starts = pd.to_datetime(rows.get("start", rows.date))
    assert dict(zip(zip(rows.person, starts, strict=True), rows.minutes * 60, strict=True)) == pytest.approx(expected)


def test_nobody_seen_is_apart_from_off_and_excluded(tables):
    epochs = tables["epochs"].set_index("time")
    assert list(epochs.start) == [f"{t:%Y-%m-%dT%X}" for t in pd.date_range("2024-05-06 23:57", periods=16, freq="min")]
    some = epochs.loc[["00:00:00", "00:05:00", "00:10:00", "00:11:00"]]
    assert list(some.state) == ["group", "off", "nobody_seen", "excluded"]
    assert list(some.companions.fillna(-1)) == [2, -1, 0, -1]
    assert list(some.nobody_seen_minutes.fillna(-1)) == [0, -1, 1, -1]
    assert list(some.excluded_minutes) == [0, 0, 0, 1]
    later = tables["frames"].query("recording == 'later'")
    assert list(later.state) == 2 * ["nobody_seen"] + 2 * ["excluded"] + 2 * ["nobody_seen"]


def test_photos_without_times_keep_their_rows_and_get_no_minutes(egotrack, chat, tmp_path):
    (tmp_path / "bare").mkdir()
    Image.open(next(chat.glob("*.jpg"))).save(tmp_path / "bare" / "one.jpg")
    egotrack("track", tmp_path / "bare", "-o", tmp_path / "study")
    days = tidy(egotrack, tmp_path / "out", tmp_path / "study")["person_days"]
    assert list(days.photos_in_view) == [1, 1]
    assert days.minutes.isna().all()


def test_studies_with_one_name_stay_apart_and_a_bad_one_replaces_nothing(egotrack, night, talk_study, tmp_path):
    first, second = (shutil.copytree(night, tmp_path / wearer / "week") for wearer in ("anna", "ben"))
    people = tidy(egotrack, tmp_path / "out", first, second, talk_study)["people"]
    assert list(people.study) == 2 * ["anna/week"] + 2 * ["ben/week"] + 2 * ["study"]
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    (second / "study.db").write_text("no database")
    assert "ben" in egotrack.refusal("export", first, second, "--to", "tables", "-o", tmp_path / "out")
    assert {file: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before


def test_mistakes_are_named(egotrack, night, talk_study, tmp_path):
    def refusal(*arguments, to="tables", output=tmp_path / "out"):
        return egotrack.refusal("export", night, *arguments, "--to", to, "-o", output, status=2)

    for epoch in ("7s", "0", "1,5", "nan"):
        assert "--epoch" in refusal("--epoch", epoch)
    assert "person_days" in refusal("--tables", "persons")
    assert "one study" in refusal(night / ".." / night.name)
    assert "one study" in refusal(talk_study, to="elan")
    assert "is a study" in refusal(output=night)
    assert not (tmp_path / "out").exists()
