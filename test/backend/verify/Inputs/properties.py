"""Usage: properties.py SCRATCH PROGRAMS. What must hold for any random program."""

import random
import subprocess
import sys
from pathlib import Path

from graphs import random_program, to_text


def tool(*arguments):
    result = subprocess.run(["tf-tidy", *arguments], capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{arguments}: {result.stdout}{result.stderr}"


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
