"""Where definitions are kept: what was worked out, beside the index; and a person's corrections, apart from it."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import yaml
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from agent.definitions import asking, reading, review, statuses
from agent.definitions.entries import Entries, Entry, Measure, Origin, Rule
from agent.definitions.folder import Definitions
from agent.definitions.infer import infer
from agent.definitions.layers import less, overlaid, tested, without_broken
from agent.definitions.sources import Source
from agent.definitions.unapplied import Unapplied, unapplied_in
from agent.errors import DeskmateError, InputError
from agent.files import Folder
from agent.files.scan import DEFINITIONS
from agent.lang.messages import msg
from agent.lang.words import folded, sentences_in
from agent.models.profile import profile


class Worked(BaseModel):
    """What the files gave. It is thrown away when they change."""

    stamp: str
    sources: list[Source]
    inferred: Entries
    stated: Entries
    unread: list[tuple[str, Origin]]  # sentences that wait for a model
    unreviewed: list[tuple[str, Origin]] = []  # those that a trusted one would go over
    undecided: list[statuses.Undecided] = []
    unapplied: list[Unapplied] = []


@cache
def _version() -> str:
    package = Path(__file__).parent
    modules = sorted([*package.glob("*.py"), *package.with_name("lang").glob("*.py")])
    modules.append(package.with_name("query") / "sizing.py")
    return f"{zlib.crc32(b''.join(module.read_bytes() for module in modules)):08x}"


@lru_cache(maxsize=8)
def _loaded(file: Path, modified: int) -> Worked | None:
    try:
        return Worked.model_validate_json(file.read_bytes())
    except ValidationError:
        return None


def _write(file: Path, text: str) -> None:
    """Whole or not at all."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(file)
    except OSError as error:
        raise DeskmateError(
            msg(
                "{parent} cannot be written to ({strerror}). Check DESKMATE_HOME.",
                parent=file.parent,
                strerror=error.strerror,
            )
        ) from None


