"""Times whole processes in turn."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

DB = "{db}"


@dataclass
class Contender:
    """A command that prints JSON. `{db}` stands for a fresh copy of the database."""

    name: str
    command: list[str]
    times: list[float] = field(default_factory=list)
    peak_mb: float = 0
    answer: dict = field(default_factory=dict)
    stopped: str = ""

    @property
    def seconds(self) -> float:
        return median(self.times) if self.times else float("inf")

    def __str__(self) -> str:
        return self.stopped or f"{self.seconds:.2f}"

    def run(self, database: Path, patience: float) -> None:
        with tempfile.TemporaryDirectory(dir=database.parent) as folder:
            copy = shutil.copy(database, folder)
            os.sync()
            started = time.perf_counter()
            command = [copy if part == DB else part for part in self.command]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                alarm = threading.Timer(patience, process.kill)
                alarm.start()
                output = process.stdout.read()
                _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - started
                alarm.cancel()
        if status:
            self.stopped = f"over {patience:.0f}" if seconds >= patience else "failed"
            return
        self.times.append(seconds)
        self.peak_mb = max(self.peak_mb, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
        self.answer = json.loads(output)


def sqlminer(name: str, *options: str) -> Contender:
    return Contender(name, [sys.executable, "-m", "sqlminer", "run", "--db", DB, "--json", *options])


def race(database: Path, contenders: list[Contender], repeats: int, patience: float | None = None) -> None:
    """Run them in turn, `repeats` times over. Those far behind the first one run once, or are stopped."""
    first, *others = contenders
    for _ in range(repeats):
        first.run(database, 600)
        for other in others:
            if not other.stopped and not (other.times and other.seconds > 4 * first.seconds):
                other.run(database, patience or min(max(6 * first.seconds, 5), max(2.5 * first.seconds, 12)))
