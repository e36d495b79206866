"""The peers' own Python environments: pinned, outside the checkout, and with nothing to report to."""

import os
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

PINS = {
    "langchain": [
        "langgraph==1.3.6",
        "langchain==1.7.1",
        "langchain-openai==1.8.11",
        "langgraph-supervisor==0.0.31",
        "langgraph-swarm==0.1.0",
        "deepagents==0.7.32",
    ],
    "openai": ["openai-agents==0.30.0"],
    "crewai": ["crewai==1.15.44"],
}
DEFAULT_FOLDER = user_cache_path("deskmate-bench")
SILENT = {
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "ANONYMIZED_TELEMETRY": "false",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_TRACKING": "true",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
}


def interpreter(name, folder):
    """The environment's Python. It is installed on first use, and again when its pins change."""
    python, receipt = folder / name / "bin" / "python", folder / name / "pins.txt"
    pins = "\n".join(PINS[name])
    if not receipt.exists() or receipt.read_text() != pins:
        print(f"Installing {', '.join(PINS[name])} in {folder / name}", file=sys.stderr)
        uv = [Path(sys.executable).with_name("uv"), "--quiet", "--no-config"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder / name], check=True)
        subprocess.run([*uv, "pip", "install", "--python", python, *PINS[name]], check=True)
        receipt.write_text(pins)
    return python


def variables(home, url):
    """All that a side's process is given. No key of the caller's is among them."""
    return {"PATH": os.environ["PATH"], "HOME": str(home), "OPENAI_BASE_URL": url, **SILENT}
