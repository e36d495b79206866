"""The team of each case: its own, else the one that the run was given, else the kind's."""

from agent.evals.cases import Case, Job
from agent.evals.stamps import team_stamp
from agent.teams.loader import load_team, team_path
from agent.teams.team import Team


class Teams:
    def __init__(self, job: Job, default: str) -> None:
        self._teams = {
            name: load_team(team_path(name, job.file.parent) if name else job.team or default)
            for name in dict.fromkeys(case.get("team", "") for case in job.cases)
        }
        self._stamps = {name: team_stamp(team) for name, team in self._teams.items()}
        self.several = len(self._teams) > 1

    def of(self, case: Case) -> Team:
        return self._teams[case.get("team", "")]

    def stamp(self, case: Case) -> str:
        return self._stamps[case.get("team", "")]
