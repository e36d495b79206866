"""Typer's own words, in the terminal's language. It has no catalogue, so they are recognised line by line."""

import io
from typing import Any

from typer.core import TyperCommand, TyperGroup

from agent.cli.common import LANGUAGE
from agent.lang.messages import in_language, msg
from agent.lang.stored import COMPLAINTS, recognised

_WORDINGS = (
    msg("Usage: {}"),
    msg("Arguments:"),
    msg("Options:"),
    msg("Commands:"),
    msg("{}Show this message and exit."),
    msg("{}[required]"),
    msg("{}[default: {}]"),
    msg("Try '{}' for help."),
    msg("Error: {}"),
    msg("Missing argument {}."),
    msg("Missing command."),
    msg("No such command {}. Did you mean {}?"),
    msg("No such command {}."),
    msg("No such option: {} (Possible options: {})"),
    msg("No such option: {}"),
    msg("Option {} requires an argument."),
    msg("Option {} does not take a value."),
    msg("Got unexpected extra argument(s) ({})"),
    msg("Invalid value for {}: {}"),
    msg("path {} does not exist."),
    msg("file {} does not exist."),
    msg("file {} is a directory."),
    msg("{} is not readable."),
    *COMPLAINTS,
)


def _translated(text: str) -> str:
    if LANGUAGE == "en":
        return text
    return "\n".join(in_language(recognised(line, _WORDINGS), LANGUAGE) for line in text.split("\n"))


def complaint(error: Any) -> str:
    """A usage error as Typer would print it."""
    error.show(shown := io.StringIO())
    return _translated(shown.getvalue().rstrip("\n"))


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return _translated(super().get_help(ctx))


class Commands(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return _translated(super().get_help(ctx))
