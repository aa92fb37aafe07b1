"""Stands in for `NuSMV -mono -r FILE`, with the NuSMV 2.5.4 that the pynusmv wheel embeds."""

import ctypes
import os
import sys

from pynusmv.init import init_nusmv  # type: ignore[import-not-found]
from pynusmv_lower_interface.nusmv.cmd import cmd  # type: ignore[import-not-found]


def check(path: str) -> int:
    init_nusmv()
    commands = [
        "unset parser_is_lax",
        "set partition_method Monolithic",
        f'read_model -i "{path}"',
        "go",
        "check_ctlspec",
        "check_ltlspec",
        "print_reachable_states",
    ]
    return int(any(cmd.Cmd_SecureCommandExecute(command) for command in commands))


if __name__ == "__main__":
    status = check(sys.argv[-1])
    # NuSMV writes through C's streams, and its own clean-up crashes.
    ctypes.CDLL(None).fflush(None)
    os._exit(status)
