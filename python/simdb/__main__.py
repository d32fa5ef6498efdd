"""The `simdb` command."""

import signal
import sys

from simdb import _native


def main() -> int:
    """Runs the command line as the whole process, and gives its exit status."""
    # Python's handler would raise KeyboardInterrupt after the tool has wound up, and hide its exit status.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["simdb", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
