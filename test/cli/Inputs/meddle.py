"""Usage: meddle.py SCRIPT COMMAND...

Runs a command that reads the pipe `gate`. While it waits there, a shell script runs, and what that
prints goes into the pipe. Prints the command's exit status.
"""

import os
import subprocess
import sys
from pathlib import Path

script, *command = sys.argv[1:]
gate = Path("gate")
os.mkfifo(gate)
process = subprocess.Popen(command, stderr=subprocess.STDOUT)
with gate.open("w") as pipe:
    subprocess.run(["sh", "-c", script], stdout=pipe, check=True)
print("status", process.wait())
gate.unlink()
