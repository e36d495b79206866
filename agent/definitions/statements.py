"""What one sentence says about the tables, as far as code can tell, and what is left for a model to read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from agent.definitions.entries import Code, Effect, Entry, Measure, Origin, Rule
from agent.definitions.equations import equations, rule
from agent.definitions.fiscal import fiscal_year_in
from agent.definitions.folder import Definitions
from agent.definitions.glosses import FEW, Glosses
from agent.definitions.mentions import Mentions, Valued
from agent.definitions.sources import Column, Source
from agent.definitions.survey import is_coded
from agent.lang.numbers import find_numbers
from agent.lang.period_words import find_periods
from agent.lang.words import (
    folded,
    has_cue,
    is_empty,
    is_han,
    likeness,
    means_money,
    name_signals,
    signals,
    words_in,
)

_CLAUSE = re.compile(r"(?:[(（][^()（）]*[)）]|(?! (?:but|while|whereas) |\. )[^,，;；:—])+")
_EFFECTS: dict[str, Effect] = {
    "left_out": "leave out",
    "only": "keep only",
    "subtracted": "subtract",
    "kept": "count",
}


@dataclass
class Statement(Glosses):
    @property
    def is_correction(self) -> bool:
        return self.origin.by == "person"

    def plain_entries(self) -> list[Entry]:
        fiscal = fiscal_year_in(self.text, self.known.fiscal, self.origin)
        return [*filter(None, [fiscal]), *self._codes(), *self._blanks(), *self._dates()]

    def names_of_rows(self) -> Iterator[Measure]:
        """ "Only closed agreements count as hires" calls the table's rows hires."""
        told = rule("counted_as").search(self.text)
        word = next((w.text for w in words_in(told[0])[2:] if not is_empty(w.text)), "") if told else ""
        if (
            not word.endswith("s")
            or means_money(word)
            or self._names_a_measure(word)
            or signals("figures", word)
        ):
            return
        tables = {value.column.table for value in self.values if is_status(value.column)}
        for count in (m for m in self.known.entries.measures if m.table in tables and m.combine == "count"):
            yield count.model_copy(update={"also": [*count.also, word]})

    def exceptions(self, effects: dict[Valued, Effect]) -> Iterator[Code]:
        """ "Planned stops do not count as faults" says what faults are, where no measure has that name."""
        for valued in [
            v for v, effect in effects.items() if effect == "leave out" and not is_status(v.column)
        ]:
            term = rule("kind_of").search(self.text, valued.end)
            name = term and (term["kind"] or term["zh_kind"])
            if name and not signals("figures", name) and not self._names_a_measure(name):
                del effects[valued]
                yield from (
                    self._code(valued.column, v, name) for v in valued.column.values if v not in valued.values
                )

    def _names_a_measure(self, text: str) -> bool:
        said = Mentions(text)
        return any(said.any_of(measure.names).strength > 0.8 for measure in self.known.entries.measures)

    def _dates(self) -> Iterator[Entry]:
        """The one date of a table that the sentence counts by."""
        tests = Mentions(" ".join(each.said for each in equations(self.text) if each.holds is not None))
        is_of_money = any(means_money(word.text) for word in words_in(self.text))
        if not (signals("counting", self.text) or self.measures_named or is_of_money):
            return
        for source in self.known.sources:
            dates, role = source.of_kind("date"), self.known.role(source)
            named = [c for c in dates if c.filled > 0.6 * source.rows]
            dated = [c for c in named if self._counting_by(c) and tests.column(c, self.known).strength < 0.8]
            # "Debtors chase by billing date, but sales are reported by delivery date."
            dated = [c for c in dated if signals("figures", " ".join(self._counting_by(c)))] or dated
            if len(dates) > 1 and len(dated) == 1 and (self.is_correction or role.origin.by != "document"):
                yield role.model_copy(update={"date": dated[0].name, "origin": self.origin})

    def _counting_by(self, column: Column) -> list[str]:
        """The clauses that say "on the order date", and not merely "orders"."""
        return [
            clause[0]
            for clause in _CLAUSE.finditer(self.text)
            if signals("when", clause[0])
            and not signals("lasting", clause[0])
            and not (
                signals("negation", clause[0].strip()[:4]) and not is_han(clause[0])
            )  # ", not the date signed"
            and _names_a_date(Mentions(clause[0]), column)
        ]

    @cached_property
    def measures_named(self) -> list[Measure]:
        return [m for m in self.known.entries.measures if self.mentions.any_of(m.names).strength > 0.55]

    @cached_property
    def values(self) -> list[Valued]:
        """The statuses and kinds of row that it names."""
        columns = [
            c
            for s in self.known.sources
            for c in s.of_kind("text", "flag", "id")
            if self.known.role(s).kind != "budget" and (1 < c.distinct <= FEW or self._has_an_id_of(c))
        ]
        found = [
            v for v in self.mentions.values(columns, self.known) if v.strength > 0.5 and len(v.values) <= 3
        ]
        # "By posting date" names a column, and not the status Posted.
        others = [
            self.mentions.column(c, self.known)
            for s in self.known.sources
            for c in s.of_kind("date", "number")
        ]
        others += [
            self.mentions.name(measure.name)
            for measure in self.known.entries.measures
            if is_han(measure.name)
        ]
        names = [named.chars for named in others if named.strength == 1]
        found = [v for v in found if not (is_han(self.text) and any(v.chars < name for name in names))]
        found = [
            v
            for v in found
            if self.text[v.start : v.end].casefold() in map(str.casefold, v.values)
            or not any(v.chars < name for name in names)
        ]
        # Any other kind of row must be named as it is spelt: "we report" is not the product area Reporting.
        found = [
            v for v in found if self._is_spelt(v) or (is_status(v.column) and not self._is_near_a_gloss(v))
        ]
        defined = [name.casefold() for each in equations(self.text) for name in each.names]
        found = [
            v
            for v in found
            if v.column.kind != "flag" or self.text[v.start : v.end].casefold() not in defined
        ]
        # In "only closed agreements count as hires", the hires are what is counted, and no kind of row.
        told = rule("counted_as").search(self.text)
        found = [v for v in found if not (told and told.start() < v.start < told.end())]
        # Nor are the sales in "transfers are not sales", though a kind of row is called that.
        found = [v for v in found if not v.chars & self._denied_money]
        whole = [v for v in found if v.strength >= 0.8]
        found = [
            v
            for v in found
            if v in whole or (is_status(v.column) and not any(v.chars & w.chars for w in whole))
        ]
        found = [v for v in found if not any(v.chars < other.chars for other in found)]
        return [
            v
            for v in found
            if is_status(v.column) or not any(v.chars == o.chars and is_status(o.column) for o in found)
        ]

    @cached_property
    def _denied_money(self) -> frozenset[int]:
        """Where it says "never revenue" or 不是销售."""
        words = [word for word in words_in(self.text) if means_money(word.text)]
        denied = [
            w
            for w in words
            if signals("negation", self.text[max(w.start - 6 + 4 * is_han(w.text), 0) : w.start])
        ]
        return frozenset(n for word in denied for n in range(word.start, word.end))

    def _has_an_id_of(self, column: Column) -> bool:
        """ "Transfers are booked to Z900" names an account, among however many."""
        ids = re.findall(r"\b[A-Z]+-?\d{2,}\b", self.text)
        is_used = self.known.role(self.known.source(column.table)).kind == "events"
        return column.kind == "id" and is_used and any(each in column.values for each in ids)

    def _is_near_a_gloss(self, valued: Valued) -> bool:
        """ "The approver" is not the code APP, in a sentence that names another code outright."""
        has_codes = is_coded(valued.column) and any(value in self.text for value in valued.column.values)
        return has_codes and Mentions(self.text[valued.start : valued.end]).any_of(valued.values).strength < 1

    def _is_spelt(self, valued: Valued) -> bool:
        said = self.text[valued.start : valued.end]
        if valued.column.kind == "flag":
            return valued.strength > 0.85
        spellings = [
            *valued.values,
            *(code.means for code in self.known.entries.codes if code.value in valued.values),
        ]
        return any(folded(said).removesuffix("s") == folded(each).removesuffix("s") for each in spellings)

    @property
    def may_be_a_rule(self) -> bool:
        is_denial = signals("negation", self.text) and any(is_status(value.column) for value in self.values)
        is_ruling = signals("counting", self.text) or self._acts_on_measures(range(len(self.text)))
        return bool(self.values) and bool(self.is_correction or is_denial or is_ruling or self._denied_money)

    def _acts_on_measures(self, clause: range) -> bool:
        """Whether it names an unusual status beside an amount, whatever its word for what is done."""
        unusual = [v for v in self.values if is_status(v.column) and v.values[0] != v.column.values[0]]
        tables = {value.column.table for value in unusual if value.start in clause}
        named = frozenset().union(*(value.chars for value in unusual))
        return any(
            self.mentions.any_of(measure.names).chars.intersection(clause) - named
            for measure in self.measures_named
            if measure.combine in ("sum", "formula")
            and measure.origin.by != "data"
            and measure.table in tables
        )

    def plain_effects(self, *, is_definition: bool = False) -> dict[Valued, Effect] | None:
        """What each clause plainly does with the rows that it names. None where that takes a model."""
        effects: dict[Valued, Effect] = {}
        for number, (clause, values) in enumerate(self._clauses()):
            said = self._effects_in(clause, values)
            is_in_the_formula = not clause.start or values[0].values[0] == values[0].column.values[0]
            if is_definition and not said and not number and is_in_the_formula:
                said = [
                    "leave out"
                    if has_cue(self.text[max(values[0].start - 12, 0) : values[0].start], "not")
                    else "keep only"
                ]
            # "They stay in the export but are no revenue" has a word for counting, and does not count them.
            if (
                said == ["count"]
                and not self.is_correction
                and signals("negation", self.text[clause.start : clause.stop])
            ):
                return None
            has_status = any(is_status(value.column) for value in values)
            if len(said) > 1 or (said and signals("qualified", self.text[clause.start : clause.stop])):
                return None
            is_ruling = signals("counting", self.text[clause.start : clause.stop]) or (
                not is_definition and self._acts_on_measures(clause)
            )
            if not said and has_status and is_ruling:
                return None
            is_about_figures = (
                self.is_correction or is_definition or self._denied_money or signals("figures", self.text)
            )
            if said and (is_about_figures or (said != ["count"] and has_status)):
                # In "shipped lines less credit notes", only what follows comes off.
                less = said == ["subtract"] and rule("-").search(self.text, values[0].end, values[-1].end)
                effects |= {value: said[0] for value in values if not less or value.start > less.start()}
        return effects

    def _clauses(self) -> list[tuple[range, list[Valued]]]:
        """Each that names rows, with the list that leads up to it and the clauses that go on about those rows."""
        joined: list[tuple[range, list[Valued]]] = []
        is_listing = False
        for clause in _CLAUSE.finditer(self.text):
            values = [value for value in self.values if clause.start() <= value.start < clause.end()]
            if joined and (is_listing or not values):
                chars, earlier = joined.pop()
                joined.append((range(chars.start, clause.end()), earlier + values))
            elif values:
                joined.append((range(*clause.span()), values))
            is_listing = bool(values) and len(words_in(clause[0])) <= len(values) + 1
        return joined

    def _effects_in(self, clause: range, values: list[Valued]) -> list[Effect]:
        named = frozenset().union(*(value.chars for value in values))
        text = "".join(" " if n in named else self.text[n] for n in clause)
        said: list[Effect] = []
        for kind, effect in _EFFECTS.items():
            while found := signals(kind, text):
                said.append(effect)
                text = text[: found.start()] + " " * len(found[0]) + text[found.end() :]
        # "Shipped lines less credit notes"
        is_taken_off = any(
            0 <= value.start - sign.end() <= 1 and signals("returned", self.text[value.start : value.end])
            for value in values
            for sign in rule("-").finditer(self.text)
        )
        said += ["subtract"] if is_taken_off and "subtract" not in said else []
        if (denial := signals("negation", text)) and not {"leave out", "keep only", "subtract"} & set(said):
            after = text[denial.start() :]
            is_of_figures = (
                self._names_a_measure(after) or signals("figures", after) or signals("earning", text)
            )
            said += ["leave out"] if is_of_figures or self._denied_money.intersection(clause) else []
        # "They stay in the register but never count."
        return [effect for effect in dict.fromkeys(said) if effect != "count" or len(set(said)) == 1]

    def rules(self, effects: dict[Valued, Effect], defined: list[Measure]) -> list[Rule]:
        """A status bears on every measure. Any other kind of row bears on the measures that the sentence is about."""
        rules: dict[tuple[Column, Effect], list[str]] = {}
        # What is said within a test that was not read, such as "on time, rush or not", is no rule for other figures.
        tests = [each.said for each in equations(self.text) if each.holds is not None]
        unread = "" if defined or self.is_correction else " ".join(tests)
        for valued, effect in effects.items():
            if self.text[valued.start : valued.end] in unread and not is_status(valued.column):
                continue
            if effect != "count" or self.is_correction or is_status(valued.column):
                rules.setdefault((valued.column, effect), []).extend(valued.values)
        made = []
        for (column, effect), values in rules.items():
            about = defined or [
                m for m in self.measures_named if column.table in self.known.paths(self.known.source(m.table))
            ]
            is_implied = defined and effect == "keep only" and not signals("only", self.text)
            is_wide = not defined and (not about or len(about) > 3 or has_cue(self.text, "all", "by"))
            words = [word.text for word in words_in(self.text)]  # "neither revenue nor volume"
            is_wide |= not defined and all(
                any(likeness(w, each) for w in words) for each in ("revenue", "quantity")
            )
            is_general = (is_status(column) and not is_implied) or effect == "subtract" or is_wide
            is_named_alone = (
                effect == "keep only" and not is_status(column) and not about and not self.is_correction
            )
            if len(set(values)) < column.distinct and not is_named_alone and self._is_about(column):
                limited = (
                    []
                    if is_general
                    else [measure.name for measure in about if defined or measure.combine != "count"]
                )
                limited = (
                    [self._own_subject] if effect in ("keep only", "count") and self._own_subject else limited
                )
                made.append(
                    Rule(
                        table=column.table,
                        column=column.name,
                        effect=effect,
                        values=list(dict.fromkeys(values)),
                        measures=limited,
                        origin=self.origin,
                    )
                )
        return made

    @cached_property
    def _own_subject(self) -> str:
        """The measure that it is about, where the tables lack it: "SLA attainment is measured on solved tickets only"."""
        said = re.split("[:：]", self.text)[-1]  # what comes before a colon only introduces it
        name = next((each.names[0] for each in equations(said)), "")
        if (
            (only := signals("only", self.text))
            and signals("margin", before := self.text[: only.start()].strip())
            and len(before) < 25
        ):
            return before
        if signals("margin", subject := re.split(r" (?:is|are) ", self.text)[0]) and len(subject) < min(
            45, len(self.text)
        ):
            return name or subject  # what is said of a rate's rows holds for that rate alone
        is_general = (
            signals("money", name)
            or signals("figures", name)
            or Mentions(name).any_of(
                [each for measure in self.known.entries.measures for each in measure.names]
            )
        )
        at = max(self.text.casefold().find(name.casefold()), 0)
        return (
            "" if is_general or any(at <= value.start < at + len(name) + 4 for value in self.values) else name
        )

    def _is_about(self, column: Column) -> bool:
        """Where two tables have such a value, the one whose rows or measures the sentence names."""
        rivals = {
            v.column.table
            for v in self.values
            for own in self.values
            if own.column is column and v.chars == own.chars
        }
        named = {
            table
            for table in rivals
            if any(table in self.known.paths(self.known.source(m.table)) for m in self.measures_named)
        }
        return column.table in (named or rivals)

    @cached_property
    def formula_source(self) -> Source | None:
        """The table that it may define a measure on."""
        if not signals("defining", self.text) or not (signals("arithmetic", self.text) or self.is_correction):
            return None
        scores = {
            source: self._operands(source)
            for source in self.known.sources
            if self.known.role(source).kind != "budget"
        }
        best = max(scores, key=lambda source: (scores[source], source.rows), default=None)
        if all(
            self.known.measures(each.names[0]) and not self.is_correction for each in equations(self.text)
        ):
            return None
        least = 0.5 if self.is_correction else 1.4
        return (
            best
            if best and scores[best] >= least and not (self.states_an_amount and not self.is_correction)
            else None
        )

    def _operands(self, source: Source) -> float:
        """How many different words of the sentence name something of this table to compute with."""
        named = [
            self.mentions.column(c, self.known)
            for c in self.known.reach(source)
            if c.kind in ("number", "date", "flag")
        ]
        named += [
            self.mentions.any_of(m.names)
            for m in self.known.entries.measures
            if m.table == source.name and " - " not in m.formula
        ]
        elsewhere = [
            self.mentions.any_of(m.names) for m in self.known.entries.measures if m.table != source.name
        ]
        used: set[int] = set()
        score = 0.0
        for weight, group in ((1.0, named), (0.8, [each for each in elsewhere if each.strength > 0.8])):
            for each in sorted(group, key=lambda each: -each.strength):
                if each.chars - used and (score or weight == 1):
                    score += weight * min(1, each.strength + 0.3)
                    used |= each.chars
        return score

    @property
    def states_an_amount(self) -> bool:
        """ "Delivery is free on orders over €75" is a policy. A definition has no sums of money and no dates."""
        return bool(re.search(r"[$€£¥]\s?\d|\d\s?万?元", self.text)) or any(
            m.name[0].isdigit() for m in find_periods(self.text)
        )


