from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any


class TidyError(Exception):
    """The job could not be done: a model that cannot be read, or a wrong option."""


def find_program() -> Path:
    """The `tf-tidy` that was installed with this package, or else the one on the PATH."""
    here = Path(__file__).parent.parent
    for distribution in metadata.distributions(name="tf-tidy", path=[str(here)]):
        for file in distribution.files or ():
            if file.name == "tf-tidy":
                # `pip install --target` moves the program, and does not record that.
                for path in (Path(file.locate()), here / "bin" / file.name):
                    if path.is_file():
                        return path.resolve()
    if found := shutil.which("tf-tidy"):
        return Path(found)
    raise TidyError("the tf-tidy program is missing; install the wheel again")


def run(
    arguments: Sequence[str], content: bytes, statuses: Sequence[int] = (0, 1)
) -> tuple[dict[str, Any], bool]:
    """The JSON report, and whether the verdict is for the model."""
    done = subprocess.run(
        [find_program(), *arguments], input=content, capture_output=True, check=False
    )
    if done.returncode not in statuses or not done.stdout:
        message = done.stderr.decode(errors="replace").strip()
        raise TidyError(message or f"tf-tidy ended with status {done.returncode}")
    return json.loads(done.stdout), done.returncode == 0
