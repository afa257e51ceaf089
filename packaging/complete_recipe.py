"""Completes recipe.yaml for rattler-build: python packaging/complete_recipe.py FOLDER"""

import re
import sys
from pathlib import Path
from typing import Any

import tomllib
import yaml  # type: ignore[import-untyped]
from pins import ROOT, all_pins, product_pins


def recipe() -> dict[str, Any]:
    whole: dict[str, Any] = yaml.safe_load((ROOT / "packaging" / "recipe.yaml").read_text())
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    version = settings["tool"]["hatch"]["version"]
    [whole["package"]["version"]] = re.findall(version["pattern"], (ROOT / version["path"]).read_text())
    whole["about"]["summary"] = settings["project"]["description"]
    whole["source"] = {"path": str(ROOT)}

    needs = whole["requirements"]
    needs["host"] += [f"{name} {pin}" for name, pin in product_pins().items()]
    # A library passes its version on to whatever links it, but not its build, which is what keeps GPL code out.
    needs["run"] += [f"{name} {pin}" for name, pin in product_pins().items() if " " in pin]
    needs["run"] += settings["project"]["dependencies"]
    return whole


def variant() -> dict[str, list[str]]:
    """The versions of the tools that the recipe names."""
    pins = {name: pin.removesuffix(".*") for name, pin in all_pins().items()}
    [sysroot] = (pin for name, pin in pins.items() if name.startswith("sysroot_"))
    tools = {name: pins[name] for name in ("cmake", "ninja", "python", "scikit-image")}
    tools |= {"cxx_compiler_version": pins["gxx"], "c_stdlib": "sysroot", "c_stdlib_version": sysroot}
    return {name: [value] for name, value in tools.items()}


if __name__ == "__main__":
    Path(sys.argv[1], "recipe.yaml").write_text(yaml.safe_dump(recipe()))
    Path(sys.argv[1], "variants.yaml").write_text(yaml.safe_dump(variant()))
