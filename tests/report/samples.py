"""Outcomes as the engine makes them, around any text and evidence."""

from agent.engine.answer import appendix
from agent.evidence import account, check, mark
from agent.language import language_of


def query(columns, rows, **more):
    item = {
        "id": "e1",
        "tool": "sql",
        "source": "sales.csv",
        "locator": "sales",
        "text": "",
        "sql": "select 1",
    }
    return {**item, "columns": columns, "rows": rows, **more}


def outcome_of(text, evidence, question="How were sales?"):
    return outcome_from(check(text, evidence, question), evidence, question)


def outcome_from(checked, evidence, question="How were sales?"):
    language = language_of(question)
    checked = mark(checked, language)
    return {
        "status": "needs_review" if checked.failures else "done",
        "answer": f"{checked.text}\n\n*{account(checked, language)}*\n\n{appendix.sources(evidence, language)}",
        "question": question,
        "language": language,
        "evidence": evidence,
        "figures": checked.figures,
    }
