"""Amounts and changes as code rounds and words them."""

from decimal import ROUND_HALF_UP, Decimal

from agent.language import Language, pick

Number = int | float


def rounded(value: Number | None, places: int | None = None) -> Number | None:
    """Half up, as a spreadsheet rounds. Small amounts keep three significant digits."""
    if value is None or isinstance(value, int):
        return value
    exact = Decimal(f"{value:.15g}")
    if places is None:
        places = min(max(2, 2 - exact.adjusted()), 8)
    near = exact.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    return int(near) if near == near.to_integral_value() else float(near)


def amount(value: Number | None, language: Language) -> str:
    if value is None:
        return pick(language, "no data", "无数据")
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.8f}".rstrip("0")


def moved(change: Number, growth: Number | None, language: Language, *, places: int = 1) -> str:
    if not change:
        return pick(language, "did not change", "持平")
    percent = "" if growth is None else f" ({abs(growth):.{places}f}%)"
    verb = pick(language, "rose by", "增长") if change > 0 else pick(language, "fell by", "下降")
    return f"{verb} {amount(abs(change), language)}{percent}"
