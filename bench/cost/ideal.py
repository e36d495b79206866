"""What a faultless model would reply: the shortest next move that the request's own text allows.

It remembers nothing between calls. A side that drops a result on its way to the writer gets `Unprepared`.
"""

import json
import re
from dataclasses import dataclass, field

from bench.cost.jobs import APPROVAL, Job
from bench.cost.office import TOOLS

PEER_TOOLS = {"researcher": "search_docs", "analyst": "query_sql"}


class Unprepared(Exception):
    """The request lacks something that the reply depends on."""


@dataclass
class Reply:
    text: str = ""
    calls: list[tuple[str, dict]] = field(default_factory=list)


def holds(text, part):
    """Whether all of `part` is there, whatever became of its spacing and citations."""

    def bare(words):
        return re.sub(r"\[e\d+\]|\W", "", words)

    return bare(part) in bare(text)


def content_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else " ".join(block["text"] for block in content)


def schema_title(request):
    return request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("title", "")


@dataclass
class Move:
    job: Job
    results: dict[str, str]
    request: dict

    def __post_init__(self):
        self.role = self.request["model"]
        self.text = "\n".join(map(content_of, self.request["messages"]))
        self.offered = {tool["function"]["name"] for tool in self.request.get("tools") or []}
        self.in_swarm = self.role != "lead" and any(name.startswith("transfer_to") for name in self.offered)
        self.missing = [
            lookup
            for lookup in self.job.lookups
            if not holds(self.text, self.results[lookup.query]) and not holds(self.text, lookup.finding)
        ]
        self.ready = [lookup for lookup in self.missing if lookup.needs not in self.missing]

    def reply(self):
        moves = {"deskmate": self.deskmate, "alone": self.alone, "lead": self.lead}
        moves |= {"writer": self.writer, "reviewer": self.reviewer}
        reply = moves.get(self.role, self.specialist)()
        if self.request.get("parallel_tool_calls") is False:
            del reply.calls[1:]
        return reply

    def alone(self):
        return self.look_up(self.ready) if self.ready else Reply(self.job.answer)

    def lead(self):
        if self.ready:
            members = dict.fromkeys(lookup.member for lookup in self.ready)
            return Reply(calls=[self.assign(member) for member in members])
        if self.job.reviewed and not holds(self.text, self.job.answer):
            return Reply(calls=[self.hand_to("writer", "Draft the report.", findings(self.job.lookups))])
        if self.job.reviewed and not holds(self.text, APPROVAL):
            return Reply(calls=[self.hand_to("reviewer", "Check this report.", self.job.answer)])
        if "forward_message" in self.offered and (self.job.reviewed or len(self.job.lookups) == 1):
            author = "writer" if self.job.reviewed else self.job.lookups[0].member
            return Reply(calls=[("forward_message", {"from_agent": author})])
        return Reply(self.job.answer)

    def specialist(self):
        own = [lookup for lookup in self.job.lookups if lookup.member == self.role]
        if to_do := [lookup for lookup in own if lookup in self.missing]:
            return self.look_up(to_do)
        if not self.in_swarm:
            return Reply(findings(own))
        # A swarm's members all see the raw results, so nobody needs to sum them up.
        if self.missing or self.job.reviewed:
            return Reply(calls=[self.hand_to(self.missing[0].member if self.missing else "writer")])
        return Reply(self.job.answer)

    def writer(self):
        if self.missing:
            raise Unprepared(f"The writer was not shown the result of {self.missing[0].query!r}.")
        return Reply(self.job.answer, [self.hand_to("reviewer")] if self.in_swarm else [])

    def reviewer(self):
        if not holds(self.text, self.job.answer):
            raise Unprepared("The reviewer was not shown the report.")
        return Reply(APPROVAL)

    def deskmate(self):
        match schema_title(self.request):
            case "Plan":
                form = {"tasks": list(map(self.task, self.job.lookups))}
            case "Step":
                self.require_ready(self.missing)
                form = {"next": deskmate_call(self.ready[0])}
            case "Verdict":
                form = {"approved": self.reviewer().text == APPROVAL}
            case _:
                return self.writer()
        return Reply(json.dumps(form))

    def task(self, lookup):
        if not lookup.needs:
            return {"member": lookup.member, **deskmate_call(lookup)}
        after = [self.job.lookups.index(lookup.needs) + 1]
        return {"member": lookup.member, "goal": brief([lookup]), "after": after}

    def require_ready(self, lookups):
        if any(lookup not in self.ready for lookup in lookups):
            raise Unprepared("A query was asked for before the result that it depends on was shown.")

    def look_up(self, lookups):
        self.require_ready(lookups)
        return Reply(calls=[(PEER_TOOLS[lookup.member], {"query": lookup.query}) for lookup in lookups])

    def assign(self, member):
        own = [lookup for lookup in self.ready if lookup.member == member]
        return self.hand_to(member, brief(own), findings(lookup.needs for lookup in own if lookup.needs))

    def hand_to(self, member, task="", material=""):
        """By the tool that this framework offers. A member with its own history needs the material pasted."""
        if (transfer := f"transfer_to_{member}") in self.offered:
            return transfer, {}
        if (crew_tool := "delegate_work_to_coworker") in self.offered:
            return crew_tool, {"coworker": member, "task": task, "context": material or "none"}
        message = "\n".join(filter(None, [task, material]))
        if "task" in self.offered:
            return "task", {"subagent_type": member, "description": message}
        return member, {"input": message}


def findings(lookups):
    return "\n".join(lookup.finding for lookup in lookups)


def brief(lookups):
    return f"Get {', '.join(each.query if each.member == 'researcher' else 'revenue' for each in lookups)}."


def deskmate_call(lookup):
    return {"tool": TOOLS[lookup.member], "args": {"query": lookup.query}}
