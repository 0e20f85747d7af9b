"""The `conspect` command."""

import os
import signal
import sys

from . import _core


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and `conspect ... | head` relies on it
    return _core.run_program([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
