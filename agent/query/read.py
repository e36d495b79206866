"""From a person's words and a model's form to a query that accounts for every word, or to a question back."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from rapidfuzz import fuzz, process

from agent.definitions.entries import Measure
from agent.definitions.folder import Definitions
from agent.definitions.statuses import Chances
from agent.definitions.wording import listed
from agent.errors import InputError
from agent.files import Folder
from agent.lang.en import MONTHS
from agent.lang.messages import in_language, listing, tr
from agent.lang.period_words import without_periods
from agent.lang.words import Word, folded, is_han, signals, words_in
from agent.language import Language
from agent.query.bind import bind
from agent.query.choose import model_measures, ranked_drafts
from agent.query.compile import compiled
from agent.query.describe import description, gist
from agent.query.draft import Draft
from agent.query.following import narrowed
from agent.query.form import Form
from agent.query.pairs import paired
from agent.query.planned import by_size
from agent.query.records import record_draft
from agent.query.refusals import Unanswerable
from agent.query.shapes import Query
from agent.query.spelling import mended
from agent.query.tags import Tags
from agent.query.vouching import answers_in_full
from agent.query.weighing import Weighing
from agent.query.written import as_written, drops

MOST_DOUBTS = 4
SURE_LEAD = 0.25


@dataclass
class Reading:
    query: Query | None  # with a doubt, what would run without the doubtful words
    doubt: str = ""  # the question back
    unplaced: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how words were taken
    is_named: bool = False  # the words themselves name the measure
    is_dated: bool = False
    follows: bool = False
    is_unsure: bool = False


@dataclass
class Reader:
    known: Definitions
    folder: Folder
    today: date
    language: Language
    trust: float = 0  # this and the next are the model profile's
    opinions: int = 1
    before: Query | None = None  # the query before the last

    def draft(
        self, text: str, form: Form, last: Query | None = None, *, must_follow: bool = False
    ) -> Draft | None:
        return next(iter(self.drafts(text, form, last, must_follow=must_follow)), None)

    def drafts(
        self, text: str, form: Form, last: Query | None = None, *, must_follow: bool = False
    ) -> list[Draft]:
        """The best first. A message that has no measure of its own leans on the last query, whatever the model thinks."""
        tags = Tags(mended(text, self.known), self.known, self.folder)
        if last and (together := self._of_last_two(tags, form, last)):
            return together
        fresh = [] if must_follow else self._with_record(ranked_drafts(tags, form, None, self.today), tags)
        changed = (
            ranked_drafts(tags, form, narrowed(last, tags, self.folder, self.today), self.today)
            if last
            else []
        )
        fresh, changed = (by_size(each, self.folder) for each in (fresh, changed))
        if not (fresh and changed):
            return fresh or changed
        return changed if form.follows or _leans(fresh[0], changed[0]) else fresh

    def _of_last_two(self, tags: Tags, form: Form, last: Query) -> list[Draft]:
        with suppress(InputError):
            if pair := self.before and paired(tags, last, self.before, self.today):
                drafts = ranked_drafts(Tags(pair[1], self.known, self.folder), form, pair[0], self.today)
                return drafts if drafts and not drafts[0].leftovers() else []
        return []

    def _with_record(self, drafts: list[Draft], tags: Tags) -> list[Draft]:
        if not (record := record_draft(tags, self.today)):
            return drafts
        best = next(iter(drafts), record)
        is_other_table = best.source is not record.source and self.known.role(best.source).kind != "lookup"
        is_first = not (is_other_table and (best.named or (not record.named and not tags.cued("which"))))
        is_first = is_first or (bool(record.named) and bool(best.leftovers()))
        record.score = best.score + (0.3 if is_first else -0.3)
        return [record, *drafts] if is_first else [best, record, *drafts[1:]]

    def is_sure(self, drafts: list[Draft]) -> bool:
        """Whether the best reading uses every word, says what to measure and has no close rival."""
        best, rivals = drafts[0], [draft for draft in drafts if draft.query != drafts[0].query]
        if best.leftovers() or best.choices or best.penalty >= 1:
            return False
        query = best.query
        is_shaped = query.period != "all" or query.group or query.share or query.compare or query.show
        # "Where is Ann's locker?" names the rows, and asks for no count of them.
        is_named = best.named.strength > 0.5 and not (best.is_count and not best.tags.cued("count"))
        return bool(is_named or best.last or is_shaped) and all(
            best.score - d.score > SURE_LEAD for d in rivals[:1]
        )

    def _better(self, own: Draft) -> Draft:
        def cost(draft: Draft) -> float:
            return sum(len(words_in(run.text)) for run in draft.leftovers()) + draft.penalty

        written = as_written(own)
        if not written:
            return own
        # Code's reading stands where it is the model's with a forgotten part put back.
        is_fuller = own.measure == written.measure or not (own.leftovers() or written.query.show)
        if drops(written, own) and (is_fuller or not self.trust):
            return own
        return written if cost(written) - self.trust < cost(own) else own

    async def read(
        self, text: str, form: Form, chances: Chances, last: Query | None = None, *, must_follow: bool = False
    ) -> Reading:
        drafts = await asyncio.to_thread(self.drafts, text, form, last, must_follow=must_follow)
        if not drafts:
            return Reading(None, self._what_to_measure([]), [text])
        drafts[0] = first = await asyncio.to_thread(self._better, drafts[0])
        draft, left = first, first.leftovers()
        is_chosen = (
            self.trust
            and not left
            and (first.named or first.last or first.measure in model_measures(first.tags, form))
        )
        is_doubted = False
        if self.trust and first.is_written and not is_chosen:
            if not await self._is_meant(first, text, last, chances):
                return self._asked_back(self._reading(first, left), first)
            is_doubted = bool(first.unmet() or first.unknown_names())
        elif not (is_chosen or self.is_sure(drafts)):

            def redraft(said: str, measure: Measure) -> list[Draft]:
                return ranked_drafts(
                    Tags(mended(said, self.known), self.known, self.folder),
                    form,
                    first.last,
                    self.today,
                    measure,
                )

            weighing = Weighing(self._in_context(first), chances, redraft, self.opinions)
            vouched = await weighing.best(first) if len(left) <= MOST_DOUBTS else None
            if not vouched and (left or not self.opinions or not (first.used or first.last)):
                return self._asked_back(self._reading(first, left), first)
            draft, is_doubted = vouched or first, bool(self.trust and not vouched)
        reading = self._reading(draft, [])
        reading.notes = self._notes(draft)
        # A small model often lets through a word that matters, so its "yes" gives an answer for review.
        is_vouched = draft.leftovers() or len(draft.loose) > len(first.loose)
        reading.is_unsure = is_doubted or (not self.trust and bool(is_vouched or _is_a_guess(draft)))
        # Nobody asks again for the one figure that they have just been given.
        reading.is_unsure |= bool(draft.last and draft.query == last and not draft.query.group)
        if reading.is_unsure:
            reading.notes.append(tr(self.language, "Check that this is the figure that you asked for."))
        try:
            await asyncio.to_thread(
                lambda: compiled(bind(draft.query, self.known, self.today, self.language))
            )
        except Unanswerable as refusal:
            reading.doubt, reading.query = (
                in_language(refusal, self.language),
                draft.query.but(**refusal.instead),
            )
        except InputError as error:
            reading.doubt = str(error)
        return reading

    async def _is_meant(self, draft: Draft, text: str, last: Query | None, chances: Chances) -> bool:
        """A strong model's own query, with words that code cannot find in it. A name needs a condition to stand for it."""
        if draft.unknown_names() and not (
            draft.penalty or is_han(text)
        ):  # Chinese has no capitals to be sure by
            return False
        try:
            compiled(bound := await asyncio.to_thread(bind, draft.query, self.known, self.today))
        except Unanswerable:
            return True  # the person is told what the files lack
        asked = text
        with suppress(InputError):
            asked += f" (after: {description(bind(last, self.known, self.today))})" if last else ""
        return await answers_in_full(asked, bound, [word.text for word in draft.leftovers()], chances)

    def _in_context(self, draft: Draft) -> str:
        """The message as a model is asked about it: without its dates, and after the question that it follows."""
        said = " ".join(
            re.sub(r"\b(in|for|of|on|during) +(?= )", "", without_periods(draft.tags.text)).split()
        )
        return f"{self._gist(draft.last)}? {said}" if draft.last else said

    def _reading(self, draft: Draft, left: list[Word]) -> Reading:
        return Reading(
            draft.query,
            unplaced=[word.text for word in left],
            is_named=bool(draft.named),
            is_dated=bool(draft.tags.periods),
            follows=bool(draft.last),
        )

    def _gist(self, query: Query) -> str:
        with suppress(InputError):
            return gist(
                bind(query.but(period="all", every=None, compare=""), self.known, self.today, self.language)
            )
        return ""

    def _notes(self, draft: Draft) -> list[str]:
        """How the words were taken that code could not place by itself."""
        language, left = self.language, [f"“{word.text}”" for word in draft.leftovers()]
        said = [
            tr(language, "“{word}” as {value}", word=word, value=value) for word, value in draft.loose.items()
        ]
        untaxed = [draft.tags.text[cue.start : cue.end] for cue in draft.tags.cued("untaxed")]
        said += [tr(language, "the amounts as already “{words}”", words=words) for words in untaxed[:1]]
        if left and not draft.query.show:
            words, name = listed(left, language), draft.measure.name
            said.append(
                tr(language, "{words} as changing nothing", words=words)
                if draft.named.strength > 0.5 or draft.last
                else tr(language, "{words} as asking for {name}", words=words, name=name)
            )
        return [tr(language, "I took {readings}.", readings=listed(said, language))] * bool(said)

    def _what_to_measure(self, words: list[str], draft: Draft | None = None) -> str:
        measures = [
            m.name for m in self.known.entries.measures if not draft or m.table == draft.measure.table
        ]
        names, language = listed(list(dict.fromkeys(measures))[:4], self.language, "or"), self.language
        lacking = tr(language, "I have no “{words}” in these tables. ", words=listing(words)) * bool(words)
        return lacking + tr(language, "Should I measure {names}?", names=names)

    def _asked_back(self, reading: Reading, draft: Draft) -> Reading:
        language, words = self.language, reading.unplaced
        reading.choices = draft.choices or self._likely(words, draft)
        quoted = listed([f"“{word}”" for word in words], language, "or")
        if reading.choices:
            choices = listed(reading.choices, language, "or")
            reading.doubt = tr(
                language, "I could not place {quoted}. Do you mean {choices}?", quoted=quoted, choices=choices
            )
        elif (draft.named or draft.last) and (rest := self._gist(draft.query)):
            reading.doubt = tr(
                language,
                "I have no {quoted} in these tables. Shall I give {rest} without it?",
                quoted=quoted,
                rest=rest,
            )
        else:
            reading.doubt = self._what_to_measure(words, draft)
            reading.choices = list(
                dict.fromkeys(m.name for m in self.known.entries.measures if m.table == draft.measure.table)
            )[:4]
        return reading

    def _likely(self, words: list[str], draft: Draft) -> list[str]:
        names = [
            *MONTHS,
            *(value for column in draft.columns if column.kind == "text" for value in column.values),
        ]
        found = [
            process.extract(word, names, scorer=fuzz.ratio, processor=folded, limit=3, score_cutoff=70)
            for word in words
        ]
        return list(dict.fromkeys(name for each in found for name, _, _ in each))[:3]


