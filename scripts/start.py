"""Installs what Neurode needs and serves the page. Options go on to `neurode serve`."""

import os
import subprocess
import sys
from contextlib import suppress

import environment

if __name__ == "__main__":
    environment.install()
    command = [str(environment.PYTHON), "-m", "neurode", "serve", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    with suppress(KeyboardInterrupt):
        sys.exit(subprocess.call(command))
