"""Claims against tables of evidence: the words choose the columns, and the names and the period choose the rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from agent.evidence.cells import hits_of, is_called, suits
from agent.evidence.claims import Claim
from agent.evidence.columns import Columns, Rows
from agent.evidence.grid import Grid
from agent.evidence.headings import Column
from agent.evidence.labels import Labels
from agent.evidence.ledger import Evidence
from agent.evidence.tokens import Name, Token
from agent.language import Language


class Grids:
    def __init__(self, evidence: Sequence[Evidence], language: Language) -> None:
        self.grids = {item["id"] or str(n): Grid(item) for n, item in enumerate(evidence) if item.get("rows")}
        self.language = language
        self._labels = Labels(
            {axis: rows for grid in self.grids.values() for axis, rows in grid.labels.items()}
        )

    def names(self, text: str) -> Iterable[Name]:
        return self._labels.names(text)

    def cited(self, cites: Sequence[str]) -> list[Grid]:
        """All of them if none is given."""
        return [self.grids[name] for name in cites or self.grids if name in self.grids]


def _to_place(grid: Grid, claim: Claim) -> list[Token]:
    names = (*claim.names, *claim.against.names)
    return [*claim.words, *(name for name in names if not grid.has(name))]


def likely(grids: list[Grid], claim: Claim) -> list[Grid]:
    """Less those where every binding would leave a word over, which is far sooner seen than they are made."""
    free = {token for token in claim.words if token.kind == "per" or claim.names_the_kind(token)}
    return [
        grid
        for grid in grids
        if all(token in free or all(map(grid.may_know, token.words)) for token in _to_place(grid, claim))
    ]


def bindings(grid: Grid, claim: Claim, language: Language) -> Iterator[Columns]:
    if grid.item["tool"] == "profile":  # a list of findings has no measure. Its sentences speak for it
        return
    said = _to_place(grid, claim)
    columns = [column for column in grid.columns if suits(column, claim)]
    columns = [column for column in columns if column.index not in grid.keys or hits_of(column, claim.words)]
    hints = [t for t in claim.hints if t.kind in ("most", "least", "loss")] if claim.quantity else []
    if not claim.words and not claim.when:  # a column may be called "Total"
        hints += [token for token in claim.hints if token.kind == "total"]
    said_too = [Token("word", 0, 0, "profit", "profit")] * claim.part.has("loss")
    hits = {column.index: hits_of(column, [*said, *hints, *said_too]) for column in columns}
    is_named = any(hits_of(column, claim.words) for column in columns)
    if not any(hits.values()):
        hits = {c.index: frozenset([(c.name, True)] * is_called(c, claim)) for c in columns}
    if not any(hits.values()) and not grid.is_result:
        layers = ({c.index: hits_of(c, layer) for c in columns} for layer in claim.context)
        hits = next((layer for layer in layers if any(layer.values())), hits)
    families: dict[frozenset[str], list[Column]] = defaultdict(list)
    for column in columns:
        if column.role == "level" and not column.is_budget:
            families[column.family | {column.aggregate, column.unit}].append(column)
    scores = {key: frozenset().union(*(hits[c.index] for c in own)) for key, own in families.items()}
    chosen = [
        own for key, own in families.items() if not any(scores[key] < other for other in scores.values())
    ]
    if claim.is_percent and claim.role in ("level", "share"):
        # A rate that the words fit, before a share of an amount.
        rates = [own for key, own in families.items() if own[0].unit == "%" and scores[key]]
        chosen = [
            *chosen,
            *(own for own in rates if own not in chosen and not any(o[0].unit == "%" for o in chosen)),
        ]
    stated = [c for c in columns if c.role != "level" or c.is_budget]
    quantity = claim.quantity
    is_count = (
        quantity
        and claim.role == "level"
        and not quantity.unit
        and quantity.step == 1
        and not claim.aggregate
    )
    if (
        is_count
        and claim.words
        and not is_named
        and not grid.is_cut
        and not any(c.aggregate for c in grid.columns)
    ):
        rows = Rows(grid, claim, [], [], language)
        rows.place(said)
        rows.is_named = not rows.loose
        if not rows.unplaced and not rows.loose and (len(families) != 1 or grid.dated or not claim.names):
            yield rows
            if len(families) > 1:
                return
    for own in chosen or [[]]:
        binding = Columns(grid, claim, own, stated, language)
        binding.is_named = len(families) <= 1 or any(
            hits_of(c, claim.words) or (claim.column and is_called(c, claim)) for c in own
        )
        if grid.is_result and not claim.quantity:
            # With no figure to go by, "the largest" may be of any column, and other words may be its subject.
            is_of_any = claim.role == "rank" and any(c.role != "level" for c in stated)
            is_measured = any(hits_of(column, claim.words) for column in own)
            binding.is_named &= (is_measured or not (claim.words or is_of_any)) and not (
                is_of_any and claim.part.has("budget")
            )
        binding.place(said)
        yield binding
