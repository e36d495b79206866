"""The `deskmate` command. Each command imports what it needs when it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from agent.cli import ask, check, definitions, evaluate, files, serve, teams, threads, tool, users
from agent.cli.common import BAD_INPUT, FAILED, LANGUAGE, remark
from agent.cli.usage import Command, Commands, complaint
from agent.errors import DeskmateError, InputError
from agent.lang.messages import msg, reason, tr

app = typer.Typer(
    help=tr(LANGUAGE, "Answers from your own documents and spreadsheets, with every figure checked by code."),
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"deskmate {version('deskmate')}")
        raise typer.Exit


@app.callback()
def load_settings(
    _: Annotated[
        bool, typer.Option("--version", callback=print_version, help=tr(LANGUAGE, "Show the version."))
    ] = False,
) -> None:
    from dotenv import load_dotenv

    load_dotenv(".env")


for command in (ask.ask, ask.resume, threads.threads, check.check, files.files, files.search, files.sql):
    app.command(cls=Command)(command)
for helper in (definitions.definitions, tool.tool, teams.teams, teams.new, serve.serve, users.users):
    app.command(cls=Command)(helper)
app.command("eval", cls=Command)(evaluate.evaluate)


def main() -> None:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # or leaving would walk them all once more
    # Looking for plugins reads every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(app(standalone_mode=False) or 0)
    except typer.TyperException as error:
        remark(complaint(error))
        sys.exit(error.exit_code)
    except typer.Abort:
        remark(msg("Aborted!"))
        sys.exit(FAILED)
    except DeskmateError as error:
        remark("deskmate: " + reason(error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
