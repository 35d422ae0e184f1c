from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict, TypeVar, Union, overload

from tf_tidy._program import TidyError, run
from tf_tidy._results import (
    Export,
    FixResult,
    Proof,
    Report,
    Severity,
    finding_from,
    proof_from,
    report_from,
)

if TYPE_CHECKING:
    from typing import Unpack


class Message(Protocol):
    """A `GraphDef`, a `MetaGraphDef` or a `SavedModel`."""

    def SerializeToString(self) -> bytes: ...
    def ParseFromString(self, content: bytes, /) -> object: ...


StrPath = Union[str, "os.PathLike[str]"]
InMemory = TypeVar("InMemory", bound="bytes | Message")


class Options(TypedDict, total=False):
    """The flags of the same names. As they do, each wins over the configuration."""

    select: Sequence[str]
    ignore: Sequence[str]
    fetches: Sequence[str]
    feeds: Sequence[str]
    devices: Sequence[str]
    soft_placement: bool
    op_libraries: Sequence[StrPath]
    runtime_ops: Sequence[str]
    fail_on: Severity | Literal["never"]
    config: StrPath
    isolated: bool


_SINGULAR = {"fetches": "fetch", "feeds": "feed", "op_libraries": "op-library"}


def _flags(options: Mapping[str, Any], **own: object) -> list[str]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}")
    flags = ["--format=json"]
    for key, value in {**options, **own}.items():
        name = _SINGULAR.get(key, key.replace("_", "-"))
        if value is True:
            flags.append(f"--{name}")
        elif value is False and key == "soft_placement":
            flags.append(f"--no-{name}")
        elif value:
            values = [value] if isinstance(value, (str, os.PathLike)) else value
            flags += [word for item in values for word in (f"--{name}", os.fspath(item))]
    return flags


def _path(path: StrPath) -> str:
    """A spelling that the program cannot take for an option, or for standard input."""
    name = os.fspath(path)
    return f"./{name}" if name.startswith("-") else name


def _input(model: StrPath | bytes | Message) -> tuple[str, bytes]:
    if isinstance(model, (str, os.PathLike)):
        return _path(model), b""
    if isinstance(model, bytes):
        return "-", model
    if not hasattr(model, "SerializeToString"):
        raise TypeError(
            f"a model is a path, bytes or a protobuf such as graph.as_graph_def(), "
            f"not a {type(model).__name__}"
        )
    return "-", model.SerializeToString()


