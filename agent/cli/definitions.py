"""`deskmate definitions`: what a folder's tables are taken to mean."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent.cli.common import LANGUAGE, Json, Paths, desk_on, helped, printable, tell
from agent.errors import InputError
from agent.lang.messages import msg, tr

if TYPE_CHECKING:
    from agent.definitions.entries import Entry
    from agent.definitions.store import Library

Correction = Annotated[
    str | None,
    typer.Option("--set", metavar="TEXT", help=tr(LANGUAGE, "A correction in words, to remember.")),
]
Forget = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help=tr(LANGUAGE, "Drop your corrections about this measure, column or value.")
    ),
]


@helped(msg("Show what the tables are taken to mean and why, or correct it."))
def definitions(
    paths: Paths, correction: Correction = None, forget: Forget = None, json: Json = False
) -> None:
    import asyncio

    from agent.definitions.entries import Entries
    from agent.definitions.store import as_yaml
    from agent.definitions.wording import in_words
    from agent.language import language_of

    library, language = desk_on(paths).library, language_of(correction or forget or "")
    forgotten = library.forget(forget) if forget else []
    if forget and not forgotten:
        own = "; ".join(in_words(entry, language) for entry in library.corrections().each())
        raise InputError(
            msg("None of your corrections is about {forget!r}. They are: {own}.", forget=forget, own=own)
            if own
            else msg("None of your corrections is about {forget!r}. You have made none.", forget=forget)
        )
    understood = asyncio.run(_read(library, correction))
    if correction and not understood:
        raise InputError(
            tr(
                language,
                "That was not understood, and nothing was changed. Name the measure and the columns or "
                "values, as in “sales exclude refunded orders” or “margin is revenue less cost”.",
            )
        )
    entries = library.definitions.entries
    lines = [tr(language, "Forgotten: ") + in_words(entry, language) for entry in forgotten]
    lines += [tr(language, "Noted: ") + in_words(entry, language) for entry in understood]
    changes = {
        "understood": Entries.of(understood).model_dump(),
        "forgotten": Entries.of(forgotten).model_dump(),
    }
    tell(
        json, entries.model_dump() | (changes if lines else {}), "\n".join(lines) or as_yaml(entries).rstrip()
    )


async def _read(library: "Library", correction: str | None) -> "list[Entry]":
    from agent.definitions.reading import Messages
    from agent.models import Meter, Model

    def say(line: str) -> None:
        print(printable(line), file=sys.stderr)

    async def ask(messages: Messages, schema: dict[str, Any], tokens: int) -> dict[str, Any]:
        return await Model(Meter(), notify=say).json(messages, schema, max_tokens=tokens)

    if library.unread:
        await library.read_documents(
            ask,
            Model(Meter()).chances,
            lambda done, total: say(
                msg("Reading the folder's rules: {number} of {total}", number=done + 1, total=total)
            ),
        )
    return await library.correct(correction, ask) if correction else []
