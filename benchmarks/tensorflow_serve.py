"""Usage: tensorflow_serve.py SAVED_MODEL OUTPUT_NODE SIZE...

Loads a SavedModel with TensorFlow's C++ loader, as a server does, and makes one request, in which
the float32 input `x` is zeros of that shape. It calls the C API, so that none of TensorFlow's
Python is imported.
"""

import importlib.util
import math
import sys
from collections.abc import Callable
from ctypes import CDLL, Structure, byref, c_char_p, c_int, c_int64, c_size_t, c_void_p, memset
from pathlib import Path

FLOAT = 1


class Output(Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


package = importlib.util.find_spec("tensorflow")
assert package and package.origin, "TensorFlow is not installed"
library = CDLL(str(Path(package.origin).with_name("libtensorflow_cc.so.2")))


def api(name: str) -> Callable[..., c_void_p]:
    function = library[f"TF_{name}"]
    function.restype = c_void_p
    return lambda *arguments: c_void_p(function(*arguments))


def require_success() -> None:
    if library.TF_GetCode(status) != 0:
        sys.exit(str(c_char_p(api("Message")(status).value).value))


def output_of(node: str) -> Output:
    return Output(api("GraphOperationByName")(graph, node.encode()), 0)


folder, fetched, *sizes = sys.argv[1:]
shape = [int(size) for size in sizes]
status, graph, options = api("NewStatus")(), api("NewGraph")(), api("NewSessionOptions")()
session = api("LoadSessionFromSavedModel")(
    options, None, folder.encode(), byref(c_char_p(b"serve")), 1, graph, None, status
)
require_success()

size = 4 * math.prod(shape)
request = api("AllocateTensor")(FLOAT, (c_int64 * len(shape))(*shape), len(shape), c_size_t(size))
memset(api("TensorData")(request), 0, size)
feeds = (byref(output_of("x")), byref(request), 1)
fetches = (byref(output_of(fetched)), byref(c_void_p()), 1)
api("SessionRun")(session, None, *feeds, *fetches, None, 0, None, status)
require_success()
