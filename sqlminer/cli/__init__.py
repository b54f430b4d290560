"""The `sqlminer` program: start-up, and the way from any failure to a message and an exit code."""

import gc
import os
import sys
from contextlib import suppress
from io import TextIOWrapper

from sqlminer.cli.escaping import say
from sqlminer.errors import SqlminerError


def main() -> None:
    # The process is short-lived and its data is in the database, so collecting garbage only costs time.
    gc.disable()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from sqlminer.cli.app import application

        try:
            application(sys.argv[1:2])(prog_name="sqlminer")
        except SystemExit as ending:
            if ending.code == 130:  # typer's silent answer to Ctrl-C
                raise KeyboardInterrupt from None
            raise
        finally:
            sys.stdout.flush()
    except SqlminerError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        say("Interrupted.")
        sys.exit(130)
    except OSError as error:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush again
        say(f"Error: {error}. Check the file, the disk or the pipe, and try again.")
        sys.exit(1)
    finally:
        gc.freeze()  # spares the last collection at exit
