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
config.substitutions.append(("%{build}", config.build_root))
config.environment["PATH"] = os.pathsep.join([*config.tool_folders, config.environment["PATH"]])

# Prints the families of recorded op cases that run as they are. That of assets needs a SavedModel,
# and that of repeats is too large to emulate.
recorded = Path(__file__).parent / "backend/ops/Inputs/recorded"
families = sorted({path.stem for path in recorded.glob("*.jsonl")} - {"assets", "repeats"})
config.substitutions.append(("%{op-families}", "echo " + " ".join(families)))

if Path(config.ptxas).exists():
    config.available_features.add("ptxas")
    config.substitutions.append(("%{ptxas}", config.ptxas))
if config.fake_cuda:
    config.available_features.add("cuda-headers")
    config.substitutions.append(("%{fake-cuda}", f"env LD_LIBRARY_PATH={config.fake_cuda}"))
if config.conda == "ON":
    config.available_features.add("conda")
if config.sanitize == "ON":
    config.available_features.add("sanitizers")
if Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists():
    config.available_features.add("gpu")
