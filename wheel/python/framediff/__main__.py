"""Starts this Python again as the reference must be: with a fixed hash seed, and nothing of the user's settings."""

import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    # -I would ignore PYTHONHASHSEED too. So the user's variables are renamed, and subjects get them back.
    environment = {
        f"FRAMEDIFF_SUBJECT_{name}" if name.startswith("PYTHON") else name: value for name, value in os.environ.items()
    }
    script = os.path.join(os.path.dirname(__file__), "_isolated.py")
    command = [sys.executable, "-B", "-P", "-S", "-s", "-X", "utf8", script, *sys.argv[1:]]
    os.execve(sys.executable, command, environment | {"PYTHONHASHSEED": "0"})


if __name__ == "__main__":
    main()
