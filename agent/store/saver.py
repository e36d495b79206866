"""The store's checkpointer."""

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver


class Saver(AsyncSqliteSaver):
    """The one class through which the command line and the server reach checkpoints."""
