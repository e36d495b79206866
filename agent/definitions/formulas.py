"""Arithmetic over named columns and measures, as a tree."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial, reduce

from agent.errors import InputError
from agent.lang.messages import msg

FUNCTIONS = ("average", "sum", "count", "opening")
# Worked out on each row, with the least and the most operands that each takes.
ROW_FUNCTIONS = {"if": (2, 3), "max": (2, 2), "min": (2, 2), "ceil": (1, 1), "round": (1, 2)}
COMPARISONS = ("<=", ">=", "<", ">", "=", "!=")
CONNECTIVES = ("and", "or")
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_SIGNS |= {ast.LtE: "<=", ast.GtE: ">=", ast.Lt: "<", ast.Gt: ">", ast.Eq: "=", ast.NotEq: "!="}
_SIGNS |= {ast.And: "and", ast.Or: "or"}
_STRENGTH = {"or": 0, "and": 1, "+": 3, "-": 3, "*": 4, "/": 4} | dict.fromkeys(COMPARISONS, 2)
_PLAIN_SIGNS = str.maketrans(dict(zip("×÷−（），≤≥≠", [*"*/-(),", "<=", ">=", "!="], strict=True)))
_QUOTED = r""""((?:[^"]|"")*)"|'([^']*)'"""
_BRACKETED = r"\[((?:[^\]]|\]\])+)\]"
MOST_CHARACTERS = 600


@dataclass(frozen=True)
class Operation:
    sign: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Call:
    function: str
    operand: "Node"


@dataclass(frozen=True)
class RowCall:
    function: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Label:
    """A value in quotation marks: one of a column's labels, or a period."""

    text: str


Node = str | float | Operation | Call | RowCall | Label  # a bare text is a name


def ref(name: str) -> str:
    return name if name.isidentifier() and name.lower() not in CONNECTIVES else f"[{name.replace(']', ']]')}]"


def parse(text: str, known: Iterable[str] = ()) -> Node:
    """A name that is not one word goes in square brackets, unless it is among the known."""
    return _parsed(text, tuple(known))


@lru_cache(maxsize=2_000)
def _parsed(text: str, known: tuple[str, ...]) -> Node:
    spelt = {name.casefold(): name for name in known}
    whole = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True))) or "(?!)"
    leaves: list[Node] = []

    def held(match: re.Match[str]) -> str:
        word = match[0].lower().replace("avg", "average")
        if word in (*FUNCTIONS, *ROW_FUNCTIONS) and match.string[match.end() :].lstrip().startswith("("):
            return f"f_{word}"
        if word in CONNECTIVES and word not in spelt:
            return word
        if match.lastindex in (2, 3):
            leaves.append(Label(match[match.lastindex].replace('""', '"')))
        else:
            name = match[1].replace("]]", "]") if match[1] else match[0]
            leaves.append(spelt.get(name.casefold(), name))
        return f" n{len(leaves) - 1} "

    pattern = rf"{_BRACKETED}|(?<!\w)(?:{whole})(?!\w)|{_QUOTED}|(?<![\w.])[^\W\d]\w*"
    try:
        if len(text) > MOST_CHARACTERS:
            raise ValueError(text)
        plain = re.sub(pattern, held, text, flags=re.I).translate(_PLAIN_SIGNS)
        plain = re.sub(r"(?<![<>!=])=(?!=)", "==", plain.replace("<>", "!="))
        return _node(ast.parse(plain.strip(), mode="eval").body, leaves)
    except (SyntaxError, ValueError, KeyError):
        raise InputError(
            msg("{text!r} is no formula. Use names, numbers, + - * / and brackets.", text=text[:80])
        ) from None


def _node(tree: ast.expr, leaves: list[Node]) -> Node:
    match tree:
        case ast.Name(id=name):
            return leaves[int(name[1:])]
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=ast.USub()):
            return Operation("*", -1.0, _node(tree.operand, leaves))
        case ast.BinOp():
            return Operation(_SIGNS[type(tree.op)], _node(tree.left, leaves), _node(tree.right, leaves))
        case ast.Compare(ops=[sign], comparators=[right]):
            return Operation(_SIGNS[type(sign)], _node(tree.left, leaves), _node(right, leaves))
        case ast.BoolOp():
            return reduce(partial(Operation, _SIGNS[type(tree.op)]), (_node(v, leaves) for v in tree.values))
        case ast.Call(func=ast.Name(id=name), args=[operand], keywords=[]) if name[2:] in FUNCTIONS:
            return Call(name[2:], _node(operand, leaves))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            least, most = ROW_FUNCTIONS[name[2:]]
            if least <= len(tree.args) <= most:
                return RowCall(name[2:], tuple(_node(each, leaves) for each in tree.args))
    raise ValueError(tree)


def printed(node: Node, within: int = 0, name: Callable[[str], str] = ref) -> str:
    match node:
        case Operation():
            own = _STRENGTH[node.sign]
            left = printed(node.left, own + (node.sign in COMPARISONS), name)
            text = f"{left} {node.sign} {printed(node.right, own + 1, name)}"
            return f"({text})" if own < within else text
        case Call() | RowCall():
            return f"{node.function}({', '.join(printed(each, 0, name) for each in operands_of(node))})"
        case Label():
            return '"' + node.text.replace('"', '""') + '"'
    return name(node) if isinstance(node, str) else f"{node:.12g}"


def operands_of(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Operation):
        return node.left, node.right
    return (node.operand,) if isinstance(node, Call) else node.operands if isinstance(node, RowCall) else ()


def is_test(node: Node) -> bool:
    return isinstance(node, Operation) and node.sign in (*COMPARISONS, *CONNECTIVES)


def names_in(node: Node) -> Iterator[str]:
    yield from [node] if isinstance(node, str) else []
    for operand in operands_of(node):
        yield from names_in(operand)