@dataclass
class Library:
    """One user's definitions of one folder."""

    folder: Folder
    paths: list[Path]
    corrections_file: Path | None
    witness: Callable[
        [Definitions, Folder], Measure | Unapplied | None
    ]  # it runs queries, so it is handed in

    @property
    def _file(self) -> Path:
        return self.folder.home / "definitions.json"

    @cached_property
    def _worked(self) -> Worked:
        stamp = f"{_version()} {self.folder.state()}"
        kept = _loaded(self._file, self._file.stat().st_mtime_ns) if self._file.exists() else None
        if kept and kept.stamp == stamp:
            return kept
        known = infer(self.folder)
        sentences = reading.sentences_of(self.folder, known) if known.sources else []
        stated, unread = reading.plain_entries(sentences, known)
        worked = Worked(
            stamp=stamp,
            sources=known.sources,
            inferred=known.entries,
            stated=Entries.of(stated),
            unread=unread,
        )
        worked.stated = Entries.of([*stated, *statuses.returns(sentences, overlaid(known, stated))])
        known = overlaid(known, worked.stated.each())
        if unread or any(isinstance(entry, Measure | Rule) for entry in review.open_to_doubt(known)):
            worked.unreviewed = review.bearing(sentences, known)
        worked.unapplied = list(unapplied_in(sentences, known))
        match self.witness(known, self.folder):
            case Measure() as mended:
                worked.stated = Entries.of([*worked.stated.each(), mended])
            case Unapplied() as doubt:
                worked.unapplied.append(doubt)
        worked.undecided = list(statuses.undecided_in(sentences, known))
        _write(self._file, worked.model_dump_json(exclude_defaults=True))
        return worked

    @property
    def _from_files(self) -> Definitions:
        known = overlaid(Definitions(self._worked.sources, self._worked.inferred), self._worked.stated.each())
        return without_broken(known)

    @cached_property
    def definitions(self) -> Definitions:
        """As far as they have been read. It blocks, but calls no model."""
        return overlaid(self._from_files, [*self._folder_entries(), *self.corrections().each()])

    @property
    def unapplied(self) -> list[Unapplied]:
        """Less those that the person has since had their own say on."""
        entries: list[Measure | Rule] = [*self.definitions.entries.measures, *self.definitions.entries.rules]
        own = [entry for entry in entries if entry.origin.by == "person"]
        tables, names = {entry.table for entry in own}, {m.name for m in own if isinstance(m, Measure)}
        return [
            each
            for each in self._worked.unapplied
            if not names & {each.measure, each.term}
            and not tables & {each.table, *(table for table, _ in each.columns)}
        ]

    @property
    def unread(self) -> int:
        worked = self._worked
        return len(worked.unreviewed) if profile().trust else len(worked.unread) + len(worked.undecided)

    async def read_documents(
        self, ask: reading.Ask, chances: statuses.Chances, progress: Callable[[int, int], None]
    ) -> None:
        """Put the waiting sentences to a model. Its replies outlive the files' changes, so each is asked once."""
        file = self.folder.home / "readings.json"
        earlier = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
        replies = {}

        async def remembered(
            messages: reading.Messages, schema: dict[str, object], tokens: int
        ) -> dict[str, object]:
            key = f"{zlib.crc32(repr(messages[:-1]).encode())} {messages[-1][1]}"
            replies[key] = earlier.get(key) or await ask(messages, schema, tokens)
            return dict(replies[key])

        worked = self._worked
        wrong: list[Entry] = []
        unapplied = worked.unapplied
        try:
            if profile().trust:
                progress(0, 1)
                gone_over = await review.reviewed(worked.unreviewed, self._from_files, remembered)
                wrong, read, unapplied = gone_over.wrong, gone_over.added, gone_over.unapplied
            else:
                total = self.unread
                read = await asking.read_entries(
                    worked.unread, self._from_files, remembered, lambda done, _: progress(done, total)
                )
                formulas = {entry.origin.quote for entry in read if isinstance(entry, Measure)}
                unapplied = [each for each in unapplied if each.origin.quote not in formulas]
                for done, status in enumerate(worked.undecided, len(worked.unread)):
                    progress(done, total)
                    if (rules := await statuses.decided(status, chances)) is not None:
                        read += rules
                    else:
                        unapplied.append(Unapplied(origin=status.origin, table=status.table))
        finally:
            _write(file, json.dumps(earlier | replies, ensure_ascii=False))
        changes = {
            "inferred": less(worked.inferred, wrong),
            "stated": Entries.of([*less(worked.stated, wrong).each(), *read]),
            "unapplied": unapplied,
        }
        changes |= {"unread": [], "undecided": []} | ({"unreviewed": []} if profile().trust else {})
        self._worked = worked.model_copy(update=changes)
        _write(self._file, self._worked.model_dump_json(exclude_defaults=True))
        self.__dict__.pop("definitions", None)

    def _folder_entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for file in (path / DEFINITIONS for path in self.paths if (path / DEFINITIONS).is_file()):
            try:
                written = Entries.model_validate(yaml.safe_load(file.read_bytes()) or {})
            except yaml.YAMLError as error:
                raise InputError(
                    msg(
                        "{folder_file} is not YAML: {split}",
                        folder_file=DEFINITIONS,
                        split=" ".join(str(error).split()),
                    )
                ) from None
            except ValidationError as error:
                fault = error.errors()[0]
                raise InputError(
                    msg(
                        "{folder_file}, {loc}: {words}.",
                        folder_file=DEFINITIONS,
                        loc=".".join(map(str, fault["loc"])),
                        words=fault["msg"],
                    )
                ) from None
            worked = list(self._from_files.entries.each())
            origin = Origin(source=DEFINITIONS)
            entries += [e.model_copy(update={"origin": origin}) for e in written.each() if e not in worked]
        return entries

    def corrections(self) -> Entries:
        file = self.corrections_file
        return Entries.model_validate_json(file.read_bytes()) if file and file.exists() else Entries()

    async def correct(self, words: str, ask: reading.Ask) -> list[Entry]:
        """What a correction was understood as, now remembered. Empty where it was not understood."""
        known = self.definitions
        sentences = [(sentence, Origin(quote=sentence)) for sentence in sentences_in(words)]
        entries, unread = reading.plain_entries(sentences, known)
        entries += await asking.read_entries(unread, overlaid(known, entries), ask, lambda *_: None)
        if entries:
            self.remember(entries)
        return entries

    def remember(self, entries: list[Entry]) -> None:
        tried = [tested(entry, overlaid(self.definitions, entries[:n])) for n, entry in enumerate(entries)]
        self._change(lambda kept: [*kept, *tried])

    def forget(self, name: str) -> list[Entry]:
        """Drop the corrections that have this name, column or value, or that were made in these words."""

        def is_meant(entry: Entry) -> bool:
            names = [
                *entry.subject,
                entry.origin.quote,
                type(entry).__name__,
                "fiscal year" * hasattr(entry, "first_month"),
            ]
            return folded(name) in map(folded, filter(None, names))

        dropped = list(filter(is_meant, self.corrections().each()))
        if dropped:
            self._change(lambda kept: [entry for entry in kept if not is_meant(entry)])
        return dropped

    def _change(self, change: Callable[[list[Entry]], list[Entry]]) -> None:
        file = self.corrections_file
        assert file
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(file.with_suffix(".lock")):
            _write(
                file,
                Entries.of(change(list(self.corrections().each()))).model_dump_json(exclude_defaults=True),
            )
        self.__dict__.pop("definitions", None)


def as_yaml(entries: Entries) -> str:
    return yaml.safe_dump(
        entries.model_dump(exclude_defaults=True),
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=None,
        width=110,
    )
