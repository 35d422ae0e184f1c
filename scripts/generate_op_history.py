#!/usr/bin/env python3
"""Writes ops/history.tsv and ops/packages.tsv from the Linux wheels of TensorFlow's releases.

No wheel is installed: its shared libraries are unpacked, asked through the C API, and deleted.
Run this with Python 3.11, and name a Python 3.7 for the wheels up to 2.11. The wheels (6 GB) and
their answers stay in the cache folder, so adding a release costs one download.

Each line of history.tsv is a subject, a fact, and the releases in which the fact holds. What has
never changed is left out. ops/History.h says what the facts are.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parent
OPS = SCRIPTS.parent / "ops"

RELEASES = (
    *("1.14.0", "1.15.5", "2.0.4", "2.1.4", "2.2.3", "2.3.4", "2.4.4", "2.5.3", "2.6.5", "2.7.4"),
    *("2.8.4", "2.9.3", "2.10.1", "2.11.0", "2.12.1", "2.13.1", "2.14.1", "2.15.1", "2.16.2"),
    *("2.17.1", "2.18.1", "2.19.1", "2.20.0", "2.21.0", "2.22.1"),
)
# Each package of custom ops, its version, and its libraries. Two that clash get an entry each.
PACKAGES = (
    ("tensorflow-text", "2.15.0", "/python/ops/_"),
    ("tensorflow-addons", "0.23.0", "/custom_ops/"),
    ("tensorflow-decision-forests", "1.8.1", "/inference.so"),
    ("tensorflow-decision-forests", "1.8.1", "/training.so"),
    ("tensorflow-io", "0.36.0", "/libtensorflow_io.so"),
)
# The release that they were built for. Addons links only against its wheel for GPUs.
HOST = "2.15.1"
PLATFORMS = ("manylinux1", "manylinux2010", "manylinux2014", "manylinux_2_27")

LIBRARY = re.compile(r"\.so(\.\d+)*$")
# The ops that come with TensorFlow, but that its Python registers from libraries of their own.
# From 2.20, those of `compiler` are in the main library, and loading them again aborts.
BUNDLED_OPS = re.compile(r"/(compiler|lite)/.*/_\w+_ops?\.so$")
LATER_BUNDLED_OPS = re.compile(r"/lite/.*/_\w+_ops?\.so$")

Message = dict[int, list[Any]]


def varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] >= 0x80:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | data[at] << shift, at + 1


def parse(data: bytes) -> Message:
    """The fields of a protobuf message, by number."""
    fields: Message = defaultdict(list)
    at = 0
    while at < len(data):
        tag, at = varint(data, at)
        if tag & 7 == 0:
            value, at = varint(data, at)
            fields[tag >> 3].append(value)
            continue
        size, at = varint(data, at) if tag & 7 == 2 else (8 if tag & 7 == 1 else 4, at)
        fields[tag >> 3].append(data[at : at + size])
        at += size
    return fields


def text(message: Message, number: int) -> str:
    return b"".join(message[number]).decode()


def listed_values(attr_value: list[bytes], dtypes: dict[int, str]) -> set[str]:
    """The strings or dtypes of an AttrValue's list. Every dtype's number fits in one byte."""
    values = parse(b"".join(parse(b"".join(attr_value))[1]))
    return {value.decode() for value in values[2]} | {dtypes[n] for n in b"".join(values[6])}


@dataclass
class Attribute:
    is_required: bool
    allowed: set[str]  # Empty for any value.
    is_type: bool
    minimum: int | None
    maximum: int | None = None
    cpu_dtypes: set[str] = field(default_factory=set)  # Those that some CPU kernel takes.


@dataclass
class Op:
    attributes: dict[str, Attribute]
    removed_in: int
    has_cpu_kernel: bool = False


@dataclass
class Release:
    name: str
    graph_version: int
    refuses_unknown_attributes: bool
    dtypes: set[str]
    ops: dict[str, Op]


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


@dataclass
class Wheels:
    cache: Path
    old_python: str

    def fetch(self, package: str, version: str, release: str) -> Path:
        pattern = f"{package.replace('-', '_')}-{version}-*.whl"
        if not any(self.cache.glob(pattern)):
            python = "3.7" if numbers(release) < (2, 12) else "3.11"
            command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
            command += ["--only-binary=:all:", f"--python-version={python}", f"--dest={self.cache}"]
            command += [f"--platform={platform}_x86_64" for platform in PLATFORMS]
            subprocess.run([*command, f"{package}=={version}"], check=True)
        return next(self.cache.glob(pattern))

    def tensorflow(self, release: str) -> Path:
        package = "tensorflow" if numbers(release) < (2, 1) else "tensorflow-cpu"
        return self.fetch(package, release, release)

    def dump(self, label: str, release: str, wheels: list[Path], loads: re.Pattern[str]) -> Path:
        """The folder with what `release` answers once it has loaded the libraries that match."""
        out = self.cache / label
        if (out / "ops.pb").exists():
            return out
        print(f"Reading {label}", flush=True)
        out.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.cache) as folder:
            libraries = []
            for wheel in wheels:
                with zipfile.ZipFile(wheel) as archive:
                    names = filter(LIBRARY.search, archive.namelist())
                    libraries += [archive.extract(name, folder) for name in names]
            core = next(
                path
                for name in ("/libtensorflow_cc.so.2", "/_pywrap_tensorflow_internal.so")
                for path in libraries
                if path.endswith(name)
            )
            python = self.old_python if numbers(release) < (2, 12) else sys.executable
            extra = sorted(path for path in libraries if loads.search(path.removeprefix(folder)))
            script = str(SCRIPTS / "dump_op_registry.py")
            environment = {"TF_CPP_MIN_LOG_LEVEL": "3"}
            subprocess.run([python, script, str(out), core, *extra], check=True, env=environment)
        return out

    def header(self, release: str, name: str) -> str:
        with zipfile.ZipFile(self.tensorflow(release)) as archive:
            path = next(path for path in archive.namelist() if path.endswith(name))
            return archive.read(path).decode()


def read_op(op: Message, dtypes: dict[int, str]) -> Op:
    attributes = {}
    for attribute in map(parse, op[4]):
        minimum = sum(attribute[6])
        attributes[text(attribute, 1)] = Attribute(
            is_required=not attribute[3],
            allowed=listed_values(attribute[7], dtypes),
            is_type="type" in text(attribute, 2),
            minimum=minimum - (minimum >> 63 << 64) if attribute[5] else None,
        )
    return Op(attributes, removed_in=sum(parse(b"".join(op[8]))[1]))


def add_cpu_kernels(ops: dict[str, Op], kernels: Message, dtypes: dict[int, str]) -> None:
    for kernel in map(parse, kernels[1]):
        op = ops.get(text(kernel, 1))
        if op is None or text(kernel, 2) not in ("CPU", "DEFAULT") or kernel[5]:
            continue
        op.has_cpu_kernel = True
        constraints = {text(c, 1): listed_values(c[2], dtypes) for c in map(parse, kernel[3])}
        for name, attribute in op.attributes.items():
            attribute.cpu_dtypes |= constraints.get(name) or set(dtypes.values())


def op_messages(folder: Path) -> dict[str, Message]:
    return {text(op, 1): op for op in map(parse, parse((folder / "ops.pb").read_bytes())[1])}


def read_release(wheels: Wheels, version: str) -> Release:
    loads = BUNDLED_OPS if numbers(version) < (2, 20) else LATER_BUNDLED_OPS
    folder = wheels.dump(version, version, [wheels.tensorflow(version)], loads)
    enumerators = re.findall(
        r"^ +DT_(\w+) = (\d\d?),", wheels.header(version, "core/framework/types.pb.h"), re.M
    )
    dtypes = {int(number): name for name, number in enumerators}
    (graph_version,) = re.findall(
        r"#define TF_GRAPH_DEF_VERSION (\d+)", wheels.header(version, "core/public/version.h")
    )
    ops = {name: read_op(op, dtypes) for name, op in op_messages(folder).items()}
    add_cpu_kernels(ops, parse((folder / "kernels.pb").read_bytes()), dtypes)
    if numbers(version) >= (2, 12):
        # The kernel's limit is not in the registry. Before 2.14, Python does not state it either.
        source = wheels.header(max(version, "2.14.1", key=numbers), "tf2xla/python/xla.py")
        (newest,) = re.findall(r"def call_module_maximum_supported.*?return (\d+)", source, re.S)
        ops["XlaCallModule"].attributes["version"].maximum = int(newest)
    return Release(
        name=version.rpartition(".")[0],
        graph_version=int(graph_version),
        refuses_unknown_attributes=(folder / "probe.txt").read_text() == "refuses",
        dtypes=set(dtypes.values()),
        ops=ops,
    )


class History:
    def __init__(self, releases: list[Release]) -> None:
        self.releases = releases

    def spell(self, holds: Callable[[Release], bool]) -> str:
        """As "-1.15,2.4,2.8-": a range is open at the first release and at the last."""
        flags = "".join("1" if holds(release) else "0" for release in self.releases)
        ranges = []
        for run in re.finditer("1+", flags):
            first = self.releases[run.start()].name if run.start() > 0 else ""
            last = self.releases[run.end() - 1].name if run.end() < len(flags) else ""
            ranges.append(first if first and first == last else f"{first}-{last}")
        return ",".join(ranges)

    def varying(self, fact: str, truth: dict[str, bool]) -> Iterator[tuple[str, str]]:
        """The fact and its releases, unless it is the same in each release that it applies to."""
        if len(set(truth.values())) > 1:
            yield fact, self.spell(lambda release: truth.get(release.name, False))

    def of_values(
        self, fact: str, taken: dict[str, set[str]], candidates: Callable[[Release], set[str]]
    ) -> Iterator[tuple[str, str]]:
        """One line for all the values that the same releases take."""
        groups = defaultdict(list)
        for value in sorted(set().union(*taken.values())):
            releases = (r for r in self.releases if r.name in taken and value in candidates(r))
            for _, ranges in self.varying(fact, {r.name: value in taken[r.name] for r in releases}):
                groups[ranges].append(value)
        for ranges, values in groups.items():
            yield f"{fact} {' '.join(values)}", ranges

    def of_attribute(self, name: str, ops: dict[str, Op]) -> Iterator[tuple[str, str]]:
        has = {release: op.attributes[name] for release, op in ops.items() if name in op.attributes}
        yield from self.varying(f"has {name}", {release: release in has for release in ops})
        required = {release: release in has and has[release].is_required for release in ops}
        yield from self.varying(f"requires {name}", required)
        for least in sorted({a.minimum for a in has.values() if a.minimum is not None}):
            yield from self.varying(
                f"minimum {name} {least}", {r: a.minimum == least for r, a in has.items()}
            )
        for most in sorted({a.maximum for a in has.values() if a.maximum is not None}):
            yield from self.varying(
                f"maximum {name} {most}", {r: a.maximum == most for r, a in has.items()}
            )

        is_type = all(attribute.is_type for attribute in has.values())
        strings = set().union(*(attribute.allowed for attribute in has.values()))

        def candidates(release: Release) -> set[str]:
            return release.dtypes - {"INVALID"} if is_type else strings

        allowed = {
            r.name: has[r.name].allowed or candidates(r) for r in self.releases if r.name in has
        }
        yield from self.of_values(f"allows {name}", allowed, candidates)
        if is_type:
            on_cpu = {r: a.cpu_dtypes for r, a in has.items() if ops[r].has_cpu_kernel}
            yield from self.of_values(f"cpu {name}", on_cpu, lambda r: allowed[r.name])

    def of_op(self, name: str) -> Iterator[tuple[str, str]]:
        ops = {release.name: release.ops[name] for release in self.releases if name in release.ops}
        yield from self.varying("op", {r.name: r.name in ops for r in self.releases})
        yield from self.varying("cpu", {r: op.has_cpu_kernel for r, op in ops.items()})
        for version in sorted({op.removed_in for op in ops.values()} - {0}):
            yield from self.varying(
                f"removed {version}", {r: op.removed_in == version for r, op in ops.items()}
            )
        for attribute in sorted({a for op in ops.values() for a in op.attributes}):
            yield from self.of_attribute(attribute, ops)

    def lines(self, left_out: set[str]) -> Iterator[tuple[str, ...]]:
        for release in self.releases:
            strictness = "refuses" if release.refuses_unknown_attributes else "ignores"
            yield "#release", f"{release.graph_version} {strictness}", release.name
        dtypes = {release.name: release.dtypes for release in self.releases}
        every = set().union(*dtypes.values())
        for fact in self.of_values("dtype", dtypes, lambda _: every):
            yield "$dtypes", *fact
        for name in sorted({op for release in self.releases for op in release.ops} - left_out):
            for fact in self.of_op(name):
                yield name, *fact


def packages_of_ops(wheels: Wheels, registry: set[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for release in RELEASES[:2]:
        loads = re.compile(r"/contrib/.*\.so$")
        folder = wheels.dump(f"tf.contrib-{release}", release, [wheels.tensorflow(release)], loads)
        own = op_messages(folder).keys() - op_messages(wheels.cache / release).keys()
        found |= dict.fromkeys(own, "tf.contrib")
    host = wheels.fetch("tensorflow", HOST, HOST)
    stock = registry | op_messages(wheels.cache / HOST).keys()
    for_gpus = op_messages(wheels.dump(f"gpu-{HOST}", HOST, [host], re.compile("^$"))).keys()
    found |= dict.fromkeys(for_gpus - stock - found.keys(), "tensorflow-gpu")
    stock |= for_gpus
    for package, version, part in PACKAGES:
        archives = [host, wheels.fetch(package, version, HOST)]
        loads = re.compile(f"^/{package.replace('-', '_')}(/.*)?{re.escape(part)}")
        folder = wheels.dump(f"{package}-{version}{part.replace('/', '-')}", HOST, archives, loads)
        # An op that moved out of tf.contrib is there still, for a target that has that.
        found = dict.fromkeys(op_messages(folder).keys() - stock, package) | found
    return found


def write(path: Path, lines: Iterable[Iterable[str]]) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text("".join("\t".join(line) + "\n" for line in lines))
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the wheels")
    parser.add_argument("--old-python", required=True, help="the path of a Python 3.7")
    arguments = parser.parse_args()
    wheels = Wheels(arguments.cache.resolve(), arguments.old_python)
    wheels.cache.mkdir(parents=True, exist_ok=True)

    releases = [read_release(wheels, version) for version in RELEASES]
    # Where an op is in the registry but not in the last release's libraries, the wheels tell only
    # where it has been linked, and not when it came or went.
    registry = list(map(json.loads, (OPS / "registry.jsonl").read_text().splitlines()[1:]))
    left_out = {
        op["op"] for op in registry if "for_tests" in op or op["op"] not in releases[-1].ops
    }
    write(OPS / "history.tsv", History(releases).lines(left_out))
    packages = packages_of_ops(wheels, {op["op"] for op in registry})
    write(OPS / "packages.tsv", sorted(packages.items()))


if __name__ == "__main__":
    main()
