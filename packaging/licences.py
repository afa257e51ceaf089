"""Keeps GPL code out. To check what the installed conda package requires: python packaging/licences.py ENVIRONMENT"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from conda_meta import Package, packages_in, required_by


def avoids_gpl(licence: str) -> bool:
    """Whether one of its alternatives is free of the GPL, but for the LGPL and GCC's runtime libraries."""
    binding = re.sub(r"GPL-3\.0-\S+ WITH GCC-exception-3\.1", "GCC-runtime", licence)
    alternatives = [binding] if "(" in binding else re.split(r" OR ", binding, flags=re.IGNORECASE)
    return bool(licence) and any(not re.search(r"(?<!L)GPL", choice, re.IGNORECASE) for choice in alternatives)


def refuse_gpl(packages: Iterable[Package]) -> None:
    if refused := [f"{p.name} ({p.licence or 'none stated'})" for p in packages if not avoids_gpl(p.licence)]:
        sys.exit(f"egotrack's packages must hold and require nothing under the GPL, but: {', '.join(refused)}")


if __name__ == "__main__":
    # The interpreter's own prompt uses GNU readline, with which egotrack has nothing to do.
    required = required_by(["egotrack"], packages_in(Path(sys.argv[1])), beyond=["python"])
    refuse_gpl(required)
    print(f"None of the {len(required)} packages that egotrack requires is under the GPL.")
