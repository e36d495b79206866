"""The default server's checkpointer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agent.store import checkpoints
from agent.store.saver import Saver


class _Keeping(Saver):
    async def adelete_thread(self, thread_id: str) -> None:
        """The server only forgets a thread, to free its memory. The store is what deletes one."""


@asynccontextmanager
async def checkpointer() -> AsyncIterator[Saver]:
    async with checkpoints.checkpointer() as saver:
        yield _Keeping(saver.conn)
