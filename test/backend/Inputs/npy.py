"""Usage: npy.py FILE LITERAL. Writes a number, or nested lists of them, as float64 or int64."""

import ast
import struct
import sys
from pathlib import Path

elements, shape = [ast.literal_eval(sys.argv[2])], ()
while isinstance(elements[0], list):
    shape += (len(elements[0]),)
    elements = [element for row in elements for element in row]
descr, code = ("<f8", "d") if isinstance(elements[0], float) else ("<i8", "q")
header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}}}\n".encode()
data = struct.pack(f"<{len(elements)}{code}", *elements)
Path(sys.argv[1]).write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data)
