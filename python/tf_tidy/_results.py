"""The JSON report as objects. docs/reports.md says what each field means."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

Severity = Literal["error", "warning", "note"]
ModelT = TypeVar("ModelT")


@dataclass(frozen=True)
class Related:
    """Another place that helps to explain a finding."""

    message: str
    node: str | None
    function: str | None
    line: int | None
    column: int | None


@dataclass(frozen=True)
class Fix:
    safety: Literal["safe", "unsafe"]
    description: str


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    file: str
    line: int | None
    column: int | None
    node: str | None
    function: str | None
    meta_graph: str | None
    subject: str
    related: tuple[Related, ...]
    fix: Fix | None
    obstacle: str | None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.severity}: {self.message} [{self.rule}]"


@dataclass(frozen=True)
class Report:
    """Iterating over it gives the findings."""

    findings: tuple[Finding, ...]
    files: tuple[str, ...]
    ok: bool
    """Whether no finding is at or above `fail_on`."""

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)


@dataclass(frozen=True)
class Gap:
    """The first thing that a proof could not match, and what each model computes there."""

    step: str | None
    subject: str
    reason: str
    original: str | None
    fixed: str | None

    def __str__(self) -> str:
        return f"{self.subject}: {self.reason}"


@dataclass(frozen=True)
class Proof:
    """It is true if the verdict is "proved"."""

    verdict: Literal["proved", "not-proved", "refuted"]
    gap: Gap | None
    assumptions: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.verdict == "proved"


@dataclass(frozen=True)
class FixResult(Generic[ModelT]):
    model: ModelT
    """The fixed model: its path, or a new object of the type that was given."""
    fixed: tuple[Finding, ...]
    remaining: Report
    renamed: Mapping[str, str]
    """What to feed or fetch in place of each tensor that is now a handle."""
    proof: Proof | None = None
    """That of the migration, if there was one."""


@dataclass(frozen=True)
class Export:
    path: Path
    signatures: tuple[str, ...]
    evidence: Literal["equal", "proved", "none"]
    """How it was compared with the original."""
    notes: tuple[str, ...]
    """What could not be converted, and what else the owner should know."""


def _members(kind: type[Finding | Related | Fix | Gap], entry: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: entry.get(field.name) for field in fields(kind)}


def finding_from(entry: Mapping[str, Any]) -> Finding:
    members = _members(Finding, entry)
    members["related"] = tuple(Related(**_members(Related, item)) for item in entry["related"])
    members["fix"] = Fix(**_members(Fix, entry["fix"])) if entry["fix"] else None
    return Finding(**members)


def report_from(document: Mapping[str, Any], ok: bool) -> Report:
    return Report(tuple(map(finding_from, document["findings"])), tuple(document["files"]), ok)


def proof_from(entry: Mapping[str, Any]) -> Proof:
    gap = Gap(**_members(Gap, entry["gap"])) if entry["gap"] else None
    return Proof(entry["verdict"], gap, tuple(entry["assumptions"]))
