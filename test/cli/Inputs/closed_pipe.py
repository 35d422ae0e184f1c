"""Runs a command whose standard output nobody reads, then prints its exit status."""

import os
import subprocess
import sys

reader, writer = os.pipe()
os.close(reader)
print("status", subprocess.call(sys.argv[1:], stdout=writer))
