"""Times the whole product, or the named tables, in about 35 minutes."""

from pkgutil import resolve_name
from typing import Annotated

import typer

from benchmarks import classroom
from benchmarks.ways import new_bench

TABLES = {
    "peers": "contests:table",
    "rules": "systems:table",
    "stepping": "systems:on_the_page",
    "recall": "systems:recall",
    "tasks": "tasks:table",
    "growth": "growth:table",
    "limits": "limits:table",
    "files": "files:table",
    "page": "page:table",
}
NAMES = [*TABLES, "classroom"]


def main(names: Annotated[list[str] | None, typer.Argument(help=", ".join(NAMES))] = None) -> None:
    if unknown := set(names or ()).difference(NAMES):
        raise typer.BadParameter(f"there is no table {min(unknown)}")
    for name in names or NAMES:
        print(f"\n## {name}\n")
        if name == "classroom":
            classroom.main()
            continue
        with new_bench() as bench:
            for line in resolve_name(f"benchmarks.{TABLES[name]}")(bench):
                print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
