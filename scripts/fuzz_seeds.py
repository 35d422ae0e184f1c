#!/usr/bin/env python3
"""Gathers the seeds of a fuzz target from our tests and examples, and writes its dictionary."""

import argparse
import gzip
import hashlib
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
KEPT = ROOT / "test/fuzz/Inputs"
PART = re.compile(r"^(?:#|//)--- (.*)\n", re.MULTILINE)
COMMENT = re.compile(r"^ *(?:#|//) [A-Z].*\n", re.MULTILINE)

# The string literals in these sources are the words that a reader knows.
GRAPH_WORDS = ["analyzer", "ops", "importers", "rules", "converter"]
WORDS = {
    "protobuf": GRAPH_WORDS,
    "protobuf-text": GRAPH_WORDS,
    "mlir": [*GRAPH_WORDS, "dialects"],
    "checkpoint": ["formats/checkpoint"],
    "v1-checkpoint": ["formats/checkpoint"],
    "image": ["backend/ops/image"],
    "vocabulary": ["model/Vocabulary.cpp"],
    "npy": ["formats/npy"],
    "configuration": ["cli/ConfigurationFile.cpp", "support/PathPatterns.cpp"],
    "baseline": ["diagnostics/Baseline.cpp"],
    "report": ["reporters/JsonReader.cpp"],
    "scenario": ["backend/scenario/Scenario.cpp"],
    "op-library": ["ops"],
}


def texts(suffix: str) -> Iterator[str]:
    """The files with this suffix, and those that tests hold for `split-file`."""
    for folder in ("test", "examples"):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".test", suffix) and KEPT not in path.parents:
                parts = [path.name, *PART.split(path.read_text(errors="replace"))]
                for name, text in zip(parts[::2], parts[1::2], strict=True):
                    if name.endswith(suffix):
                        yield from COMMENT.sub("", text).split("// -----\n")


def output_of(tool: Path, text: str, *arguments: str) -> bytes:
    """What the tool writes to the file `out` for a model; nothing if it refuses the model."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "m.pbtxt").write_text(text)
        command = [str(tool.resolve()), *arguments, "m.pbtxt"]
        subprocess.run(command, cwd=folder, capture_output=True, check=False)
        found = [path for path in (folder / "out", folder / "out/saved_model.pb") if path.is_file()]
        return found[0].read_bytes() if found else b""


def generic_form(tool: Path, text: bytes) -> bytes:
    """It can hold what the custom forms cannot, so it is the way to the verifiers."""
    command = [str(tool.with_name("tftidy-roundtrip")), "--generic"]
    return subprocess.run(command, input=text, capture_output=True, check=False).stdout


def kind_of(text: str) -> str:
    if "meta_graphs" in text:
        return "savedmodel"
    return "metagraph" if "graph_def" in text else "graphdef"


def seeds(tool: Path, target: str) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in (KEPT / target).iterdir())
    graphs = list(texts(".pbtxt"))
    if target == "protobuf":
        yield from (output_of(tool, g, "convert", "--to", kind_of(g), "-o", "out") for g in graphs)
        yield from (gzip.decompress(p.read_bytes()) for p in (ROOT / "test").rglob("*.pb.gz"))
    elif target == "protobuf-text":
        yield from (graph.encode() for graph in graphs)
    elif target == "mlir":
        for text in map(str.encode, texts(".mlir")):
            yield from (text, generic_form(tool, text))
        yield from (output_of(tool, g, "convert", "--to", "mlir", "-o", "out") for g in graphs[::4])
    elif target == "baseline":
        flags = ["--baseline", "out", "--write-baseline"]
        yield from (output_of(tool, graph, "check", *flags) for graph in graphs[::10])
    elif target == "report":
        flags = ["--shard", "1/1", "--format", "json", "-o", "out"]
        yield from (output_of(tool, graph, "check", *flags) for graph in graphs[::5])
    elif target == "configuration":
        yield from (text.encode() for text in texts(".toml"))
    elif target == "scenario":
        yield from (text.encode() for text in texts(".json"))
    elif target == "op-library":
        yield from (graph.encode() for graph in graphs if graph.startswith("op {"))


def words(target: str) -> set[str]:
    found: set[str] = set()
    for place in (ROOT / name for name in WORDS[target]):
        for source in [place] if place.is_file() else place.rglob("*.cpp"):
            found.update(re.findall(r'"[\w.:@^/*!<>-]{2,40}"', source.read_text()))
    return {word for word in found if not word.endswith('.h"')}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="tf-tidy, which makes some of the seeds")
    parser.add_argument("target", choices=WORDS)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    for name in ("corpus", "seeds"):
        (arguments.folder / name).mkdir(parents=True, exist_ok=True)
    for seed in filter(None, seeds(arguments.tool, arguments.target)):
        (arguments.folder / "seeds" / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
    lines = sorted(words(arguments.target) | {r'"\x0a--\x0a"'})
    (arguments.folder / "dictionary").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
