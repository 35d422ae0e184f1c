#!/usr/bin/env python3
"""Checks that each folder includes only what the table in docs/architecture.md allows."""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path("docs/architecture.md")
ROW = re.compile(r"^\| *`(\w+)` *\|.*\|([^|]*)\| *$")
INCLUDE = re.compile(r'^\s*(?:#\s*)?include\s*["<]([^/">]+)/')
# `backend` and `verify` check the analyses, so they see only the view, steps, loader and how to
# name a node.
BACKEND_FORBIDDEN = re.compile(
    r'#include "analyzer/(?!view/|order/Steps\.h|structure/Loader\.h|DisplayNames\.h)'
)
# The prover checks the fixer, so it may not share the fixer's account of state and order.
PROVER_FORBIDDEN = re.compile(
    r'#include "analyzer/(order/(?!Steps|Reachability|WorkBudget)'
    r"|state/(Accesses|Aliases|BufferProvenance|Liveness|Resources))"
)
FORBIDDEN_ANALYSES = {
    "backend": BACKEND_FORBIDDEN,
    "verify": BACKEND_FORBIDDEN,
    "prover": PROVER_FORBIDDEN,
}
SOURCE_SUFFIXES = {".cpp", ".h", ".td"}
# Tests and compat may include anything, and the others hold no part of the product.
EXEMPT = re.compile(r"test|compat|cmake|shared|build.*|\..*")
QUOTED_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"')


def read_table(page: str) -> dict[str, set[str]]:
    """The folders that each folder may include, from the table whose last column says so."""
    allowed: dict[str, set[str]] = {}
    for block in page.split("\n\n"):
        heading, *rows = block.strip().split("\n")
        if "may include" in heading.lower():
            for match in filter(None, map(ROW.match, rows)):
                allowed[match[1]] = set(re.findall(r"`(\w+)`", match[2]))
    return allowed


def faults(root: Path) -> Iterator[str]:
    allowed = read_table((root / PAGE).read_text())
    folders = {path.name for path in root.iterdir() if path.is_dir()}
    for folder in sorted(name for name in folders if not EXEMPT.fullmatch(name)):
        sources = sorted(p for p in (root / folder).rglob("*") if p.suffix in SOURCE_SUFFIXES)
        if sources and folder not in allowed:
            yield f"{PAGE}: error: the table lacks the folder '{folder}'"
            continue
        forbidden = (folders | {".."}) - {folder, "compat", "support"} - allowed.get(folder, set())
        for source in sources:
            for number, line in enumerate(source.read_text().splitlines(), start=1):
                if (match := INCLUDE.match(line)) and match[1] in forbidden:
                    place = f"{source.relative_to(root)}:{number}"
                    yield f"{place}: error: '{folder}' may not include '{match[1]}'; see {PAGE}"
                elif folder in FORBIDDEN_ANALYSES and FORBIDDEN_ANALYSES[folder].match(line):
                    place = f"{source.relative_to(root)}:{number}"
                    yield f"{place}: error: '{folder}' may not use this analysis; see {PAGE}"


def compat_includes(root: Path) -> Iterator[str]:
    """Includes of compat/, or of a released path that only compat/ still has."""
    for folder in sorted(path for path in root.iterdir() if path.is_dir()):
        if EXEMPT.fullmatch(folder.name) and folder.name != "test":
            continue
        for source in sorted(p for p in folder.rglob("*") if p.suffix in SOURCE_SUFFIXES):
            for number, line in enumerate(source.read_text().splitlines(), start=1):
                if not (match := QUOTED_INCLUDE.match(line)):
                    continue
                is_forwarded = (root / "compat" / match[1]).exists()
                if match[1].startswith("compat/") or (
                    is_forwarded and not (root / match[1]).exists()
                ):
                    place = f"{source.relative_to(root)}:{number}"
                    yield f"{place}: error: '{match[1]}' is only for users; see compat/README.md"


def driver_cycles(root: Path) -> Iterator[str]:
    uses: dict[str, set[str]] = {}
    for source in root.glob("driver/*/*"):
        included = re.findall(r'^#include "driver/(\w+)/', source.read_text(), re.MULTILINE)
        uses.setdefault(source.parent.name, set()).update(set(included) - {source.parent.name})
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield f"driver: error: these subfolders include each other: {', '.join(error.args[1])}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parent.parent)
    root = parser.parse_args().root
    found = [*faults(root), *compat_includes(root), *driver_cycles(root)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