def _is_a_guess(draft: Draft) -> bool:
    """In a folder whose documents define its figures, a measure that no word names or that code made up."""
    entries = draft.known.entries
    if draft.last or draft.query.show or draft.is_count:
        return False
    is_documented = any(
        entry.origin.by == "document" for entry in (*entries.rules, *entries.codes, *entries.measures)
    )
    return is_documented and (draft.named.strength <= 0.5 or draft.measure.origin.by == "assumed")


def _can_run(draft: Draft) -> bool:
    with suppress(InputError):
        return bool(bind(draft.query, draft.known, draft.today))
    return False


def _leans(fresh: Draft, changed: Draft) -> bool:
    """Whether a message changes the last query, or is a question by itself."""
    own, kept = len(fresh.leftovers()), len(changed.leftovers())
    if kept != own:
        return kept < own
    tags = fresh.tags
    if signals("going_on", tags.text) or tags.cued("they", "that one", "then"):
        return True
    if fresh.query.show:
        return not fresh.named and not tags.cued("which")
    # Nobody goes from one customer's year to the whole history of the firm without a word of it.
    is_bare = not (tags.periods or tags.cued("all") or fresh.query.filter or fresh.query.group)
    if is_bare and _can_run(changed):
        return True
    is_near = fresh.source.name == changed.query.table == (changed.last and changed.last.table) or tags.cued(
        "budget"
    )
    return not fresh.named or (not tags.periods and bool(is_near) and changed.query != changed.last)
