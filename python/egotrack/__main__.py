"""`python -m egotrack`, and a wheel's `egotrack` command: becomes the program."""

import os
import signal
import sys

from egotrack._program import PROGRAM


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])


if __name__ == "__main__":
    main()
