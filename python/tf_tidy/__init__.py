"""Finds and fixes faults in TensorFlow graphs, by running the `tf-tidy` program."""

from tf_tidy._api import Options, check, export, fix, prove
from tf_tidy._program import TidyError, find_program
from tf_tidy._results import Export, Finding, Fix, FixResult, Gap, Proof, Related, Report

__all__ = [
    "Export",
    "Finding",
    "Fix",
    "FixResult",
    "Gap",
    "Options",
    "Proof",
    "Related",
    "Report",
    "TidyError",
    "check",
    "export",
    "find_program",
    "fix",
    "prove",
]
