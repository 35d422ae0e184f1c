"""Configures lit. ctest runs it; so does `lit build/test`, or `lit build/test/cli` for a part."""

import os
from pathlib import Path

import lit.formats

config.name = "tf-tidy"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".pbtxt", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)

config.substitutions.append(("%{root}", str(Path(__file__).parent.parent)))
config.environment["PATH"] = os.pathsep.join([*config.tool_folders, config.environment["PATH"]])