def check(
    model: StrPath | bytes | Message,
    *,
    baseline: StrPath | None = None,
    target_version: str | None = None,
    checkpoint: StrPath | None = None,
    checksums: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Checks a file, a folder, the content of a file, or a protobuf message.

    Raises `TidyError` if any model cannot be read, or an option is wrong.
    """
    path, content = _input(model)
    flags = _flags(
        options,
        baseline=baseline,
        target_version=target_version,
        checkpoint=checkpoint,
        checksums=checksums,
    )
    return report_from(*run(["check", path, *flags], content))


@overload
def fix(
    model: StrPath,
    output: StrPath | None = None,
    *,
    in_place: bool = False,
    unsafe_fixes: bool = False,
    verify: bool = False,
    require_proof: bool = False,
    variables: Sequence[str] = (),
    target_version: str | None = None,
    **options: Unpack[Options],
) -> FixResult[Path]: ...


@overload
def fix(
    model: InMemory,
    *,
    unsafe_fixes: bool = False,
    verify: bool = False,
    require_proof: bool = False,
    variables: Sequence[str] = (),
    target_version: str | None = None,
    **options: Unpack[Options],
) -> FixResult[InMemory]: ...


def fix(
    model: StrPath | bytes | Message,
    output: StrPath | None = None,
    *,
    in_place: bool = False,
    unsafe_fixes: bool = False,
    verify: bool = False,
    require_proof: bool = False,
    variables: Sequence[str] = (),
    target_version: str | None = None,
    **options: Any,
) -> FixResult[Any]:
    """Fixes a model. A path needs `output` or `in_place`; a model in memory is left as it is.

    Raises `TidyError`, and writes nothing, if that cannot be done.
    """
    path, content = _input(model)
    flags = _flags(
        options,
        unsafe_fixes=unsafe_fixes,
        verify=verify,
        require_proof=require_proof,
        variables=variables,
        target_version=target_version,
    )
    fixed: object
    if not isinstance(model, (str, os.PathLike)):
        if output is not None or in_place:
            raise TypeError("a model in memory comes back as the result's `model`")
        with tempfile.TemporaryDirectory() as folder:
            written = Path(folder, "fixed")
            document, ok = _run_fix([path, "-o", str(written), *flags], content)
            # A SavedModel is written as a folder.
            fixed = _like(model, next(written.glob("saved_model.*"), written).read_bytes())
    elif in_place == (output is not None):
        raise TidyError("give either `output` or `in_place=True`")
    else:
        where = ["--in-place"] if output is None else ["-o", _path(output)]
        document, ok = _run_fix([path, *where, *flags], content)
        fixed = Path(model if output is None else output)
    return FixResult(
        fixed,
        tuple(map(finding_from, document["fixed"])),
        report_from(document, ok),
        {entry["before"]: entry["after"] for entry in document["renamed"]},
        next(map(proof_from, document.get("proofs", ())), None),
    )


def _run_fix(arguments: Sequence[str], content: bytes) -> tuple[dict[str, Any], bool]:
    document, ok = run(["fix", *arguments], content)
    for entry in document.get("verifications", ()):
        if entry["verdict"] != "equal" and not entry.get("rests_on_proof"):
            raise TidyError(
                "nothing was written, as the result does not compute what the model does"
            )
    if document.get("stopped_by_proof"):
        gap = next(proof.gap for proof in map(proof_from, document["proofs"]) if proof.gap)
        raise TidyError(f"nothing was written, as the migration is not proved: {gap}")
    return document, ok


def prove(
    original: StrPath | bytes | Message,
    fixed: StrPath | bytes | Message,
    *,
    fetches: Sequence[str] = (),
    feeds: Sequence[str] = (),
    op_libraries: Sequence[StrPath] = (),
    config: StrPath | None = None,
    isolated: bool = False,
) -> Proof:
    """Tries to prove that `fixed` does what `original` does. The result is true if it holds.

    Raises `TidyError` if a model cannot be read.
    """
    flags = _flags(
        {},
        fetches=fetches,
        feeds=feeds,
        op_libraries=op_libraries,
        config=config,
        isolated=isolated,
    )
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for name, model in (("original", original), ("fixed", fixed)):
            path, content = _input(model)
            if not isinstance(model, (str, os.PathLike)):
                path = str(Path(folder, name))
                Path(path).write_bytes(content)
            paths.append(path)
        return proof_from(run(["prove", *paths, *flags], b"")[0])


def export(
    model: StrPath,
    output: StrPath,
    *,
    inputs: Mapping[str, str] | None = None,
    outputs: Mapping[str, str] | None = None,
    constants: Mapping[str, bool | int | float | str] | None = None,
    checkpoint: StrPath | None = None,
    tags: str | None = None,
    freeze: bool = False,
    unsafe_fixes: bool = False,
    allow_uncompared: bool = False,
    op_libraries: Sequence[StrPath] = (),
) -> Export:
    """Makes a SavedModel for TensorFlow 2 of `model`, or with `freeze` a frozen GraphDef.

    Raises `TidyError`, and writes nothing, if that cannot be done or the result differs.
    """

    def pairs(entries: Mapping[str, object] | None) -> list[str]:
        return [f"{key}={value}" for key, value in (entries or {}).items()]

    flags = _flags(
        {},
        input=pairs(inputs),
        output=pairs(outputs),
        constant=pairs(constants),
        checkpoint=checkpoint,
        tags=tags,
        freeze=freeze,
        unsafe_fixes=unsafe_fixes,
        allow_uncompared=allow_uncompared,
        op_libraries=op_libraries,
    )
    arguments = ["export", _path(model), "-o", _path(output), *flags]
    document, _ = run(arguments, b"", statuses=(0, 1, 2))
    if not document["written"]:
        errors = (found for found in document["findings"] if found["severity"] == "error")
        cause = document["comparison"] or next(errors)["message"]
        raise TidyError(f"nothing was written: {cause}")
    return Export(
        Path(output), tuple(document["signatures"]), document["evidence"], tuple(document["notes"])
    )


def _like(original: bytes | Message, content: bytes) -> bytes | Message:
    if isinstance(original, bytes):
        return content
    message = type(original)()
    message.ParseFromString(content)
    return message
