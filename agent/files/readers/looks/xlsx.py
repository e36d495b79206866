"""XLSX. Most sheets need only a search of their XML, which is far quicker than parsing it."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from agent.files.readers.looks.formats import BUILT_IN, format_of
from agent.files.readers.looks.look import PLAIN, Font, Look, Place, Runs, Style

_ROW_MARKS = (rb'hidden="[1t]', rb'outlineLevel="[1-9]', rb'ht="0"')
_MARKED_ROW = re.compile(rb"<(?:\w+:)?row [^>]*?(?:%b)[^>]*" % b"|".join(_ROW_MARKS))
_STYLED_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")[^>]*?\bs="(%b)"'
_ODD_CELL = re.compile(rb't="e"|(?:f>|<f [^>]*/>)\s*(?:<(?:\w+:)?v ?/>|<v></v>|</(?:\w+:)?c>)')
_MARKED_TEXT = re.compile(rb"superscript|strike ?/>|strike val=\"[1t]")
_YES = ("1", "true")


class Package:
    """The parts of an XLSX or XLSB file, and the links between them."""

    def __init__(self, path: Path) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        self.names = {name.lower().replace("\\", "/"): name for name in self.archive.namelist()}
        self.book = next(iter(self.links("", "officeDocument").values()), "xl/workbook.xml")

    def has(self, part: str) -> bool:
        return part.lower() in self.names

    def read(self, part: str) -> bytes:
        return self.archive.read(self.names[part.lower()]) if self.has(part) else b""

    def links(self, part: str, kind: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        return {
            link.get("Id", ""): posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            for link in parsed(self.read(posixpath.join(folder, "_rels", f"{name}.rels")))
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def linked(self, part: str, kind: str) -> bytes:
        return self.read(next(iter(self.links(part, kind).values()), ""))

    def text_boxes(self, sheet: str) -> list[str]:
        bodies = parsed(self.linked(sheet, "drawing")).iterfind(".//{*}txBody")
        return list(dict.fromkeys("\n".join(map(_text, body.iterfind("{*}p"))) for body in bodies))


def parsed(xml: bytes) -> Element:
    return ElementTree.fromstring(xml or b"<empty/>")


class XlsxLooks:
    def __init__(self, package: Package) -> None:
        self.package = package
        book, targets = parsed(package.read(package.book)), package.links(package.book, "worksheet")
        self.parts = {
            sheet.get("name"): targets.get(link, "")
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        self.never_calculated = any(c.get("fullCalcOnLoad") in _YES for c in book.iterfind("{*}calcPr"))
        styles = parsed(package.linked(package.book, "styles"))
        codes = BUILT_IN | {
            int(code.get("numFmtId", 0)): code.get("formatCode", "")
            for code in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        fonts = dict(enumerate(map(_font, styles.iterfind("{*}fonts/{*}font"))))
        self.styles = {}
        for index, cell in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            indent = sum(int(alignment.get("indent", 0)) for alignment in cell.iterfind("{*}alignment"))
            code, font = codes.get(int(cell.get("numFmtId", 0)), ""), int(cell.get("fontId", 0))
            if (style := Style(format_of(code), fonts.get(font, Font()), indent)) != PLAIN:
                self.styles[b"%d" % index] = style
        self.striking_rules = [
            b'dxfId="%d"' % index
            for index, rule in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
            if any(_font(font).struck for font in rule.iterfind("{*}font"))
        ]
        strings = package.linked(package.book, "sharedStrings")
        self.marked_fonts = any(any(style.font) for style in self.styles.values())
        self.strings: dict[str, Runs] = {}
        if self.marked_fonts or _MARKED_TEXT.search(strings):
            self.strings = {str(n): runs for n, item in enumerate(parsed(strings)) if (runs := _runs(item))}

    def of(self, sheet: str) -> Look:
        part = self.parts.get(sheet, "")
        xml = self.package.read(part)
        look = Look(self._styled(xml), boxes=self.package.text_boxes(part), notes=self._notes(part))
        look.strikes_by_rule = any(rule in xml for rule in self.striking_rules)
        for tag in _MARKED_ROW.findall(xml) if any(re.search(mark, xml) for mark in _ROW_MARKS) else ():
            row = dict(re.findall(r'(\w+)="([^"]*)"', tag.decode()))
            if row.get("hidden") in _YES or row.get("ht") == "0":
                look.hidden.add(int(row.get("r", 0)) - 1)
            if level := int(row.get("outlineLevel", 0)):
                look.indents[int(row.get("r", 0)) - 1] = level
        inline = b"rPr>" in xml and (self.marked_fonts or _MARKED_TEXT.search(xml))
        formulas = b"f>" in xml
        if (
            self.strings
            or inline
            or b't="e"' in xml
            or (formulas and (self.never_calculated or _ODD_CELL.search(xml)))
        ):
            self._read_cells(xml, look)
        return look

    def _styled(self, xml: bytes) -> Iterator[tuple[Place, Style]]:
        for found in re.finditer(_STYLED_CELL % b"|".join(self.styles), xml) if self.styles else ():
            yield (int(found[2]) - 1, _column(found[1].decode())), self.styles[found[3]]

    def _read_cells(self, xml: bytes, look: Look) -> None:
        zeros, calculated = defaultdict(list), set()
        for _, row in ElementTree.iterparse(io.BytesIO(xml)):
            if not row.tag.endswith("}row"):
                continue
            space = row.tag.removesuffix("row")
            for cell in (cell for cell in row if cell.get("r")):
                kind, value, place = cell.get("t"), cell.findtext(f"{space}v"), cell.get("r", "")
                if kind == "e":
                    look.errors.add(_place(place))
                elif kind == "s" and value in self.strings:
                    look.runs[_place(place)] = self.strings[value]
                elif kind == "inlineStr":
                    look.runs |= {_place(place): runs for runs in map(_runs, cell) if runs}
                elif cell.find(f"{space}f") is None:
                    continue
                elif not value and kind != "str":
                    look.unsaved.add(_place(place))
                elif value == "0" and self.never_calculated:
                    zeros[_place(place)[1]].append(_place(place))
                else:
                    calculated.add(_place(place)[1])
            row.clear()
        # A program that cannot calculate stores 0, and asks for a calculation on opening.
        look.unsaved.update(*(places for column, places in zeros.items() if column not in calculated))

    def _notes(self, part: str) -> dict[Place, str]:
        comments = parsed(self.package.linked(part, "comments")).iterfind(".//{*}comment")
        notes = {_place(comment.get("ref", "A1")): _text(comment) for comment in comments}
        threads = defaultdict(list)  # each also has a note, which says that it needs a newer program
        for reply in parsed(self.package.linked(part, "threadedComment")).iterfind("{*}threadedComment"):
            threads[_place(reply.get("ref", "A1"))].append(reply.findtext("{*}text", ""))
        return notes | {place: "\n".join(replies) for place, replies in threads.items()}


def _text(element: Element) -> str:
    return "".join(text.text or "" for text in element.iterfind(".//{*}t"))


def _font(font: Element) -> Font:
    values = {setting.tag.rpartition("}")[2]: setting.get("val", "1") for setting in font}
    return Font(values.get("strike") in _YES, values.get("vertAlign") == "superscript")


def _runs(string: Element) -> Runs:
    return [(_text(run), next(map(_font, run.iterfind("{*}rPr")), None)) for run in string.iterfind("{*}r")]


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    return (_column(letters[:-1]) + 1) * 26 + ord(letters[-1]) - ord("A") if letters else -1


def _place(reference: str) -> Place:
    cell = reference.partition(":")[0]
    letters = cell.rstrip("0123456789")
    return int(cell[len(letters) :]) - 1, _column(letters)
