"""The claims of a table's row, and a change that is that of the figures beside it."""

import re
from dataclasses import replace

from agent.evidence.claims import Against, Claim
from agent.evidence.clauses import Part, parts_of
from agent.evidence.inheriting import Memory, Setting, inherit
from agent.evidence.quantities import unit_in
from agent.evidence.roles import claims_of
from agent.evidence.tokens import Token, of_kind
from agent.evidence.vocabulary import COUNTERS
from agent.lang.periods import is_fixed
from agent.lang.units import scale_of
from agent.lang.words import is_han

Cell = tuple[str, list[Token]]


def claims_in_row(
    cells: list[Cell], headers: list[Cell], caption: str, outer: Setting, memory: Memory
) -> list[Claim]:
    """A cell is read as one clause with its row's labels and its column's heading."""
    is_label = [not _is_figure(tokens, n) for n, (_, tokens) in enumerate(cells)]
    leading = [cell for n, cell in enumerate(cells) if is_label[n] and (n < 2 or all(is_label[:n]))]
    labels = [
        t for _, tokens in leading for t in tokens if t.kind not in ("number", "open", "close", "comma")
    ]
    if len(labels) == 1 and labels[0].kind == "not":  # "None" is a row's name, and denies nothing
        labels = [replace(labels[0], kind="word")]
    context = (tuple(of_kind(headers[0][1], "word")), *outer.context, *memory.before.context[:1])
    setting, claims = replace(outer, context=context), list[Claim]()
    for n, ((text, tokens), (heading, header)) in enumerate(zip(cells, headers, strict=False)):
        stated = [
            _as_word(t) for t in (*labels, *header) if t.kind not in ("open", "close") and not is_a_unit(t)
        ]
        for part in (part for part in ([] if is_label[n] else parts_of(tokens)) if part.number):
            assert part.number
            _give_unit(
                part.number,
                [*(re.sub(r"\d%", "", said) for said in (heading, cells[0][0])), headers[0][0], caption],
                text,
            )
            whole = Part([*stated, *part.tokens], part.number, part.link, len(claims))
            for claim in claims_of(whole, setting.last, is_cell=True):
                claim.column = n
                claim.wording = f"{' '.join(said.strip() for said, _ in leading)}, {heading.strip()}: X"
                # A change or a budget is of the column before it. Another level starts afresh.
                is_level = claim.role == "level" and not claim.is_budget and not claim.is_start
                own = replace(setting, when=outer.when, words=outer.words) if is_level else setting
                inherit(claim, own, [whole], replace(memory, before=Setting()))
                claims.append(claim)
                when = claim.when and replace(claim.when, is_firm=False)
                setting = replace(setting, last=claim, when=when, words=claim.words)
    memory.rows += of_kind(labels, "name")[:1]
    memory.named += of_kind(labels, "name")
    pair(claims, outer.against, is_row=True)
    return claims


def _is_figure(tokens: list[Token], column: int) -> bool:
    """A row's first cell is its label or its number, whatever it holds."""
    is_alone = len(of_kind(tokens, "word", "name")) <= 2 or len(tokens) > 6
    return bool(column and of_kind(tokens, "number") and is_alone)


def is_a_unit(token: Token) -> bool:
    is_a_noun = re.fullmatch("(minute|hour|day|week|month|year)s?", token.key)  # "Sick days"
    return (
        token.kind == "word"
        and not is_a_noun
        and bool(unit_in(token.text) or re.fullmatch(COUNTERS, token.text) or scale_of(f"$ {token.text}") > 1)
    )


def _as_word(token: Token) -> Token:
    return replace(token, kind="plain") if token.kind == "number" else token


def _give_unit(number: Token, captions: list[str], cell: str) -> None:
    """A cell has the unit and the scale of its heading, its row or the table's caption. Brackets are a minus."""
    quantity = number.quantity
    assert quantity
    own = [
        re.sub(r"(?i)\b(days?|hours?|weeks?)\b(?!\))", "", text) if not is_han(text) else text
        for text in captions[:2]
    ]
    unit = quantity.unit or next(filter(None, map(unit_in, own)), "")
    scale = next((size for size in map(scale_of, captions) if size > 1), 1)
    is_per = re.search(r"(?i)\bper\b|每|均", " ".join(captions[:2])) and scale_of(captions[0]) == 1
    scale = 1 if quantity.is_scaled or unit in ("%", "pp") or is_per else scale
    sign = -1 if re.fullmatch(r"\s*\W?\([^()a-z]*\)%?\s*", cell) else 1
    number.quantity = replace(
        quantity,
        unit=unit,
        value=sign * quantity.value * scale,
        step=quantity.step * scale,
        is_scaled=quantity.is_scaled or scale > 1,
        is_signed=quantity.is_signed or sign < 0,
        counter="人次" * ("人次" in captions[0]),
        is_soft=False,
    )


def pair(claims: list[Claim], default: Against, *, is_row: bool = False) -> None:
    """A change that names nothing to compare with is that of the figures beside it."""
    for n, claim in enumerate(claims):
        near = [other for other in (*claims[:n][::-1], *claims[n + 1 :]) if other.part.run == claim.part.run]
        claim.is_end = claim.role == "level" and not claim.is_start and any(other.is_start for other in near)
        if claim.role != "level" and not (claim.like and claim.like.quantity):
            claim.like = next(
                (
                    other
                    for other in near
                    if other.role == "level" and other.words == claim.words and not other.is_soft
                ),
                claim.like,
            )
        if claim.against.kind or (
            claim.role in ("level", "share") and not claim.is_start and not claim.is_of_change
        ):
            continue
        near = [
            other
            for other in near
            if not claim.names or not other.names or set(other.names) == set(claim.names) or is_row
        ]
        levels = [other for other in near if other.role == "level"][:2]
        dated = [other.when for other in levels if other.when]
        told = next((other for other in near if other.against.kind or other.is_budget), None)
        if len(levels) == 2 and set(levels[0].names) != set(levels[1].names) and is_row:
            claim.names, claim.against = levels[0].names, Against("names", names=levels[1].names)
            claim.is_clear = False
        elif len({when.name for when in dated}) == 2 and not any(
            other.is_budget or other.is_start for other in levels
        ):
            first, last = (
                sorted(dated, key=lambda when: when.name)
                if all(is_fixed(w.name) for w in dated)
                else dated[::-1]
                if n
                else dated
            )
            claim.when, claim.against = last, Against("period", first)
        elif told and not (claim.part.has("from") and (told.is_budget or told.against.kind == "budget")):
            claim.against = Against("budget") if told.is_budget else told.against
            ending = next((other.when for other in levels if not other.is_start and other.when), None)
            claim.when = (
                claim.when if claim.part.has("period") and not claim.is_start else ending or claim.when
            )
        elif default.kind != "budget" or not claim.part.has("from", "rise", "fall"):
            claim.against = default
        for rival in claim.rivals:
            rival.against = claim.against
