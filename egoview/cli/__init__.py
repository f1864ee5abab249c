"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import io
import logging
import sys
from collections.abc import Sequence

from egoview.cli import commands, exporting, importing, results  # noqa: F401  (they add their commands to the group)
from egoview.cli.app import app
from egoview.errors import EgoviewError
from egoview.logs import start_log


def main(arguments: Sequence[str] | None = None) -> None:
    given = list(sys.argv[1:] if arguments is None else arguments)
    names = {command.name for command in app.registered_commands}
    if given[:1] == ["analyse"]:
        given[0] = "analyze"
    if not given or not (given[0] in names or given[0].startswith("-")):
        given.insert(0, "open")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    start_log()
    try:
        app(given, prog_name="egoview")
    except EgoviewError as error:
        logging.getLogger(__name__).error("%s", error)
        sys.exit(f"egoview: {error}")
