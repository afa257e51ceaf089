"""What environment.yml asks for. The packages take their dependencies from there, so that each pin stands once."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def _pins_in(text: str) -> dict[str, str]:
    """By name, in a recipe's spelling: `ffmpeg=8.*=lgpl*` gives `8.* lgpl*`, and `icu=78` gives `78.*`."""
    pins = {}
    for name, version, build in re.findall(r"^  - ([\w.-]+)=([^=\s]+)=?(\S*)", text, re.MULTILINE):
        pins[name] = f"{version.removesuffix('.*')}.* {build}".strip()
    return pins


def all_pins() -> dict[str, str]:
    return _pins_in((ROOT / "environment.yml").read_text())


def product_pins() -> dict[str, str]:
    """The libraries that are linked or compiled in, and the models."""
    sections = re.split(r"^  # ", (ROOT / "environment.yml").read_text(), flags=re.MULTILINE)
    [product] = (section for section in sections if section.startswith("The product."))
    return _pins_in(product)
