"""Runs a command with a terminal as its standard error, and prints what that was sent."""

import os
import subprocess
import sys

screen, terminal = os.openpty()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=terminal, check=False)
os.write(terminal, b"end")
# A terminal passes writes on in its own time, so one read may get only some of them.
shown = b""
while not shown.endswith(b"end"):
    shown += os.read(screen, 1 << 16)
print(shown.decode().replace("\r\x1b[K", "\n"))
