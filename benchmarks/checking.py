"""Times `check`, `fix` and `prove` beside protobuf's parser and TensorFlow, in Markdown tables.

Run it in a Python that has TensorFlow, or give --no-tensorflow.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from graphs import SHAPES

HERE = Path(__file__).resolve().parent
MB = 2**20
GRAPH_SHAPES = [shape for shape in SHAPES if shape != "weights"]
UNFOLDS_FOR_EVER = "calls"  # TensorFlow inlines its 2 ** 63 calls.
HEAP_LIMIT_MB = 100
QUICK_REPEATS = 20

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        duration = (
            f"{self.seconds * 1000:.1f} ms" if self.seconds < 0.1 else f"{self.seconds:.2f} s"
        )
        return f"{duration}, {self.megabytes:,.0f} MB"

    def ratios(self, base: "Cost") -> tuple[str, str]:
        return ratio(self.seconds, base.seconds), ratio(self.megabytes, base.megabytes)


def ratio_headings(*names: str) -> list[str]:
    return [f"{name}, {cost}" for name in names for cost in ("time", "memory")]


def ratio(value: float, base: float) -> str:
    return f"{value / base:.{0 if value / base >= 20 else 1}f}"


def measure(command: Command, before: Callable[[], None] | None = None) -> Cost:
    """Wall time from start to exit, and peak resident memory."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=before
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            sys.exit(f"{command} exited with {process.returncode}: {errors.read(2000)!r}")
    return Cost(seconds, usage.ru_maxrss * 1024 / MB)


def best(costs: Sequence[Cost]) -> Cost:
    return Cost(min(cost.seconds for cost in costs), min(cost.megabytes for cost in costs))


def limit_heap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (HEAP_LIMIT_MB * MB,) * 2)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(first: str, *others: str) -> None:
    print()
    print_row(first, *others)
    print_row("---", *["---:"] * len(others))


