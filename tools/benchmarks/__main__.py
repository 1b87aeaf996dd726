"""python -m tools.benchmarks [NAME ...] [--real FOLDER] prints tables for docs/benchmarks.md."""

import argparse
from importlib import import_module
from pathlib import Path

MADE_UP = ["distances", "causes", "monitor", "tables", "reports", "checks", "images", "training"]
MADE_UP += ["lessons", "starting"]
REAL = ["machines", "waveforms", "photos"]

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("names", nargs="*", help=", ".join(MADE_UP + REAL))
parser.add_argument("--real", type=Path, help="the folder of real data; see docs/benchmarks.md")
arguments = parser.parse_args()

for name in arguments.names or MADE_UP + (REAL if arguments.real else []):
    if name in MADE_UP:
        import_module(f"tools.benchmarks.{name}").main()
    elif name not in REAL:
        parser.error(f"There is no benchmark {name!r}. Choose from: {', '.join(MADE_UP + REAL)}")
    elif arguments.real:
        import_module(f"tools.benchmarks.{name}").main(arguments.real)
    else:
        parser.error(f"{name} needs --real FOLDER.")
