"""The `skirmish` command."""

import signal
import sys

from . import _native

_INTERRUPTED = 130


def main() -> None:
    # The command answers Ctrl-C itself, with the part of its result that it has.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    code = _native.command_line(["skirmish", *sys.argv[1:]])
    if code == _INTERRUPTED and sys.platform != "win32":
        # A shell leaves its loop only if the command has died by the signal.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    sys.exit(code)


if __name__ == "__main__":
    main()
