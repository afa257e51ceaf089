import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_layer_includes_only_from_those_above_it():
    layers = re.search(r"foreach\(layer (.*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
    source = ROOT / "src" / "egotrack"
    assert sorted(layers) == sorted(folder.name for folder in source.iterdir())
    upward = [
        (file.relative_to(source), included)
        for rank, layer in enumerate(layers)
        for file in (source / layer).rglob("*.*")
        for included in re.findall(r'#include "egotrack/(\w+)/', file.read_text())
        if included not in layers[: rank + 1]
    ]
    assert not upward
