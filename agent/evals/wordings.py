"""The names in a score, for a person. Saved results and `--json` keep them in English."""

from agent.lang.messages import msg
from agent.lang.stored import recognised

_WORDINGS = (
    # kinds of case, and methods
    *(msg("grounding"), msg("question", context="kind"), msg("conversation"), msg("routing"), msg("office")),
    *(msg("timetable", context="kind"), msg("obvious check")),
    # outcomes
    *(msg("right"), msg("wrong", context="outcome"), msg("wrong with no flag"), msg("wrong, flagged")),
    *(msg("abstained"), msg("no answer")),
    # what went wrong
    *(msg("expected {}; {}: {}"), msg("an abstention"), msg("{} → {}, not {}"), msg("the model")),
    *(msg("{} lacks {}"), msg("lacks {}"), msg("adds {}"), msg("the order or count differs")),
    # measures
    *(msg("{}: right"), msg("{}: passed"), msg("{}: caught")),
    *(
        msg("model calls a case"),
        msg("prompt tokens a case"),
        msg("completion tokens a case"),
        msg("seconds a case"),
    ),
    *(msg("first turns right"), msg("later turns right"), msg("last turns right")),
    *(msg("requests in scope that keywords decide"), msg("decisions that are right")),
    *(msg("accuracy"), msg("supported claims passed"), msg("supported claims not called wrong")),
    *(msg("recall (unsupported claims caught)"), msg("precision (alarms that were right)")),
)


def worded(english: str) -> str:
    return recognised(english, _WORDINGS)
