"""What a team file may say. The descriptions are published in its JSON Schema."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from agent.lang.messages import msg
from agent.language import Language
from agent.teams.keywords import Keywords

Tier = Literal["main", "fast"]
Pause = Literal["plan", "findings", "draft"]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,40}$")]
Wording = str | dict[Language, str]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Role(Entry):
    prompt: str = Field(default="", description="Instructions for its model.")
    tier: Tier = Field(default="main", description="`main` is LLM_MODEL and `fast` is LLM_FAST_MODEL.")
    model: str | None = Field(
        default=None, description="A model of its own on the same endpoint, in place of the tier's."
    )


class Call(Entry):
    tool: str
    args: dict[str, Any] = Field(
        default={}, description="`{question}` in a value stands for the person's words."
    )


class Step(Entry):
    member: str
    goal: str = "{question}"
    after: list[int] = Field(default=[], description="The positions, from 1, of the steps that it waits for.")
    call: Call | None = None


class McpServer(Entry):
    mcp: str | list[str] = Field(description="The server's URL, or the command that starts it.")
    only: list[str] = Field(default=[], description="The tools to take; all of them when empty.")


class Remote(Entry):
    url: str
    graph: str
    key_env: str | None = Field(
        default=None, description="The environment variable that holds the server's token."
    )


class Member(Role):
    description: str = Field(description="What it is for. The planner and other members choose by this.")
    display: Wording = Field(default="", description="Its name as people see it.")
    tools: list[str | McpServer] = Field(
        default=[],
        description="Built-in names, import paths (`package.module:name`, `file.py:name`) and MCP servers.",
    )
    explore: bool = Field(default=False, description="Keep looking after the first usable result.")
    keywords: Keywords | None = Field(
        default=None, description="Words that send a request here with no model call."
    )
    call: Call | None = Field(
        default=None, description="The call to try first when keywords or a hand-off bring a request here."
    )
    explains: bool = Field(
        default=False,
        description="When a question asks why, or for advice, and the plan leaves this member out, its `call` is added.",
    )
    handoffs: list[str] = Field(
        default=[], description="Members, here or in a team above, that it may pass the conversation to."
    )
    team: "TeamFile | str | None" = Field(
        default=None, description="A team that does its work: inline, a built-in name or a file."
    )
    remote: Remote | None = Field(
        default=None, description="A graph on another LangGraph server that does its work."
    )

    @model_validator(mode="after")
    def is_one_kind(self) -> "Member":
        if sum(map(bool, (self.tools, self.team, self.remote))) > 1:
            raise ValueError(msg("a member has tools, a team or a remote graph; keep one of them"))
        return self


class Writer(Role):
    general_knowledge: bool = Field(
        default=False,
        description="May write where no evidence was found. The answer says that it is unsourced.",
    )
    remembers: bool = Field(
        default=False, description="Is also given the evidence that the day's last three answers cited."
    )
    calculates: bool = Field(
        default=False, description="May write a sum out, which code then does and the check accepts."
    )


class Reviewer(Role):
    when: Literal["reports", "always", "never"] = Field(
        default="reports", description="When a model gives a verdict. Code checks every answer."
    )
    criteria: list[str] = []
    banned_words: list[str] = []
    min_length: int = Field(default=0, ge=0, description="In words; a Chinese character counts as one.")
    max_length: int | None = Field(default=None, gt=0)


class Limits(Entry):
    tasks: int = Field(default=8, ge=1, le=20, description="In one plan.")
    rounds: int = Field(default=6, ge=1, le=6, description="Of planning, the first included.")
    retries: int = Field(default=2, ge=0, le=2, description="Rewrites of a task's failed call.")
    revisions: int = Field(default=3, ge=0, le=3)
    handoffs: int = Field(default=4, ge=0, le=20, description="In one turn.")
    calls: int = Field(default=300, ge=1, description="To models in one turn, sub-teams included.")
    tokens: int = Field(default=1_000_000, ge=1)
    seconds: float = Field(
        default=600,
        gt=0,
        description="Of working time on an endpoint, pauses excluded. The embedded model gets 20 times as long.",
    )


class TeamFile(Entry):
    name: Name = "team"
    description: Wording = ""
    extends: str | None = Field(
        default=None, description="A built-in team or a file whose entries this one adds to or replaces."
    )
    examples: list[str] = Field(default=[], description="Questions to suggest.")
    files: list[str] = Field(
        default=[], description="What it reads when the person gives no files; relative to this file."
    )
    members: dict[Name, Member] = Field(min_length=1)
    entry: str | None = Field(
        default=None,
        description="Makes it a swarm: this member takes the first message, and there is no planner.",
    )
    steps: list[Step] = Field(default=[], description="A fixed plan, in place of the planner.")
    pauses: list[Pause] = Field(default=[], description="`draft` pauses only when the revisions run out.")
    preapproved: list[str] = Field(
        default=[],
        description="Tools and remote members that may send text out or have side effects without being approved.",
    )
    planner: Role = Role()
    writer: Writer = Writer()
    reviewer: Reviewer = Reviewer()
    limits: Limits = Limits()