def _names_a_date(said: Mentions, column: Column) -> bool:
    """By the word that tells it from the table's other dates."""
    own = re.sub("(?:日期?|时间| date| time)$", "", column.plain)
    return said.name(own or column.name).strength > 0.7


def is_a_correction(text: str, known: Definitions) -> bool:
    """Whether a statement is about a measure, a code or the fiscal year in general, and not about one period's figures."""
    verb, statement = signals("stating", text), Statement(text, Origin(), known)
    if signals("fiscal", text) and not re.search(r"\d{4}|fy ?\d", text, re.IGNORECASE):
        # "Sales this financial year, to the end of June" asks for a figure.
        is_asking = statement.measures_named or any(
            re.match("this |last ", p.name) for p in find_periods(text)
        )
        return bool(statement.plain_entries()) and not is_asking
    has_subject = bool(verb and any(not is_empty(word.text) for word in words_in(text[: verb.start()])))
    is_about = statement.values or statement.formula_source or statement.plain_entries() or find_numbers(text)
    return has_subject and bool(is_about) and not find_periods(text)


def is_status(column: Column) -> bool:
    is_void = any(signals("void", each) for each in [column.plain, *column.values])
    is_kind = name_signals("kind", column.name) and is_coded(column) and column.distinct <= 6
    return name_signals("status", column.name) or is_void or is_kind
