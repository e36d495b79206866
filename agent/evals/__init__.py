"""Scores a cases.jsonl, here or as a LangSmith experiment."""

from agent.evals.run import score_cases

__all__ = ["score_cases"]
