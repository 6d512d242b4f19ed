"""The `boardcover` command."""

import os
import shutil
import signal
import sys
import sysconfig

from . import _native


def _program() -> str:
    """The path by which a job's script runs the command again, from any folder."""
    if __name__ != "__main__":
        return os.path.abspath(sys.argv[0])
    # Under `python -m`, this Python's own command goes before any other on the path.
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    found = shutil.which("boardcover", path=os.pathsep.join(folders))
    return os.path.abspath(found) if found else "boardcover"


def main() -> int:
    """Runs the command on this process's arguments."""
    # Python would only note a Ctrl-C, for later. The command deals with it itself.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(_program(), ["boardcover", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
