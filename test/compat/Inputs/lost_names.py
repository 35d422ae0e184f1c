"""Prints each flag, rule, report field and fingerprint of a release that the program has lost.

Runs in a folder that holds the release's models.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def tidy(*arguments):
    command = ["tf-tidy", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True).stdout


def fields(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in fields(item, prefix)}
    if isinstance(value, dict):
        return {prefix}.union(*(fields(item, f"{prefix}.{key}") for key, item in value.items()))
    return {prefix}


def fingerprints(*reports):
    return {(f["file"], f["rule"], f["fingerprint"]) for r in reports for f in r["findings"]}


def expect(what, released, current):
    assert released, what
    for item in sorted(set(released) - set(current)):
        print(f"lost {what}: {item}")


release = Path(sys.argv[1])
for command, *flags in map(str.split, (release / "flags.txt").read_text().splitlines()):
    expect(f"flag of {command}", flags, re.findall(r"-[\w-]+", tidy(command, "--help")))
expect("rule", (release / "rules.txt").read_text().split(), tidy("rules").split())

paths = sorted(release.glob("shard-*.json"))
old = [json.loads(path.read_text()) for path in paths]
new = [json.loads(tidy("check", ".", "--shard", f"{i}/2", "--format", "json")) for i in (1, 2)]
expect("field", fields(old), fields(new))
expect("fingerprint", fingerprints(*old), fingerprints(*new))
merged = json.loads(tidy("merge", *paths, "--format", "json"))
expect("finding in a merge", fingerprints(*old), fingerprints(merged))
print(f"compared {len(fingerprints(*old))} findings")
