"""Gathers the licences of what a package holds. For the conda package: python packaging/notices.py FOLDER"""

import dataclasses
import json
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from conda_meta import Package, packages_in
from licences import refuse_gpl
from pins import product_pins

ENVIRONMENT = Path(sys.prefix)
# These leave their licence to another package that is made from the same source.
LICENCE_IN = {"libfreetype6": "freetype", "tbb-devel": "tbb"}
PUBLIC_DOMAIN = "blessing"  # SQLite's, which has no text to pass on.

PREFACE = """\
# What egotrack is made with

egotrack is under the Apache License 2.0. It carries, links or compiles in the work below, as conda-forge builds it.
The folder of each name holds its licence. Where there is a choice of licence, we take the one that is not the GPL.

- The bundled models are converted from dlib's weights, by Davis E. King, which face_recognition_models distributes
  under CC0. Their embeddings are centred on statistics of scikit-image's sample of Labeled Faces in the Wild.
- This software is based in part on the work of the Independent JPEG Group, and of the FreeType Team.
- For everything under the LGPL, the MPL or GCC's runtime exception, `recipe/` in its folder tells where to get the
  source, with its checksum, and holds the patches and scripts that built it.
- Each library under the LGPL is a shared one of its own, which you may replace. The wheel's are in
  `egotrack/_prefix/lib`: conda-forge's files, stripped of symbols, and with other paths in which to look for files.

| Name | Version | Licence | Home |
|---|---|---|---|
"""


def _copy_texts(package: Package, folder: Path) -> None:
    folder.mkdir(parents=True)
    if (package.info / "licenses").is_dir():
        shutil.copytree(package.info / "licenses", folder, dirs_exist_ok=True)
    for file in package.files:
        if file.startswith("share/licenses/"):
            shutil.copyfile(ENVIRONMENT / file, folder / Path(file).name)
    if not any(folder.iterdir()) and package.licence != PUBLIC_DOMAIN:
        sys.exit(f"{package.name} has no licence text in {package.info}. If conda's cache was cleaned, delete .env")
    if re.search("LGPL|MPL|GCC-exception", package.licence):
        shutil.copytree(package.info / "recipe", folder / "recipe")


def write_notices(folder: Path, carried: Iterable[str] = ()) -> None:
    """Of the product's own dependencies, and of the packages from which files are `carried`. Refuses the GPL."""
    packages = packages_in(ENVIRONMENT)
    for name, other in LICENCE_IN.items():
        packages[name] = dataclasses.replace(packages[name], licence=packages[other].licence, info=packages[other].info)
    used = [packages[name] for name in sorted({*product_pins(), *carried})]
    refuse_gpl(used)

    rows = []
    for package in used:
        _copy_texts(package, folder / package.name)
        home = json.loads((package.info / "about.json").read_text()).get("home", "")
        rows.append(f"| {package.name} | {package.version} ({package.build}) | {package.licence} | {home} |\n")
    (folder / "NOTICES.md").write_text(PREFACE + "".join(rows))


if __name__ == "__main__":
    write_notices(Path(sys.argv[1]))