@dataclass(frozen=True)
class Bench:
    binary: Path
    graphs: Path
    scratch: Path
    repeats: int

    def graph(self, shape: str, size: int) -> Path:
        path = self.graphs / f"{shape}-{size}.pb"
        if not path.exists():
            # In another process, as this one's size counts toward each peak.
            partial = path.with_suffix(".part")
            measure([sys.executable, HERE / "graphs.py", shape, str(size), partial])
            partial.replace(path)
        return path

    def check(self, model: Path) -> Command:
        return [self.binary, "check", "--isolated", model]

    def fix(self, model: Path) -> Command:
        return [self.binary, "fix", "--isolated", model, "-o", self.scratch / "fixed"]

    def floor(self, model: Path) -> Command:
        return [self.binary.with_name("tftidy-parse-floor"), model]

    def race(self, *commands: Command) -> list[Cost]:
        """The commands take turns, and each counts with its best."""
        rounds = [[measure(command) for command in commands] for _ in range(self.repeats)]
        return [best(costs) for costs in zip(*rounds, strict=True)]

    def beside_tensorflow(self, models: dict[str, Path]) -> None:
        columns = ratio_headings("TensorFlow / `check`")
        print_header("Model", "`check`", "`fix`", "Parser", "TensorFlow", *columns)
        for name, model in models.items():
            peer: Command = [sys.executable, HERE / "tensorflow_load.py", "--soft-placement", model]
            ours = (self.check(model), self.fix(model), self.floor(model))
            *costs, theirs = self.race(*ours, peer)
            if costs[0].seconds < 0.1:
                costs = [best([measure(c) for _ in range(QUICK_REPEATS)]) for c in ours]
            print_row(name, *costs, theirs, *theirs.ratios(costs[0]))

    def at_scale(self, nodes: int) -> None:
        columns = ratio_headings(
            "`check` / parser", "`fix` / `check`", "`check` growth", "`fix` growth"
        )
        print_header(f"{nodes:,} nodes", "`check`", "Parser", *columns)
        for shape in GRAPH_SHAPES:
            large, small = self.graph(shape, nodes), self.graph(shape, nodes // 10)
            check, floor, fix, small_check, small_fix = self.race(
                self.check(large),
                self.floor(large),
                self.fix(large),
                self.check(small),
                self.fix(small),
            )
            print_row(
                shape,
                check,
                floor,
                *check.ratios(floor),
                *fix.ratios(check),
                *check.ratios(small_check),
                *fix.ratios(small_fix),
            )

    def proving(self, models: dict[str, tuple[Path, Path | None]]) -> None:
        """Each model comes with one of a tenth its size, if there is one."""
        columns = [
            "`prove` / `check` of both, time",
            "`fix` / `check`, time",
            "`prove` growth, time",
        ]
        print_header("Model", "`prove`", *columns)
        for name, (model, tenth) in models.items():
            check = self.check(model)
            fixed, prove = self.fixed_and_proof(model)
            commands = [prove, check, self.check(fixed), self.fix(model)]
            commands += [self.fixed_and_proof(tenth)[1]] if tenth else []
            proof, before, after, fix, *small = self.race(*commands)
            print_row(
                name,
                proof,
                ratio(proof.seconds, before.seconds + after.seconds),
                ratio(fix.seconds, before.seconds),
                ratio(proof.seconds, small[0].seconds) if small else "",
            )

    def fixed_and_proof(self, model: Path) -> tuple[Path, Command]:
        fixed = self.scratch / f"fixed-{model.name}"
        measure([self.binary, "fix", "--isolated", model, "-o", fixed])
        return fixed, [self.binary, "prove", "--isolated", model, fixed]

    def frozen(self, megabytes: int) -> None:
        """The weights, and a few ref variables for `fix` to rewrite. Messages join by appending."""
        model = self.scratch / "frozen.pb"
        with model.open("wb") as out:
            parts = (self.graph("weights", megabytes), self.graph("train", 100))
            subprocess.run(["cat", *parts], stdout=out, check=True)
        copy: Command = ["dd", f"if={model}", f"of={self.scratch / 'fixed'}", "bs=1M"]
        print_header(f"{megabytes:,} MB frozen", "Cost", f"Runs in {HEAP_LIMIT_MB} MB of heap")
        commands = {"`check`": self.check(model), "`fix`": self.fix(model)}
        commands |= {"Parser": self.floor(model), "A copy by `dd`": copy}
        for (name, command), cost in zip(
            commands.items(), self.race(*commands.values()), strict=True
        ):
            limited = subprocess.run(command, capture_output=True, preexec_fn=limit_heap)
            print_row(name, cost, "yes" if limited.returncode == 0 else "no")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="tf-tidy, with tftidy-parse-floor beside it")
    parser.add_argument("models", type=Path, nargs="*", help="more .pb or .meta files to time")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--frozen-mb", type=int, default=1536)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--graphs", type=Path, help="keep and reuse the graphs in this folder")
    parser.add_argument("--no-tensorflow", action="store_true")
    parser.add_argument("--proving", action="store_true", help="time `prove`, and nothing else")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        graphs = options.graphs or Path(scratch)
        graphs.mkdir(parents=True, exist_ok=True)
        bench = Bench(options.binary.resolve(), graphs, Path(scratch), options.repeats)
        tenth = options.nodes // 10
        if options.proving:
            pairs: dict[str, tuple[Path, Path | None]] = {m.name: (m, None) for m in options.models}
            for shape in GRAPH_SHAPES:
                pairs[shape] = (bench.graph(shape, options.nodes), bench.graph(shape, tenth))
            bench.proving(pairs)
            return
        if not options.no_tensorflow:
            models = {"3 nodes": bench.graph("chain", 3)}
            models |= {model.name: model for model in options.models}
            for shape in GRAPH_SHAPES:
                if shape != UNFOLDS_FOR_EVER:
                    models[f"{shape}, {tenth:,} nodes"] = bench.graph(shape, tenth)
            bench.beside_tensorflow(models)
        bench.at_scale(options.nodes)
        bench.frozen(options.frozen_mb)


if __name__ == "__main__":
    main()
