#!/usr/bin/env python3
"""Checks that code outside ops/ names an op by its constant, and matches no part of a name."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# `dialects` and `formats` lie below `ops`, and tests may spell anything.
EXEMPT = re.compile(r"ops|dialects|formats|test|compat|fuzz|benchmarks|cmake|shared|build.*|\..*")
TOKEN = re.compile(r"""R"(\w*)\(.*?\)\1"|//[^\n]*|'(?:\\.|[^'\\])'|"((?:\\.|[^"\\\n])*)\"""", re.S)
# Kernels are registered under lists of names, which a test holds to the registry.
COMPARISON = re.compile(r"([=!]=|\.Cases?\(\{?)\s*$")
PARTIAL_MATCH = re.compile(
    r"\b(op(->|\.)name|op|[gG]etOpName\(\)|op\(\))\.(\w+_with|contains|consume_\w+)\($"
)


def faults(root: Path) -> Iterator[str]:
    lines = (root / "ops/registry.jsonl").read_text().splitlines()[1:]
    names = {op["op"] for op in map(json.loads, lines) if not op.get("for_tests")}
    for source in sorted([*root.glob("*/**/*.cpp"), *root.glob("*/**/*.h")]):
        path = source.relative_to(root)
        if EXEMPT.fullmatch(path.parts[0]):
            continue
        text = source.read_text()
        for match in TOKEN.finditer(text):
            before = text[max(match.start() - 60, 0) : match.start()]
            word = match[2] or ""
            is_name = word in names and (
                path.parts[:2] != ("backend", "ops") or COMPARISON.search(before)
            )
            is_part = word[:1].isupper() and PARTIAL_MATCH.search(before)
            if is_name or is_part:
                place = f"{path}:{text.count(chr(10), 0, match.start()) + 1}"
                advice = f"use ops::{word}" if is_name and not is_part else "ask the op's schema"
                yield f'{place}: error: "{word}" spells an op in quotes; {advice}'


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parent.parent)
    found = list(faults(parser.parse_args().root))
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
