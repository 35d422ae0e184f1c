"""`python -m tf_tidy`, for where the environment's programs are not on the PATH."""

import os
import sys

from tf_tidy import find_program

if __name__ == "__main__":
    os.execv(find_program(), ["tf-tidy", *sys.argv[1:]])
