#!/usr/bin/env python3
"""Counts the models that `tf-tidy convert` gives back, as the installed TensorFlow judges them.

Usage: measure_conversions.py TF_TIDY MODEL...

Each model that fails a test is printed with the cause; the tallies come last.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

tf: Any = importlib.import_module("tensorflow")
mlir: Any = importlib.import_module("tensorflow.python.pywrap_mlir")
saved_model_pb2: Any = importlib.import_module("tensorflow.core.protobuf.saved_model_pb2")
text_format: Any = importlib.import_module("google.protobuf.text_format")

# From the innermost to the outermost.
MESSAGES = {
    "graphdef": tf.compat.v1.GraphDef,
    "metagraph": tf.compat.v1.MetaGraphDef,
    "savedmodel": saved_model_pb2.SavedModel,
}


def parse(path: Path, kind: str) -> Any:
    data = (next(path.glob("saved_model.pb*")) if path.is_dir() else path).read_bytes()
    try:
        return text_format.Parse(data.decode(), MESSAGES[kind]())
    except (UnicodeDecodeError, text_format.ParseError):
        return MESSAGES[kind].FromString(data)


def kind_of(path: Path) -> str:
    if path.is_dir():
        return "savedmodel"
    try:
        nodes = parse(path, "metagraph").graph_def.node
    except Exception:
        return "graphdef"
    return "metagraph" if nodes and all(node.op for node in nodes) else "graphdef"


def import_graph(graph: Any) -> None:
    with tf.Graph().as_default():
        tf.import_graph_def(graph, name="")


class Model:
    def __init__(self, tool: str, path: Path, scratch: Path) -> None:
        self.tool, self.path, self.scratch = tool, path, scratch
        self.kind = kind_of(path)
        self.message = parse(path, self.kind)
        self.graph = self.message
        self.tags: list[str] = []
        if self.kind == "savedmodel":
            self.graph = self.message.meta_graphs[0]
            self.tags = [f"--tags={tag}" for tag in self.graph.meta_info_def.tags]
        if self.kind != "graphdef":
            self.graph = self.graph.graph_def

    def convert(self, source: Path, name: str, *options: str) -> Path:
        output = self.scratch / name
        command = [self.tool, "convert", str(source), "-o", str(output), *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return output

    def findings(self, path: Path) -> Counter[tuple[str, ...]]:
        command = [self.tool, "check", "--format", "json", str(path)]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        keys = ("rule", "severity", "function", "node")
        return Counter(tuple(finding[key] for key in keys) for finding in report["findings"])

    def stays_equal(self) -> None:
        """In its own format, and through each larger one."""
        for kind in list(MESSAGES)[list(MESSAGES).index(self.kind) :]:
            there = self.convert(self.path, f"there.{kind}", "--to", kind)
            back = self.convert(there, f"back.{kind}", "--to", self.kind)
            assert parse(back, self.kind) == self.message, f"it differs through {kind}"

    def stays_equal_as_text(self) -> None:
        text = self.convert(self.path, "text", "--to", self.kind, "--text")
        assert parse(text, self.kind) == self.message, "it differs"

    def gives_mlir_that_tensorflow_accepts(self) -> None:
        text = self.convert(self.path, "graph.mlir", *self.tags).read_text()
        mlir.experimental_run_pass_pipeline(text, "", False)

    def imports_after_mlir(self) -> None:
        import_graph(parse(self.convert(self.scratch / "graph.mlir", "after.pb"), "graphdef"))

    def has_the_same_findings_after_mlir(self) -> None:
        before = self.findings(self.convert(self.path, "before.pb", *self.tags))
        after = self.findings(self.scratch / "after.pb")
        assert before == after, f"lost {list(before - after)}, gained {list(after - before)}"


def main() -> None:
    tried: Counter[str] = Counter()
    passed: Counter[str] = Counter()

    def measure(model: Model, *tests: Callable[[], None]) -> None:
        for test in tests:
            tried[test.__name__] += 1
            try:
                test()
                passed[test.__name__] += 1
            except Exception as error:
                print(f"{model.path}: {test.__name__}: {str(error)[:400]}")

    for path in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            model = Model(sys.argv[1], Path(path), Path(scratch))
            measure(model, model.stays_equal, model.stays_equal_as_text)
            try:
                import_graph(model.graph)
            except Exception:
                continue
            measure(
                model,
                model.gives_mlir_that_tensorflow_accepts,
                model.imports_after_mlir,
                model.has_the_same_findings_after_mlir,
            )
    for name, count in tried.items():
        print(f"{name.replace('_', ' ')}: {passed[name]} of {count}")


if __name__ == "__main__":
    main()
