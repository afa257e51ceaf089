"""Hatchling's hook. It builds the program in the environment that `./run` makes, and puts it in the wheel."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProgramHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # The package then finds the program in build/.
            self._run("build")
            return
        environment, build = Path(self.root, ".env"), Path(self.root, "build", "wheel")
        prefix = build / "prefix"
        shutil.rmtree(prefix, ignore_errors=True)
        compiler = f"-DCMAKE_CXX_COMPILER={environment}/bin/g++"
        self._run("with", "packaging/compile", environment, build, "egotrack", compiler)
        self._run("with", "cmake", "--install", build, "--component", "program", "--prefix", prefix, "--strip")
        platform = self._run("with", "python", "packaging/carry.py", prefix)

        build_data["tag"] = f"py3-none-{platform}"  # The program is a process of its own, so any Python will do.
        build_data["pure_python"] = False
        build_data["force_include"][str(prefix)] = "egotrack/_prefix"

    def _run(self, *arguments: str | Path) -> str:
        # pip's PYTHONPATH would hide its own packages from the environment's Python.
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(["./run", *arguments], cwd=self.root, env=variables, stdout=subprocess.PIPE, text=True)
        done.check_returncode()
        return done.stdout.strip()
