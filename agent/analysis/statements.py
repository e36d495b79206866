"""How any statistical finding is stated: its test, p-value, interval and sample size."""

from agent.analysis.inference import Outcome
from agent.analysis.samples import Sample
from agent.analysis.sheet import Sheet
from agent.definitions.measures import thing_of
from agent.errors import InputError
from agent.lang.messages import in_language, msg, tr
from agent.lang.numbers import written
from agent.query.answer import as_text

# A test's name, and its statistic's.
TESTS = {
    "z": (msg("two-proportion z-test"), "z"),
    "fisher": (msg("Fisher's exact test"), ""),
    "chi": (msg("chi-square test"), "χ²"),
    "t": (msg("Welch's t-test"), "t"),
    "anova": (msg("Welch's analysis of variance"), "F"),
    "mann": (msg("Mann-Whitney test"), ""),
    "kruskal": (msg("Kruskal-Wallis test"), ""),
    "pearson": (msg("Pearson's test"), ""),
    "line": (msg("least-squares line"), ""),
    "shapiro": (msg("Shapiro-Wilk test"), "W"),
    "dagostino": (msg("D'Agostino's test"), "K²"),
}
TINY_P = 0.0001


class Statement:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.language = sample, sample.language
        kept = [value for test in sample.bound.tests if test.sign == "=" for value in test.values]
        self.sheet = Sheet(sample.language, sample.description, [tr(self.language, "subject")])
        self.sheet.scope = [sample.source.name, *kept]
        self.say = self.sheet.say

    def fact(
        self, label: str, value: float, unit: str = "", *, text: str = "", group: str | None = None
    ) -> str:
        """In "retention, p-value", the first part names the row and the rest the column."""
        subject, _, statistic = label.partition(", ")
        return self.sheet.fact(subject, value, unit, text=text, column=statistic, group=group)

    def need(self, is_enough: object, name: str) -> None:
        if not is_enough:
            raise InputError(
                tr(self.language, "There are too few differing values of {name} to test.", name=name)
            )

    def plain(self, label: str, value: float, places: int = 2) -> str:
        return self.fact(label, float(value), text=written(float(value), places))

    def p(self, label: str, p: float) -> str:
        if p < TINY_P:
            return "p < " + self.fact(f"{label}, p-value below", TINY_P, text="0.0001")
        return "p = " + self.plain(f"{label}, p-value", p, 4)

    def test(self, name: str, outcome: Outcome) -> str:
        wording, letter = TESTS[outcome.test]
        figures = [self.p(f"{name}, {wording}", outcome.p)]
        if outcome.statistic is not None:
            figures.insert(0, f"{letter} = {self.plain(f'{name}, {wording}, {letter}', outcome.statistic)}")
        return tr(self.language, ", ").join([in_language(wording, self.language), *figures])

    def interval(self, name: str, outcome: Outcome, unit: str) -> str:
        level = self.fact(
            (f"{name.partition(', ')[0]}, " + tr(self.language, "confidence level")), 95, "%", text="95%"
        )
        low, high = (
            self.fact((f"{name}, " + in_language(end, self.language)), float(value or 0), unit)
            for end, value in (
                (msg("interval from"), outcome.low),
                (msg("interval to"), outcome.high),
            )
        )
        return tr(self.language, "{level} interval {low} to {high}", level=level, low=low, high=high)

    def rows(self, label: str, count: int, group: str | None = None) -> str:
        return self.fact((f"{label}, " + tr(self.language, "rows")), count, group=group)

    def independence(self) -> None:
        if entity := self.sample.source.column(self.sample.source.entity):
            thing = as_text(thing_of(entity))
            self.say(
                msg(
                    "Rows of one {thing} are not independent, so the true uncertainty is somewhat greater.",
                    thing=thing,
                )
            )
