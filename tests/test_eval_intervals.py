"""`eval` against a lab's intervals. The study has Anna from 09:00 to 09:04, and person 2 from 09:03 to 09:06."""

import shutil

import pympi
import pytest

from tests.exported import AWKWARD_NAME

CLEAN = "person,start,end\nAnna,0,180\nP7,150,360\n"
SAME_TABLES = [
    "Our coding, May\n\nWho;Onset (s);Offset (s)\n;;\nANNA;0,0;180,0\nP7;150,0;360,0\n",
    "name\tstart_ms\tduration_ms\nAnna\t0\t180000\nP7\t150000\t210000\n",
    "person,start,end\nAnna,0:00,3:00\nP7,2:30,6:00\n",
    "person,start,end\nAnna,00:00:00.000,00:03:00.000\nP7,00:02:30.000,00:06:00.000\n",
    "person,from,to\nAnna,9:00,9:03\nP7,9:02:30 AM,9:06 am\n",
    "person,date,start,end\nAnna,06/05/2024,09:00,09:03\nP7,06/05/2024,09:02:30,09:06\n",
    "person,date,start,end\nAnna,5/6/24,09:00,09:03\nP7,5/6/24,09:02:30,09:06\n",
    "person,start,end\nAnna,6 May 2024 09:00,6 May 2024 09:03\nP7,2024-05-06T09:02:30+02:00,2024-05-06T09:06+02:00\n",
    "person,start,duration_min\nAnna,09:00,3\nP7,09:02:30,3.5\n",
    "subject,partner,start,end\nS1,Anna,0,180\nS1,P7,150,360\nS1,,200,210\n",
    "start,end,people\n0,150,Anna\n150,180,Anna; P7\n180,360,P7\n",
    "start,end,Anna,P7\n0,150,1,0\n150,180,1,1\n180,360,,1\n",
    "Observation id,Subject,Behavior,Start (s),Stop (s)\ntalk,Anna,near,0,180\ntalk,P7,near,150,360\n",
    "0\t180\tAnna\n150\t360\tP7\n",
    # Diaries.
    "date,person,start,end\n2024-05-06,Anna,09:00,09:03\n,P7,09:02:30,09:06\n",
    "Diary date,who,start,end\n6 May 2024,Anna,9:00,9:03\n,P7,9:02:30,9:06\n7 May 2024,Anna,0:30,5:00\n,P7,1:00,2:00\n",
    "day,person,start,end\n2024-05-06,Anna,09:00,09:03\n,P7,09:02:30,09:06\n2024-05-07,Anna,09:04,09:06\n",
    "date,person,start,end\n2024-05-06,Anna,09:00,09:03\n,P7,09:02:30,24:00\n",
    "Participant,Start,End,With whom\nP01,09:00,09:03,Anna\nP01,09:02:30,09:06,P7\n",
    "Participant,Start,End,Contact\nP01,09:00,09:03,Anna\n,09:02:30,09:06,P7\n",
    "name,start,end,who\nP01,09:00,09:03,Anna\nP01,09:02:30,09:06,P7\n",
    "person,start,end\nAnna,0900,0903\nP7,09:02:30,906\n",
    "person,start,end\nAnna,0,150\nAnna and P7,150,180\nP7,180,360\nN/A,0,10\nTotal,,\n",
    "start,end,Anna,P7,Total\n0,150,1,N/A,1\n150,180,1,1,2\n180,360,NA,1,1\n",
    # ELAN's tab-delimited text.
    "Anna\t\t0.0\t180.0\tx\nP7\t\t150.0\t360.0\t\n",
    "who\t\t0\t180000\t180000\tAnna\nwho\t\t150000\t360000\t210000\tP7\n",
    "a\tAnna\t00:00:00.000\t0.0\t00:03:00.000\t180.0\t00:03:00.000\t180.0\ttalk\n"
    "b\tP7\t00:02:30.000\t150.0\t00:06:00.000\t360.0\t00:03:30.000\t210.0\ttalk\n",
    '"Begin Time - ss.msec"\t"End Time - ss.msec"\t"Anna"\t"P7"\n0.0\t180.0\t"x"\t\n150.0\t360.0\t\t"x"\n',
]


@pytest.fixture(scope="module")
def study(egotrack, talk_study, tmp_path_factory):
    study = shutil.copytree(talk_study, tmp_path_factory.mktemp("named") / "study")
    egotrack("people", study, "name", 1, "Anna")
    return study


@pytest.fixture
def score(egotrack, study, tmp_path):
    def run(truth, *options, coded="encounter", refused=None):
        file = tmp_path / ("lab.csv" if isinstance(truth, str) else "lab.eaf")
        file.unlink(missing_ok=True)
        file.write_text(truth) if isinstance(truth, str) else truth.to_file(str(file))
        if refused:
            return egotrack.refusal("eval", study, "--truth", file, *options, status=refused)
        scores = egotrack.json("eval", study, "--truth", file, *options)["all"][coded]
        for person in scores["people"]:
            person["coded_as"] = person["coded_as"] and person["coded_as"].lower()
        return scores

    return run


