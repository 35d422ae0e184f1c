"""Usage: properties.py SCRATCH PROGRAMS. What must hold for any random program."""

import random
import subprocess
import sys
from pathlib import Path

from graphs import from_text, random_program, to_text


def tool(*arguments):
    result = subprocess.run(["tf-tidy", *arguments], capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{arguments}: {result.stdout}{result.stderr}"


def by_way_of(source, *names):
    """The nodes of `source`, once it has been converted to each of these files and then to text."""
    for name in (*names, "last.pbtxt"):
        target = folder / name
        tool("convert", source, "-o", target)
        source = target
    # MLIR spells out this default.
    nodes = {node.name: node for node in from_text(source.read_text())}
    for node in nodes.values():
        if node.attributes.get("shared_name") == 's: ""':
            del node.attributes["shared_name"]
    return nodes


folder = Path(sys.argv[1])
folder.mkdir(parents=True)
for seed in range(int(sys.argv[2])):
    original, fixed, again, mlir, back = (
        folder / f"{seed}-{name}"
        for name in ("original.pbtxt", "fixed.pbtxt", "again.pbtxt", "form.mlir", "back.pb")
    )
    original.write_text(to_text(random_program(random.Random(1000 + seed), length=24)))
    tool("fix", original, "-o", fixed, "--verify", "--fail-on", "warning", "--select", "ref-*")
    tool("fix", fixed, "-o", again)
    assert again.read_bytes() == fixed.read_bytes(), f"fixing {fixed} changes it"
    tool("convert", original, "-o", mlir)
    tool("fix", mlir, "--in-place", "--verify")
    tool("convert", mlir, "-o", back)
    tool("verify", original, back)
    nodes = by_way_of(original)
    assert len(nodes) == original.read_text().count("node {")
    assert by_way_of(original, "a.pb", "b.meta", "c.mlir", "d.mlirbc") == nodes, original
    assert by_way_of(fixed, "e.mlir") == by_way_of(fixed), fixed
