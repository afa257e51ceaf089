"""Makes an installed egotrack independent of the conda environment that built it, for the wheel.

Run it with that environment's Python: python packaging/carry.py PREFIX. It prints the wheel's platform tag.
auditwheel will not do: it leaves the C++ runtime to the system, and most systems' is too old for these libraries.
"""

import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

from conda_meta import packages_in
from notices import ENVIRONMENT, write_notices

# All that is taken from the user's system.
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d")
DATA = ["ssl/cacert.pem", "fonts/DejaVuSans.ttf"]  # cli/main.cpp points libcurl and fontconfig at them.


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def carry_libraries(program: Path, folder: Path) -> list[Path]:
    """Copies into `folder` whatever the program loads from the environment, and returns the originals.

    A wheel holds no links, so a library that goes by several names, as OpenBLAS does, is asked for by one.
    """
    strip = output_of("g++", "-print-prog-name=strip")
    originals = []
    waiting = [program, *folder.iterdir()]
    while waiting:
        file = waiting.pop()
        for name in output_of("patchelf", "--print-needed", file).splitlines():
            if GLIBC.fullmatch(name) or name.startswith("libegotrack."):
                continue
            original = (ENVIRONMENT / "lib" / name).resolve(strict=True)
            copy = folder / (output_of("patchelf", "--print-soname", original) or Path(name).name)
            if not copy.exists():
                output_of(strip, "--strip-unneeded", original, "-o", copy)
                originals.append(original)
                waiting.append(copy)
            if copy.name != name:
                output_of("patchelf", "--replace-needed", name, copy.name, file)
        output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib" if file == program else "$ORIGIN", file)
    return originals


def forget_environment(file: Path) -> None:
    """conda writes its folder into libraries, as the place of their settings and plug-ins. On another machine, anyone
    might make that folder. Only root can make /none."""
    contents = file.read_bytes()
    for folder in map(bytes, {ENVIRONMENT, ENVIRONMENT.resolve()}):
        contents = contents.replace(folder, b"/none".ljust(len(folder), b"/"))
    file.write_bytes(contents)


def platform_tag(files: list[Path]) -> str:
    """By the newest version of glibc from which any of them takes a symbol."""
    minor = max(int(number) for file in files for number in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes()))
    return f"manylinux_2_{minor}_{platform.machine()}"


def carry(prefix: Path) -> str:
    program, libraries, data = prefix / "bin" / "egotrack", prefix / "lib", prefix / "share" / "egotrack"
    originals = carry_libraries(program, libraries)
    binaries = [program, *libraries.iterdir()]
    for file in binaries:
        forget_environment(file)
    for name in DATA:
        originals.append((ENVIRONMENT / name).resolve())
        shutil.copy(originals[-1], data)
    shutil.copy(Path(__file__).with_name("fonts.conf"), data)

    owners = {file: package.name for package in packages_in(ENVIRONMENT).values() for file in package.files}
    carried = (owners[str(original.relative_to(ENVIRONMENT.resolve()))] for original in originals)
    write_notices(prefix / "share" / "doc" / "egotrack", carried)
    return platform_tag(binaries)


if __name__ == "__main__":
    print(carry(Path(sys.argv[1])))