def eaf_of(tiers):
    eaf = pympi.Eaf()
    for tier, annotations in tiers.items():
        eaf.add_tier(tier)
        for begin_s, end_s, value in annotations:
            eaf.add_annotation(tier, begin_s * 1000, end_s * 1000, value)
    return eaf


def pairs(scores):
    return [(person["coded_as"], person["person"], person["paired_by"]) for person in scores["people"]]


def test_the_measures_are_those_worked_out_by_hand(score):
    scores = score(CLEAN)
    assert pairs(scores) == [("anna", 1, "name"), ("p7", 2, "overlap")]
    anna, other = scores["people"]
    chance = 3 / 6 * 4 / 6 + 3 / 6 * 2 / 6
    expected = {"error_minutes": 1, "precision": 3 / 4, "recall": 1, "kappa": (5 / 6 - chance) / (1 - chance)}
    assert {key: anna[key] for key in expected} == pytest.approx(expected)
    assert (other["error_minutes"], other["precision"], other["recall"]) == pytest.approx((-0.5, 1, 6 / 7))
    assert (scores["scored_minutes"], scores["mean_absolute_error_minutes"]) == (6, 0.75)
    assert (scores["summed"]["precision"], scores["anyone"]["f"]) == pytest.approx((6 / 7, 1))
    assert score(CLEAN, "--coded", "face", coded="face_in_view")["people"][0]["precision"] == pytest.approx(2 / 3)


def test_every_spelling_gives_the_clean_files_result(score):
    clean = score(CLEAN)
    for text in SAME_TABLES:
        assert score(text) == clean, text


def test_a_name_outweighs_overlap_and_the_unpaired_are_listed(score):
    scores = score("person,start,end\nAnna,300,360\nBen,0,60\n")
    assert pairs(scores) == [("anna", 1, "name"), ("ben", None, None), (None, 2, None)]
    assert scores["summed"]["recall"] == 0


def test_only_what_the_lab_coded_is_scored(score):
    scores = score("person,start,end\ncoded,0,120\nAnna,0,60\n")
    assert (scores["scored_minutes"], scores["summed"]["precision"], len(scores["people"])) == (2, 0.5, 1)
    scores = score("start,end\n0,180\n")
    assert (scores["people"], scores["anyone"]["precision"]) == ([], 0.5)


def test_a_name_is_the_same_however_it_is_encoded_and_a_missing_one_is_told(egotrack, study, score, tmp_path):
    scores = score("person,start,end\nZo\u00eb,200,260\nZoe\u0308,260,360\n\uff21nna\u00a0,0,60\n,0,9\n")
    assert [pair[1:] for pair in pairs(scores)] == [(1, "name"), (2, "overlap")]
    assert "name nobody: 1" in egotrack("eval", study, "--truth", tmp_path / "lab.csv").stdout


@pytest.mark.parametrize("name", [AWKWARD_NAME, "'t Hooft"])
def test_a_name_comes_back_whole_from_the_studys_own_table(egotrack, study, tmp_path, name):
    copy = shutil.copytree(study, tmp_path / "study")
    egotrack("people", copy, "name", 1, "--", name)
    scores = egotrack.json("eval", copy, "--truth", copy / "encounters.csv")["all"]["encounter"]
    assert set(pairs(scores)) == {(name, 1, "name"), ("2", 2, "overlap")}


def test_events_and_boxes_are_not_taken_for_intervals(egotrack, study, tmp_path):
    assert "events" in egotrack.json("eval", study, "--truth", study / "events.csv")["all"]
    for text in ["#1,2,5,5,9,9\n1,1,5,5,9,9\n", "video,frame,id,x,y,w,h,conf\ntalk,1,1,5,5,9,9,1\n"]:
        (tmp_path / "gt.txt").write_text(text)
        assert egotrack.json("eval", study, "--truth", tmp_path / "gt.txt")["all"]["tracks"]["fn"] == 1


def test_elan_files_of_every_shape_give_the_same(score):
    clean = score(CLEAN)
    by_tier = eaf_of({"Anna": [(0, 90, "talks"), (90, 180, "listens")], "P7": [(150, 360, "")]})
    assert score(by_tier) == clean
    listed = [(0, 150, "Anna"), (150, 180, "Anna + P7"), (180, 360, "P7")]
    assert score(eaf_of({"interaction": listed, "setting": [(0, 360, "cafe")]})) == clean

    noisy = eaf_of({"Anna": [(0, 180, "")], "P7": [(150, 360, "")], "setting": [(0, 360, "cafe")]})
    assert score(noisy, "--tier", "anna", "P7") == clean
    assert '"setting"' in score(noisy, "--tier", "Ben", refused=2)

    referring = eaf_of({"bout": [(begin, end, "talk") for begin, end, _ in listed]})
    referring.add_linguistic_type("symbolic", "Symbolic_Association", timealignable=False)
    referring.add_tier("with", "symbolic", parent="bout")
    for begin_s, _, value in listed:
        referring.add_ref_annotation("with", "bout", begin_s * 1000 + 1, value)
    assert score(referring) == clean

    shifted = eaf_of({"Anna": [(0, 120, "")], "P7": [(90, 300, "")]})
    shifted.add_linked_file("file:///talk.mp4", mimetype="video/mp4", time_origin=60_000)
    assert score(shifted) == score("person,start,end\nAnna,60,180\nP7,150,360\n")


