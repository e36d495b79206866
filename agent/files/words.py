"""Text as search terms: English stems, and Chinese characters singly and in pairs."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import chain, islice
from operator import add

from agent.lang.words import stem

MOST_TERMS = 200
FRAGMENT = 0.5  # the weight of Chinese characters that are not a word of the query
_HAN = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]+|\d+(?:\.\d+)?(?![^\W_{_HAN}])|[^\W_{_HAN}]+")
_IS_HAN = re.compile(f"[{_HAN}]")
# These two open with a set of characters and then look back, which is several times quicker to search for.
_DROPPED = re.compile(r"[\u0300-\u036f,'’](?:(?<![,'’])|(?<=\d,)(?=\d{3})|(?<=['’])s\b)")
_NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹](?:(?<=[0-9].)|(?<=[A-Za-z]{3}.))[⁰¹²³⁴-⁹]*")  # 120¹ is not 1201; m² is m2
_ENGLISH = """a about after all also am an and any are as at be because been before being both but by can could
did do does each for from had has have he her here him his how i if in into is it its just many me more most much
my no not of on or other our out over please s she should so some such t tell than that the their them then there
these they this those to too under up us very was we were what when where which while who whom whose why will with
would you your"""
_CHINESE = """的 了 是 在 和 与 及 或 有 为 被 把 对 从 到 于 之 其 也 都 就 而 吗 呢 吧 啊 么
我 你 他 她 它 这 那 哪 谁 几 个 些 要 会 能 中 上 下
什么 怎么 怎样 怎么样 如何 为什么 为何 多少
哪些 哪个 哪里 哪儿 哪一 哪种 哪位 何时 是否 可以 我们 你们 他们
这个 那个 这些 那些 一个 一下 请 请问 以及 还是
时候 什么样 多久 多长 多大 叫 告诉 关于
又 叫做 很 最 还 再 才 已 不 没 没有 以 用 做 给 让 向 由 将 该 此 所 地 得 着 过 来 去 说 想 帮 里 内 后 前 时 多 其他"""
STOP_WORDS = frozenset(_ENGLISH.split() + _CHINESE.split())


def is_han(token: str) -> bool:
    return bool(_IS_HAN.match(token))


def tokens(text: str) -> list[str]:
    folded = (
        text.lower()
        if text.isascii()
        else unicodedata.normalize("NFKD", _NOTE_MARK.sub(" ", text)).casefold()
    )
    return _TOKEN.findall(_DROPPED.sub("", folded))


@lru_cache(maxsize=200_000)
def _terms_of(token: str) -> tuple[str, ...]:
    if is_han(token):
        return (*token, *map(add, token, token[1:]))
    return () if token in STOP_WORDS else (stem(token),)


def terms(text: str) -> list[str]:
    return list(chain.from_iterable(map(_terms_of, tokens(text))))


def query_terms(query: str) -> tuple[dict[str, float], list[str]]:
    """The weight of each term, and the whole words among them: only those make a passage a match."""
    weights: dict[str, float] = {}
    for token in tokens(query):
        weights = dict.fromkeys((t for t in _terms_of(token) if t not in STOP_WORDS), FRAGMENT) | weights
        for word in _words(token):
            if word not in STOP_WORDS:
                weights |= {t: 1.0 for t in _terms_of(word) if len(word) == 1 or len(t) > 1 or not is_han(t)}
        if len(weights) > MOST_TERMS:
            break
    whole = [term for term, weight in weights.items() if weight == 1]
    return weights, whole[:MOST_TERMS]


def keywords(text: str, count: int = 8) -> list[str]:
    """The words that a document uses most."""
    words = tokens(text[:20_000])
    if not text.isascii():
        words = [word for token in words for word in ([token] if token.isascii() else _words(token))]
    common = (word for word, _ in Counter(words).most_common() if word not in STOP_WORDS)
    return list(
        islice(
            (word for word in common if len(word.encode()) > 2 and len(word) > 1 and word.isalpha()), count
        )
    )


def _words(token: str) -> list[str]:
    if not is_han(token):
        return [token]
    import rjieba

    return list(rjieba.cut(token))
