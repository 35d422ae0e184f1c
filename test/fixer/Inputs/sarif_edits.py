"""Checks that the SARIF edits of each variable give what `fix` does for that variable alone."""

import json
import re
import subprocess
import sys
from pathlib import Path


def output_of(*arguments):
    return subprocess.run(["tf-tidy", *arguments], capture_output=True, text=True).stdout


def renumbered(text):
    names = {}
    return re.sub(r"%fix\w+", lambda name: names.setdefault(name[0], f"%fix{len(names)}"), text)


for path in sys.argv[1:]:
    options = [path, "--select", "ref-variable"]
    fresh = []
    results = json.loads(output_of("check", *options, "--format", "sarif"))["runs"][0]["results"]
    for result in results:
        lines = Path(path).read_text().splitlines(keepends=True)
        for edit in reversed(result["fixes"][0]["artifactChanges"][0]["replacements"]):
            region = edit["deletedRegion"]
            lines[region["startLine"] - 1 : region["endLine"] - 1] = [
                edit["insertedContent"]["text"]
            ]
        edited = "".join(lines)
        fresh += set(re.findall(r"%fix\w+", edited))
        name = result["locations"][0]["logicalLocations"][0]["name"]
        fixed = output_of("fix", *options, "--unsafe-fixes", "--variables", name, "-o", "-")
        assert renumbered(edited) == renumbered(fixed), f"{name} in {path}:\n{edited}\n{fixed}"
    print(Path(path).name, len(results), "apart" if len(set(fresh)) == len(fresh) else "clashing")
