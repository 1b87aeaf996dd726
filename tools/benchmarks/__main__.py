"""python -m tools.benchmarks [NAME ...] prints Markdown tables for docs/benchmarks.md."""

import sys
from importlib import import_module

NAMES = ["distances", "causes", "tables", "images", "training", "lessons", "starting"]

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name!r}. Choose from: {', '.join(NAMES)}")
    import_module(f"tools.benchmarks.{name}").main()
