"""Usage: settle.py RULE_TESTS SCRATCH. Fixes each fixture of each rule until it stays the same."""

import json
import re
import subprocess
import sys
from pathlib import Path

MOST_ROUNDS = 2


def tool(*arguments):
    return subprocess.run(["tf-tidy", *arguments], capture_output=True, text=True, check=False)


def findings(model):
    return json.loads(tool("check", model, "--format", "json").stdout)["findings"]


def warnings(found):
    return {each["rule"] for each in found if each["severity"] != "note"}


def settle(model, flags):
    before = findings(model)
    promised = [f for f in before if f["fix"] and (flags or f["fix"]["safety"] == "safe")]
    for number in range(MOST_ROUNDS):
        result = model.with_name(f"{number}{len(flags)}-{model.name}")
        # With -o, a lone SavedModel would become a folder, which is then missing its checkpoint.
        result.write_bytes(model.read_bytes())
        done = tool("fix", result, "--in-place", *flags)
        assert done.returncode in (0, 1), f"{model}: {done.stderr}"
        has_changed = result.read_bytes() != model.read_bytes()
        if number == 0:
            assert has_changed == bool(promised), f"{model}: check promised {promised}"
            added = warnings(findings(result)) - warnings(before)
            assert flags or not added, f"{model}: a safe fix adds {added}"
        if not has_changed:
            return bool(promised)
        model = result
    raise AssertionError(f"{model} does not settle")


tests, scratch = map(Path, sys.argv[1:])
fixed = 0
for test in sorted(tests.glob("*/*.test")):
    _, *parts = re.split(r"^#--- (\S+)\n", test.read_text(), flags=re.MULTILINE)
    for name, content in zip(parts[::2], parts[1::2], strict=True):
        model = scratch / test.parent.name / test.stem / name
        model.parent.mkdir(parents=True, exist_ok=True)
        model.write_text(content)
        if model.suffix in (".pbtxt", ".mlir") and tool("check", model).returncode != 2:
            fixed += settle(model, []) + settle(model, ["--unsafe-fixes"])
assert fixed > 50, fixed
