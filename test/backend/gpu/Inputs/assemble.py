"""Assembles each distinct kernel of the PTX files below a folder, for sm_80 and for sm_90."""

import re
import subprocess
import sys
from pathlib import Path

ptxas, folder = sys.argv[1], Path(sys.argv[2])
kernels = {}
for path in sorted(folder.rglob("*.ptx")):
    header, *entries = re.split(r"(?=\.visible \.entry )", re.sub(r"//.*", "", path.read_text()))
    for entry in entries:
        name = re.match(r"\.visible \.entry (\w+)", entry)[1]
        kernels.setdefault(header.strip(), set()).add(entry.strip().replace(name, "@name@"))
assert kernels, "there is no PTX"

for header, entries in kernels.items():
    named = [entry.replace("@name@", f"k{n}") for n, entry in enumerate(sorted(entries))]
    module = folder / "all.s"
    module.write_text("\n".join([header, *named]))
    for card in ("sm_80", "sm_90"):
        if card >= re.search(r"\.target (\w+)", header)[1]:
            flags = [f"-arch={card}", "-O1", "--warn-on-spills", "--warning-as-error"]
            subprocess.run([ptxas, *flags, module, "-o", folder / "all.cubin"], check=True)
            print(f"{len(entries)} kernels for {card}")
