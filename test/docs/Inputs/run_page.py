"""Runs the examples on a page of the manual, in order, in the working folder."""

import difflib
import re
import subprocess
import sys
from pathlib import Path

SHARDS = 4


def run(command):
    return subprocess.run(
        ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def console(block):
    """Each command must print what follows it. One that prints nothing must succeed."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = run(command)
        if done.stdout != shown or done.returncode not in ((0, 1) if shown else (0,)):
            lines = difflib.unified_diff(shown.split("\n"), done.stdout.split("\n"), lineterm="")
            sys.exit("\n".join([f"error: $ {command} (status {done.returncode})", *lines]))


def succeed(command):
    if (done := run(command)).returncode != 0:
        sys.exit(f"error: $ {command}\n{done.stdout}")


def yaml(block):
    for command in re.findall(r"- (?:run: )?(tf-tidy .*)", block):
        shard = r"\$\{\{ matrix.shard }}|\$CI_NODE_INDEX"
        for index in range(1, 1 + (SHARDS if re.search(shard, command) else 1)):
            succeed(re.sub(shard, str(index), command).replace("$CI_NODE_TOTAL", str(SHARDS)))
    for arguments in re.findall(r"args: (.*)", block):
        succeed(f"tf-tidy check models {arguments}")


def toml(block):
    Path("block").write_text(block)
    succeed("tf-tidy check models/counter.pbtxt --config block")


def textproto(block):
    Path("block").write_text(block)
    is_library = block.startswith("op ")
    succeed(
        "tf-tidy check " + ("models/counter.pbtxt --op-library block" if is_library else "block")
    )


def python(block):
    subprocess.run([sys.executable, "-B", "-c", block], check=True)


RUNNERS = {runner.__name__: runner for runner in (console, yaml, toml, textproto, python)}

blocks = re.findall(r"^```(\w*)\n(.*?)^```", Path(sys.argv[1]).read_text(), re.M | re.S)
runnable = [(RUNNERS[language], block) for language, block in blocks if language in RUNNERS]
assert runnable
for runner, block in runnable:
    runner(block)
