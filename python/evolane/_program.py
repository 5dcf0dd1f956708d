"""Runs the binary, shows what it says, and turns its failures into exceptions."""

import contextlib
import json
import os
import queue
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from importlib import metadata
from typing import Any


class Error(Exception):
    """The program's own message. Its exit code is 2 for wrong input, and 1 or 3 for a failure."""

    def __init__(self, message: str, code: int = 1) -> None:
        super().__init__(message)
        self.code = code


def binary() -> str:
    """The one that was installed with this package, or else the one on the PATH."""
    for distribution in metadata.distributions(name="evolane"):
        for file in distribution.files or ():
            if file.name in ("evolane", "evolane.exe") and os.path.isfile(path := str(file.locate())):
                return os.path.normpath(path)
    if found := shutil.which("evolane"):
        return found
    raise Error("the program evolane is not on the PATH: install a wheel that holds it, or build it with Go")


def spell(value: Any) -> str:
    """Writes a value as the command line takes it."""
    if isinstance(value, (str, os.PathLike)):
        return os.fspath(value)
    return re.sub(r'"(?:[^"\\]|\\.)*"|Infinity|NaN', _as_json, json.dumps(value, ensure_ascii=False, default=_plain))


def _as_json(word: re.Match[str]) -> str:
    """JSON has no word for infinity, but Python reads a number that is too large as that."""
    if word[0] == "NaN":
        raise ValueError("a setting cannot be NaN: pass a function that makes the environment with it")
    return "1e999" if word[0] == "Infinity" else word[0]


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a setting cannot be a {type(value).__name__}: pass a function that makes the environment with it")


def flags(values: Mapping[str, Any]) -> list[str]:
    """Turns held_out=50 into --held-out=50, and leaves None out."""
    return [f"--{key.replace('_', '-')}={spell(value)}" for key, value in values.items() if value is not None]


class Messages:
    """Shows the program's standard error: progress on one line that is overwritten, and the rest as it comes."""

    def __init__(self, quiet: bool, on_start: Callable[[str], None] | None) -> None:
        self.quiet, self.on_start = quiet, on_start
        self.failure: list[str] = []
        self.width = 0
        self.lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def collect(self, lines: Iterable[str]) -> None:
        """Runs in a thread, since on Windows no interrupt ends a read."""
        for line in lines:
            self.lines.put(line)

    def show(self, collector: threading.Thread) -> None:
        while collector.is_alive() or not self.lines.empty():
            with contextlib.suppress(queue.Empty):
                self.take(self.lines.get(timeout=0.02).rstrip("\n"))

    def take(self, line: str) -> None:
        if self.on_start and (started := re.match(r"Batch (\S+): ", line)):
            self.on_start(started[1])
        if self.failure or line.startswith(("evolane: ", "panic: ", "fatal error: ")):
            self.failure.append(line.removeprefix("evolane: "))
        elif line.startswith("warning: "):
            self.clear()
            print(line, file=sys.stderr)
        elif self.quiet or line.startswith(("Figures: ", "Next: ", "Workflow histories: ")):
            pass  # They are for a shell, and the last holds a token that a saved notebook must not.
        elif re.match(r" *\d+% ", line):
            print("\r" + line.ljust(self.width), end="", flush=True)
            self.width = len(line)
        else:
            self.clear()
            print(line, flush=True)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", flush=True)
        self.width = 0


def call(arguments: list[str], *, quiet: bool = True, on_start: Callable[[str], None] | None = None) -> bytes:
    """Returns the standard output. An interrupt lets the program store its work before it is passed on."""
    environment = {"EVOLANE_PYTHON": sys.executable, **os.environ}
    # In a group of its own it gets no Ctrl-C. It stops on a word from here, or when this process dies.
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    messages = Messages(quiet, on_start)
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            [binary(), "--stop-on-input", *arguments],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=environment,
            start_new_session=True,
            creationflags=group,
        ) as process,
    ):
        collector = threading.Thread(target=messages.collect, args=(process.stderr,), daemon=True)
        try:
            collector.start()
            messages.show(collector)
            process.wait()
        except BaseException:
            try:
                with contextlib.suppress(OSError):  # It may have ended.
                    os.write(process.stdin.fileno(), b"\n")  # type: ignore[union-attr]
                messages.show(collector)
                process.wait()
            finally:
                process.kill()
            raise
        finally:
            messages.clear()
        if process.returncode != 0:
            raise Error("\n".join(messages.failure) or f"evolane ended with the code {process.returncode}", process.returncode)
        output.seek(0)
        return output.read()
