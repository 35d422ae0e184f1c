"""Finds and fixes faults in TensorFlow graphs, by running the `tf-tidy` program."""

from tf_tidy._api import Options, check, fix
from tf_tidy._program import TidyError, find_program
from tf_tidy._results import Finding, Fix, FixResult, Related, Report

__all__ = [
    "Finding",
    "Fix",
    "FixResult",
    "Options",
    "Related",
    "Report",
    "TidyError",
    "check",
    "find_program",
    "fix",
]
