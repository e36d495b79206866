"""Whether a written answer holds an expected one."""

import re
import unicodedata
from decimal import Decimal

_NUMBER = r"\d[\d,]*(?:\.\d+)?"


def holds(text: str, answer: str) -> bool:
    """A number counts at the answer's precision, whatever its sign, since prose says "fell by"."""
    text, answer = (unicodedata.normalize("NFKC", each).casefold() for each in (text, answer))
    if number := re.fullmatch(rf"[-$€£¥(\s]*({_NUMBER})[%)\s]*", answer):
        wanted = Decimal(number[1].replace(",", ""))
        half_unit = Decimal("0.5").scaleb(int(wanted.as_tuple().exponent))
        return any(abs(Decimal(n.replace(",", "")) - wanted) < half_unit for n in re.findall(_NUMBER, text))
    words = re.findall(r"[一-鿿]|[^\W一-鿿]+", answer)
    return bool(words and re.search(r"(?<![a-z])" + r"\W*".join(words) + r"(?![a-z])", text))
