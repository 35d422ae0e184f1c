"""Prints a translation unit that includes each released header and names all that it declared."""

import sys
from pathlib import Path

lines = Path(sys.argv[1]).read_text().splitlines()
rows = [line.split() for line in lines if not line.startswith("#")]
for header, *_ in rows:
    if header.endswith(".h"):
        print(f'#include "{header}"')
    else:
        print(f'#if !__has_include("{header}")\n#error "{header} is missing"\n#endif')
for index, name in enumerate(name for _, *names in rows for name in names):
    print(f"namespace released{index} {{ using tftidy::{name}; }}")
