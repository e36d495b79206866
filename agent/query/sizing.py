"""A sales budget as a witness: sales that are nowhere near its size have been worked out wrongly."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import product

from agent.definitions.entries import ASSUMED, Measure, Origin
from agent.definitions.folder import Definitions
from agent.definitions.formulas import ref
from agent.definitions.layers import overlaid
from agent.definitions.measures import in_its_language
from agent.definitions.numbers import is_money, is_percent, is_price
from agent.definitions.per_row import columns_of
from agent.definitions.principal import main_measure
from agent.definitions.sources import Source
from agent.definitions.terms import is_in_money, meaning_of, parts_of
from agent.definitions.unapplied import Unapplied
from agent.errors import DeskmateError
from agent.files import Folder
from agent.lang.messages import msg
from agent.lang.words import likeness, name_words
from agent.query.bind import bind
from agent.query.budgets import is_budget
from agent.query.result import run
from agent.query.shapes import BUDGET, Query

POSSIBLE, CLOSE = 4, 1.3  # times the budget, either way
UNITS = (1, 60, 100, 1000)  # minutes at an hourly rate, a price for a hundred, kilograms at a price per tonne
MOST_TRIED = 16


def sized(known: Definitions, folder: Folder) -> Measure | Unapplied | None:
    """The one formula that is the budget's size, or a doubt about the present one. None where that will do."""
    budget = next((m for m in known.entries.measures if _plans_sales(m, known)), None)
    dated = [s for s in known.sources if known.role(s).kind in ("events", "snapshot") and known.date_of(s)]
    mains = {source: main_measure(source, known) for source in dated}
    mains = {s: m if m and is_in_money(meaning_of(m, known).unit) else None for s, m in mains.items()}
    if not budget or not dated:
        return None
    source = max(dated, key=lambda source: (bool((m := mains[source]) and _is_sales(*m.names)), source.rows))
    rivals = {s: m for s, m in mains.items() if m and _is_sales(*m.names)} or mains  # purchases are no excuse
    sizes = {s: _size(m, known, folder) for s, m in rivals.items() if m}
    if any(1 / POSSIBLE < size < POSSIBLE for size in sizes.values()) or sizes.get(source) == 0:
        return None
    main = mains[source]
    sales = Measure(name=in_its_language(source, msg("sales")), table=source.name, origin=ASSUMED)
    sales = main.model_copy(update={"origin": ASSUMED}) if main and main.combine == "formula" else sales
    fits = []
    for formula in [*_formulas(source, main, known)][:MOST_TRIED]:
        tried = sales.model_copy(update={"formula": formula})
        size = _size(tried, overlaid(known, [tried]), folder)
        fits += [formula + f" / {unit}" * (unit > 1) for unit in UNITS if 1 / CLOSE < size / unit < CLOSE]
    fits.sort(key=_steps)
    if fits and [*map(_steps, fits)].count(_steps(fits[0])) == 1:
        return sales.model_copy(update={"formula": fits[0]})
    origin = Origin(by="data", source=known.source(budget.table).file)
    return Unapplied(origin=origin, measure=main.name) if main else None


def _steps(formula: str) -> int:
    return formula.count(" * ") + formula.count(" / ")


def _is_sales(*names: str) -> bool:
    return any(likeness(word, "revenue") for name in names for word in name_words(name))


def _plans_sales(measure: Measure, known: Definitions) -> bool:
    return (
        is_budget(measure, known)
        and is_in_money(meaning_of(measure, known).unit)
        and _is_sales(measure.name, known.source(measure.table).title)
    )


def _size(measure: Measure, known: Definitions, folder: Folder) -> float:
    """As a multiple of the budget, over the months that both have. 0 where they cannot be compared."""
    with suppress(DeskmateError):
        query = Query.model_validate({"table": measure.table, "measure": measure.name, "compare": BUDGET})
        result = run(bind(query, known, date.today()), folder)
        return float(result.get(result.lines[0], "attained") or 0) / 100 if len(result.lines) == 1 else 0
    return 0


def _formulas(source: Source, main: Measure | None, known: Definitions) -> Iterator[str]:
    """The present amount by itself and times another column, then each price times each of the table's counts."""
    numbers = [c for c in known.reach(source) if c.kind == "number" and not is_percent(c)]
    prices = [c for c in numbers if is_price(c) or is_money(c)]
    name = {column: ref(known.name_of(source, column)) for column in numbers}
    if main:
        used = {c for part in parts_of(meaning_of(main, known).term) for c in columns_of(part.value)}
        whole = f"({main.formula})" if " + " in main.formula or " - " in main.formula else main.formula
        yield from [whole] * (len(used) > 1)
        yield from (f"{whole} * {name[c]}" for c in numbers if c not in used and c not in prices)
    if not main or len(used) == 1:
        for count, price in product((c for c in numbers if c.table == source.name), prices):
            if count is not price and not is_price(count) and not (main and price in used):
                yield f"{name[count]} * {name[price]}"
