"""Asks TensorFlow's C library what it has, for generate_op_history.py.

Usage: dump_op_registry.py OUT LIBRARY [OP_LIBRARY...]

Writes OUT/ops.pb (an OpList), OUT/kernels.pb (a KernelList) and OUT/probe.txt. The library of an
old wheel links against Python 3.7, so this runs there too, and imports none of TensorFlow's Python.
"""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

# node { name: "a" op: "NoOp" attr { key: "x" value { b: true } } }
UNKNOWN_ATTRIBUTE = b"\n\x12\n\x01a\x12\x04NoOp*\x07\n\x01x\x12\x02(\x01"


class Buffer(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("length", ctypes.c_size_t))


def call(library: ctypes.CDLL, name: str, *arguments: Any) -> ctypes.c_void_p:
    function = getattr(library, name)
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*arguments))


def content(pointer: ctypes.c_void_p) -> bytes:
    buffer = ctypes.cast(pointer, ctypes.POINTER(Buffer)).contents
    return ctypes.string_at(buffer.data, buffer.length)


def main() -> None:
    out = Path(sys.argv[1])
    library = ctypes.CDLL(sys.argv[2], mode=ctypes.RTLD_GLOBAL)
    status = call(library, "TF_NewStatus")
    call(library, "TF_GetAllOpList")  # Registrations are deferred until the first use.
    for path in sys.argv[3:]:
        call(library, "TF_LoadLibrary", path.encode(), status)
        if library.TF_GetCode(status):
            cause = ctypes.string_at(call(library, "TF_Message", status)).decode()
            print(f"  passed over {Path(path).name}: {cause[-100:]}", flush=True)
    (out / "kernels.pb").write_bytes(content(call(library, "TF_GetAllRegisteredKernels", status)))

    size = ctypes.c_size_t(len(UNKNOWN_ATTRIBUTE))
    graph_def = call(library, "TF_NewBufferFromString", UNKNOWN_ATTRIBUTE, size)
    options = call(library, "TF_NewImportGraphDefOptions")
    call(
        library, "TF_GraphImportGraphDef", call(library, "TF_NewGraph"), graph_def, options, status
    )
    (out / "probe.txt").write_text("refuses" if library.TF_GetCode(status) else "ignores")
    (out / "ops.pb").write_bytes(content(call(library, "TF_GetAllOpList")))
    os._exit(0)  # Some op libraries crash as they are unloaded.


if __name__ == "__main__":
    main()
