"""From a request to tasks: by code where it can, and otherwise by the planner."""
