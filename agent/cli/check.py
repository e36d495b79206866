"""`deskmate check`: anyone's draft against a folder."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.common import (
    LANGUAGE,
    NEEDS_REVIEW,
    Json,
    Paths,
    console,
    helped,
    print_json,
    printable,
)
from agent.errors import DeskmateError, InputError
from agent.lang.messages import in_language, msg, tr
from agent.lang.stored import place_of

if TYPE_CHECKING:
    from agent.evidence import Checked

# Each outcome's sign and colour, in the order in which they are listed.
LOOKS = {
    "confirmed": ("✓", "green"),
    "exempt": ("·", "dim"),
    "unconfirmed": ("?", "yellow"),
    "wrong": ("✗", "bold red"),
}
Draft = Annotated[
    Path,
    typer.Argument(metavar="DRAFT", help=tr(LANGUAGE, "A Markdown, text, Word or PDF file."), exists=True),
]
WithModel = Annotated[
    bool, typer.Option("--model", help=tr(LANGUAGE, "Let the model read the words that code cannot place."))
]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help=tr(LANGUAGE, "Save the draft with its marks, as .html or as .docx with comments."),
    ),
]


@helped(msg("Check the figures in a draft against files. Exits with 3 if one is wrong or not confirmed."))
def check(draft: Draft, paths: Paths, model: WithModel = False, out: Out = None, json: Json = False) -> None:
    from agent.evidence.ledger import OUTCOMES

    if out:
        _check_target(out, draft)
    checked = _checked(draft, paths, model)
    if json:
        print_json({"figures": checked.figures})
    else:
        _show(checked)
    if out:
        _save(checked, draft, out)
    if any(OUTCOMES[figure["verdict"]] in ("wrong", "unconfirmed") for figure in checked.figures):
        raise typer.Exit(NEEDS_REVIEW)


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)


def _checked(draft: Path, paths: list[Path], with_model: bool) -> "Checked":
    from agent.files.sql import pool

    pool.warm_up()  # it loads while the check does
    from agent.checking import check_draft, check_with_model
    from agent.store.corrections import corrections_file
    from agent.store.threads import Thread

    corrections = corrections_file(Thread("tool", "", paths), [])
    if not with_model:
        return check_draft(draft, paths, corrections=corrections)
    import asyncio

    from agent.models import Meter, Model

    return asyncio.run(
        check_with_model(
            draft,
            paths,
            Model(Meter(), notify=_say),
            corrections=corrections,
            progress=lambda done, total: _say(
                msg("Asking the model: {number} of {total}", number=done + 1, total=total)
            ),
        )
    )


def _check_target(out: Path, draft: Path) -> None:
    from agent.checking.marked import check_suffix

    check_suffix(out.suffix.lower())
    if out.exists() and out.samefile(draft):
        raise InputError(msg("{out} is the draft itself. Give --out another name.", out=out))
    if not out.parent.is_dir():
        raise InputError(msg("There is no folder {parent}.", parent=out.parent))


def _save(checked: "Checked", draft: Path, out: Path) -> None:
    from agent.checking.marked import marked_draft

    try:
        out.write_bytes(marked_draft(checked, out.suffix.lower(), draft))
    except OSError as error:
        raise DeskmateError(
            msg("{out} could not be saved: {strerror}.", out=out, strerror=error.strerror)
        ) from None


def _show(checked: "Checked") -> None:
    from rich.text import Text

    from agent.evidence import account, mark
    from agent.evidence.ledger import OUTCOMES
    from agent.language import language_of

    language, out = language_of(checked.text), console()
    marked = mark(checked, language)
    text, done = Text(), 0
    for figure in marked.figures:
        text.append(printable(marked.text[done : figure["start"]]))
        text.append(printable(figure["text"]), LOOKS[OUTCOMES[figure["verdict"]]][1])
        done = figure["end"]
    text.append(printable(marked.text[done:].rstrip()))
    out.print(text, end="\n\n", soft_wrap=True)
    width = min(max((Text(figure["text"]).cell_len for figure in checked.figures), default=0), 20)
    for figure in sorted(checked.figures, key=lambda figure: list(LOOKS).index(OUTCOMES[figure["verdict"]])):
        sign, style = LOOKS[OUTCOMES[figure["verdict"]]]
        name = Text(f"{sign} {' '.join(printable(figure['text']).split())}", style)
        name.pad_right(max(0, width + 2 - name.cell_len))
        place = ", ".join(
            filter(None, [figure["source"], in_language(place_of(figure["locator"]), language)])
        )
        out.print(
            Text.assemble(name, "  ", printable(" · ".join(filter(None, [figure["detail"], place])))),
            soft_wrap=True,
        )
    out.print("\n" * bool(checked.figures) + account(checked, language), soft_wrap=True)
    if count := len(checked.doubts):
        hint = tr(language, "--model may settle {count} of those not confirmed.", count=count)
        out.print(hint, soft_wrap=True)
