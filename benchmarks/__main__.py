"""Runs the named benchmarks, or all: `python -m benchmarks [NAME...]`."""

import sys
from importlib import import_module
from pathlib import Path


def list_benchmarks() -> list[str]:
    files = sorted(Path(__file__).parent.glob("[!_]*.py"))
    return [file.stem for file in files if "\ndef main(" in file.read_text(encoding="utf-8")]


if __name__ == "__main__":
    names = sys.argv[1:] or list_benchmarks()
    if unknown := set(names).difference(list_benchmarks()):
        sys.exit(
            f"No benchmark is called {min(unknown)}. Choose among {', '.join(list_benchmarks())}."
        )
    for name in names:
        import_module(f"benchmarks.{name}").main()