def test_slots_without_a_time_share_their_row_equally(score):
    eaf = eaf_of({"who": [(0, 1, "Anna"), (1, 360, "P7")]})
    annotations = eaf.tiers["who"][0]
    first, second = annotations
    middle = annotations[first][1]
    annotations[second] = (middle, *annotations[second][1:])
    eaf.timeslots[middle] = None
    assert score(eaf) == score("person,start,end\nAnna,0,180\nP7,180,360\n")


def test_our_own_files_agree_until_they_are_corrected(egotrack, study, score, tmp_path):
    [file] = egotrack.json("export", study, "--to", "elan", "-o", tmp_path)["files"]
    eaf = pympi.Eaf(file)
    assert [score(eaf, coded=coded)["summed"]["f"] for coded in ("encounter", "face_in_view")] == [1, 1]
    eaf.add_annotation("Anna: face in view", 90_000, 150_000)
    assert score(eaf)["summed"]["f"] == 1
    assert score(eaf, coded="face_in_view")["people"][0]["recall"] == 0.75
    assert score((study / "encounters.csv").read_text())["summed"]["f"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("person,start,end\nAnna,60,30\n", "line 2: the end is before the start"),
        ("person,start,end\nAnna,0,60\nBen,soon,60\n", 'line 3: the start "soon" is no time'),
        ("person,start,end\nAnna,0,60\nBen,2024-05-06 09:00,2024-05-06 09:01\n", "line 3: its times are not written"),
        ("person,start,end\nAnna,60000,90000\n", "no interval lies within the footage"),
        ("person,date,start,end\nAnna,31/31/2024,09:00,09:01\n", "is no date"),
        ("person,start,end\nAnna,2024-05-06T07:00Z,2024-05-06T07:01Z\n", "--zone"),
        ("recording,person,start,end\nwalk,Anna,0,60\n", 'no recording called "walk"'),
        ("person,start,end\nAnna,0:30,9:02\n", "--times clock or --times elapsed"),
        ("person,start,duration\nAnna,09:00,3\n", "duration_s or duration_min"),
        ("person,start_frame,end_frame\nAnna,0,6\n", 'line 1: "start_frame" and "end_frame" are no times'),
        ("Anna,O,60\nBen,60,90\nAnna,90,99\n", 'line 1: the start "O" is no time'),
        ("date,person,start,end\n,Anna,0:30,2:00\n2024-05-06,Ben,09:00,09:01\n", "Give the first row its date"),
        ("date,person,start,end\n2024-05-07,Anna,0:30,2:00\n", "Check its dates"),
        ("day,person,start,end\n1,Anna,09:00,09:01\n", '"1" is no date'),
        ("on,typed,person,start,end\n6.5.24,7.5.24,Anna,09:00,09:01\n", '"on" or "typed" may hold the date'),
        ("name,start,end,who\nP01,0,60,Anna\nP02,0,60,Ben\n", '"who" or "name" may say who was there'),
        ("participant,start,end,talked to\nP01,0,60,Anna\n", '"participant" or "talked to" may say who'),
        ("subject,start,end,partner\nP01,0,60,Anna\nP02,0,60,Ben\n", 'line 3: "subject" changes from "P01" to "P02"'),
        ("person,start,end\nAnna,0.375,0.377083\n", "fractions of a day"),
        ("person,start,end\nAnna,45418.375,45418.377083\n", "fractions of a day"),
        ("<ANNOTATION_DOCUMENT>\n<TIER>", "line 2: is not well-formed"),
        ("<ANNOTATION_DOCUMENT>" + "<a>" * 50 + "</a>" * 50 + "</ANNOTATION_DOCUMENT>", "limit of 32 levels"),
    ],
)
def test_what_cannot_be_read_is_named(score, text, cause):
    assert cause in score(text, refused=1)


@pytest.mark.parametrize("text", ["person,start,end\nAnna,0:30,9:02\n", "date,who,start,end\n6.5.24,Anna,0:30,9:02\n"])
def test_times_that_fit_two_ways_are_read_as_the_user_says(score, text):
    assert [score(text, "--times", way)["summed"]["true_minutes"] for way in ("clock", "elapsed")] == [2, 5.5]
