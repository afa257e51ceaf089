"""What can be said of the packages without building them. packaging/check tries the packages themselves."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from conda_meta import packages_in, required_by
from licences import avoids_gpl, refuse_gpl
from notices import write_notices
from pins import product_pins

from tests.conftest import ROOT
from tests.test_follow import table


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was then moved."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.mark.unsanitized
def test_the_example_builds_against_an_installation_and_gives_the_commands_results(egotrack, prefix, chat, chat_study):
    build, study = prefix.parent / "example", prefix.parent / "study"
    run(
        "cmake",
        "-S",
        ROOT / "examples",
        "-B",
        build,
        "-GNinja",
        f"-Degotrack_ROOT={prefix}",
        "-DCMAKE_CXX_COMPILER=g++",
    )
    run("cmake", "--build", build)
    printed = run(build / "who_was_there", chat, study, env=egotrack.env)
    sightings = table(chat_study / "sightings.csv")
    assert table(study / "sightings.csv") == sightings
    assert re.findall(r"(\d+) is seen (\d+)", printed) == [
        (person, str(count)) for person, count in sorted(Counter(row["person"] for row in sightings).items())
    ]


def test_the_program_takes_its_models_from_its_own_installation(egotrack, prefix, chat, tmp_path):
    data = prefix / "share" / "egotrack"
    hidden = data.rename(tmp_path / "hidden")
    command = [prefix / "bin" / "egotrack", "track", chat, "-o", tmp_path / "study"]
    done = subprocess.run(command, capture_output=True, text=True, env=egotrack.env)
    hidden.rename(data)
    assert str(data) in done.stderr


def test_public_headers_need_only_each_other_and_the_standard_library(prefix):
    texts = [header.read_text() for header in (prefix / "include").rglob("*.h")]
    included = {name for text in texts for name in re.findall(r'#include [<"](.*\..*|.*/.*)[>"]', text)}
    assert included
    assert [name for name in included if not (prefix / "include" / name).exists()] == []


@pytest.mark.parametrize(
    ("licence", "allowed"),
    [
        ("LGPL-2.1-or-later", True),
        ("GPL-2.0-only OR FTL", True),
        ("GPL-3.0-only WITH GCC-exception-3.1", True),
        ("GPL-2.0-or-later", False),
        ("AGPL-3.0-only", False),
        ("MIT AND GPL-2.0-only", False),
        ("GPL-2.0-only AND (MIT OR FTL)", False),
        ("", False),
    ],
)
def test_licences_are_told_from_the_gpl(licence, allowed):
    assert avoids_gpl(licence) == allowed


def test_nothing_that_the_product_needs_is_under_the_gpl():
    packages = packages_in(Path(sys.prefix))
    linked = {"tbb", *product_pins()} - {"tbb-devel"}
    refuse_gpl(required_by(linked, packages, beyond=["python"]))
    with pytest.raises(SystemExit, match="readline"):
        refuse_gpl(required_by(linked, packages))


def test_notices_hold_the_licences_and_the_way_to_lgpl_source(tmp_path):
    write_notices(tmp_path)
    assert "CC0" in (tmp_path / "face_recognition_models" / "LICENSE").read_text()
    assert "Permission is hereby granted" in (tmp_path / "nlohmann_json" / "LICENSE.MIT").read_text()
    assert any("sha256" in file.read_text() for file in (tmp_path / "ffmpeg" / "recipe").glob("*.yaml"))
    with pytest.raises(SystemExit, match="readline"):
        write_notices(tmp_path / "other", carried=["readline"])
