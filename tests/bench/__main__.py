"""Runs the benchmarks that are named, or all, each in a process of its own."""

import subprocess
import sys

ALL = (
    "votes",
    "freshness",
    "workspace",
    "choices",
    "pictures",
    "charts",
    "contact_sheet",
    "ranking",
    "commands",
    "teams",
    "sheets",
    "handover",
    "footprint",
    "backup",
    "calibration",
    "deck",
)

for name in sys.argv[1:] or ALL:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=True)
