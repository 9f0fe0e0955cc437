"""The build hook that puts the page into the wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PageBuilder(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        npm = runpy.run_path(str(Path(self.root, "scripts", "page_tools.py")))["npm"]
        npm("ci", "--omit=dev")
        npm("run", "build")
