"""Finds and fixes faults in TensorFlow graphs, by running the `tf-tidy` program."""

from tf_tidy._api import Options, check, fix, prove
from tf_tidy._program import TidyError, find_program
from tf_tidy._results import Finding, Fix, FixResult, Gap, Proof, Related, Report

__all__ = [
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
    "find_program",
    "fix",
    "prove",
]
