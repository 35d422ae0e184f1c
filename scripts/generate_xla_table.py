#!/usr/bin/env python3
"""Writes ops/xla_ops.txt, the ops that XLA can compile, from the TensorFlow that is installed."""

import importlib
from pathlib import Path

OUTPUT = Path(__file__).resolve().parent.parent / "ops" / "xla_ops.txt"


def main() -> None:
    tf = importlib.import_module("tensorflow")
    kernels = importlib.import_module("tensorflow.python.framework.kernels")
    # XLA registers its kernels when it first compiles something.
    tf.function(lambda x: x + 1, jit_compile=True)(tf.constant(1.0))
    registered = kernels.get_all_registered_kernels().kernel
    names = sorted({kernel.op for kernel in registered if kernel.device_type.endswith("_JIT")})
    heading = f"# TensorFlow {tf.version.VERSION}, by scripts/{Path(__file__).name}"
    OUTPUT.write_text("".join(f"{line}\n" for line in [heading, *names]))
    print(f"{len(names)} ops")


if __name__ == "__main__":
    main()
