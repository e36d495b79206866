"""Child processes for work that may crash, hang or eat memory: reading a file, running a query.

They are plain interpreters that take pickled calls on a pipe. Unlike `multiprocessing`, that neither
forks a threaded server nor imports the caller's main script again.
"""

import atexit
import gc
import importlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from agent.errors import DeskmateError
from agent.files.limits import MB
from agent.lang.messages import msg

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
CRASHED = msg("ended in a crash")
_KEPT_MEMORY = 400 * MB  # a worker that has grown past this is not used again
_TURN_SECONDS = 5  # a call waits this long for a kept worker, which is far cheaper than a new one
_START = "import sys; sys.path[:] = sys.argv[2:]; from agent.files.workers import serve; serve(sys.argv[1])"


class Stopped(DeskmateError):
    """The worker passed a limit or died. The message completes "it ..."."""


class _Worker:
    def __init__(self, module: str) -> None:
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, module, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.pid = 0  # the interpreter says it: on Windows, `process` is only its launcher
        self.cause = CRASHED
        self._watched: Any = None

    def memory(self) -> int:
        import psutil

        with suppress(psutil.Error):
            if not self._watched or self._watched.pid != (self.pid or self.process.pid):
                self._watched = psutil.Process(self.pid or self.process.pid)
            return int(self._watched.memory_info().rss)
        return 0

    def exchange(self, job: object, seconds: float, memory: int) -> tuple[bool, Any]:
        assert self.process.stdin and self.process.stdout
        done = threading.Event()
        threading.Thread(target=self._watch, args=(done, seconds, memory), daemon=True).start()
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            self.pid = self.pid or pickle.load(self.process.stdout)
            reply: tuple[bool, Any] = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Stopped(self.cause) from None
        finally:
            done.set()
        return reply

    def _watch(self, done: threading.Event, seconds: float, memory: int) -> None:
        deadline = time.monotonic() + seconds
        while not done.wait(0.02):
            late = time.monotonic() > deadline
            if late or self.memory() > memory:
                self.cause = (
                    msg("took over {seconds:g} seconds", seconds=seconds)
                    if late
                    else msg("needed over {size} MB of memory", size=memory // MB)
                )
                self.process.kill()
                return

    def stop(self) -> None:
        if self.owner == os.getpid():
            self.process.kill()
            with suppress(OSError), self.process:
                pass


class Pool:
    """Workers for the functions of one module, kept between calls. The caller need not import that module."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        self._turns = threading.Semaphore(CORES)
        self._warm = False
        atexit.register(self._stop_idle)

    def warm_up(self) -> None:
        """Have a worker load its libraries now. This does not wait for it."""
        if not self._warm:
            self._warm = True
            self._give_back(self._take())

    def call(self, function: str, *arguments: object, seconds: float, memory: int) -> Any:
        """The worker is killed if it passes either limit."""
        had_turn = self._turns.acquire(timeout=_TURN_SECONDS)
        try:
            return self._call(function, arguments, seconds, memory)
        finally:
            if had_turn:
                self._turns.release()

    def _call(self, function: str, arguments: tuple[object, ...], seconds: float, memory: int) -> Any:
        worker = self._take()
        try:
            succeeded, outcome = worker.exchange((function, arguments), seconds, memory)
        except BaseException:
            worker.stop()
            raise
        self._give_back(worker)
        if not succeeded:
            raise outcome
        return outcome

    def _take(self) -> _Worker:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if worker.owner == os.getpid() and worker.process.poll() is None:
                    return worker
                worker.stop()
        return _Worker(self._module)

    def _give_back(self, worker: _Worker) -> None:
        with self._lock:
            if len(self._idle) < CORES and worker.memory() < _KEPT_MEMORY:
                self._idle.append(worker)
                return
        worker.stop()

    def _stop_idle(self) -> None:
        while self._idle:
            self._idle.pop().stop()


def serve(module: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not corrupt a reply
    pickle.dump(os.getpid(), replies)
    replies.flush()
    jobs: queue.SimpleQueue[tuple[str, tuple[object, ...]]] = queue.SimpleQueue()

    def listen() -> None:
        """The pipe closes when the parent dies, and that ends even a job in progress."""
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    gc.disable()  # imports make many objects and no garbage
    functions = importlib.import_module(module)
    gc.freeze()
    gc.enable()
    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = jobs.get()
        try:
            reply = (True, getattr(functions, function)(*arguments))
        except DeskmateError as error:
            reply = (False, error)
        except Exception as error:
            reply = (
                False,
                Stopped(msg("failed with {kind}: {said}", kind=type(error).__name__, said=str(error)[:200])),
            )
        pickle.dump(reply, replies)
        replies.flush()
        del reply
