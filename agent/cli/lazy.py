"""Put off the libraries' start-up work that a local run seldom needs."""

import gc
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec, module_from_spec
from typing import Any

PACKAGES = (
    *("langgraph_sdk", "langsmith.types"),  # LangGraph imports one small module from each
    *("psutil", "socksio", "h2.connection", "h2.events", "h2.settings"),  # for traces, SOCKS and HTTP/2
)


def start_quickly() -> None:
    gc.set_threshold(1_000_000)  # more objects than the imports make, and none of those is garbage
    for name in PACKAGES:
        with suppress(ModuleNotFoundError):
            defer(name)
    _defer_validators()


def _defer_validators() -> None:
    """LangChain and LangSmith define hundreds of pydantic models, of which a run uses a handful."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True


def defer(name: str) -> None:
    """Run the package's `__init__` when one of its own names is first used.

    importlib's LazyLoader would run it as soon as any of its modules is imported.
    """
    if name in sys.modules or not (spec := find_spec(name)) or not (loader := spec.loader):
        return
    package, lock = module_from_spec(spec), threading.RLock()
    waiting = [loader.exec_module]

    def load(attribute: str) -> Any:
        with lock:
            if waiting:
                waiting.pop()(package)
                return getattr(package, attribute)
            if attribute in vars(package):  # another thread has loaded it
                return vars(package)[attribute]
        raise AttributeError(f"module {name!r} has no attribute {attribute!r}")

    vars(package)["__getattr__"] = load
    sys.modules[name] = package
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)
