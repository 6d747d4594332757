"""`textstrata app`: start Streamlit as a child, and open the browser once it listens."""

import os
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from pathlib import Path

import typer

SCRIPT = Path(__file__).parents[2] / "app.py"
FIRST_PORT = 8501


def open_app(context: typer.Context) -> None:
    """Open the app. Further options go to Streamlit, such as --server.port 8600."""
    options = list(context.args)
    port = _setting(options, "server.port")
    if port is None:
        port = str(next(p for p in range(FIRST_PORT, 65536) if not _listening(p)))
        options += ["--server.port", port]
    server = subprocess.Popen([sys.executable, "-m", "streamlit", "run", str(SCRIPT), *options])
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    try:
        if port.isdigit() and (_setting(options, "server.headless") or "").lower() != "true":
            while server.poll() is None and not _listening(int(port)):
                time.sleep(0.1)
            if server.poll() is None:
                webbrowser.open(f"http://localhost:{port}")
        raise typer.Exit(server.wait())
    except KeyboardInterrupt:
        server.terminate()
        server.wait()


def _setting(options: list[str], name: str) -> str | None:
    """Return a Streamlit setting that the user gave, as an option or in the environment."""
    words = [word for option in options for word in option.split("=", 1)]
    if f"--{name}" in words[:-1]:
        return words[words.index(f"--{name}") + 1]
    return os.environ.get(f"STREAMLIT_{name.replace('.', '_').upper()}")


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
