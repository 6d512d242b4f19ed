"""The `boardcover` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command on this process's arguments."""
    # Python would only note a Ctrl-C, for later. The command deals with it itself.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A job's script runs the command again by this name.
    program = "boardcover" if __name__ == "__main__" else sys.argv[0]
    return _native.main(program, ["boardcover", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
