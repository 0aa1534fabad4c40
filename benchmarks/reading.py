"""Reading 50,000 ISTEX-style XML files, compared with a loop that only parses them."""

import resource
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from benchmarks.harness import get_scratch_directory, print_table
from collegia.demo.corpus import DemoCorpus
from collegia.demo.istex_xml import Paper, format_xml

FILE_COUNT = 50_000
CORES = 2
REPEATS = 2
REFERENCE_COUNTS = (0, 20)

BASELINE_SCRIPT = """
import os, sys
from lxml import etree
for name in sorted(os.listdir(sys.argv[1])):
    etree.parse(os.path.join(sys.argv[1], name))
"""
# Equivalent to the rule `read_inputs`.
READ_INPUTS_SCRIPT = f"""
import sys
from collegia.io.format import ReadOptions
from collegia.io.reader import store_inputs
files = store_inputs(sys.argv[1:2], ReadOptions(), sys.argv[2], sys.argv[3], {CORES})
assert sum(file.records for file in files) == {FILE_COUNT}
"""

# Per dialect: the text to insert before, and templates for the list, a reference and an author.
REFERENCE_TEMPLATES = {
    "mods": (
        '  <identifier type="istex">',
        "{}",
        """  <relatedItem type="references">
    <titleInfo><title>{title}</title></titleInfo>{authors}
    <relatedItem type="host">
      <titleInfo><title>{journal}</title></titleInfo>
      <part><date>{year}</date><detail type="volume"><number>12</number></detail></part>
    </relatedItem>
  </relatedItem>
""",
        """
    <name type="personal">
      <namePart type="given">{}</namePart><namePart type="family">{}</namePart>
      <role><roleTerm type="text">author</roleTerm></role>
    </name>""",
    ),
    "tei": (
        "</text>",
        '<back><div type="references"><listBibl>{}</listBibl></div></back>',
        """
    <biblStruct type="article">
      <analytic><title level="a" type="main">{title}</title>{authors}</analytic>
      <monogr>
        <title level="j">{journal}</title>
        <imprint><date when="{year}"/><biblScope unit="vol">12</biblScope></imprint>
      </monogr>
    </biblStruct>""",
        """
        <author><persName><forename>{}</forename><surname>{}</surname></persName></author>""",
    ),
}


def format_with_references(paper: Paper, dialect: str, cited: list[Paper]) -> str:
    anchor, list_template, reference, author = REFERENCE_TEMPLATES[dialect]
    references = "".join(
        reference.format(
            title=other.title,
            journal=other.journal,
            year=other.year,
            authors="".join(author.format(*person) for person, _ in other.authors),
        )
        for other in cited
    )
    before, separator, after = format_xml(paper, dialect).rpartition(anchor)
    assert separator
    return before + (list_template.format(references) if cited else "") + separator + after


def build_corpus(reference_count: int) -> Path:
    """Return a directory of the demo's papers, alternately in MODS and TEI."""
    directory = get_scratch_directory() / f"istex-{FILE_COUNT}-{reference_count}"
    if not directory.exists():
        partial_directory = directory.with_suffix(".partial")
        partial_directory.mkdir(exist_ok=True)
        papers, random = list(DemoCorpus(1, FILE_COUNT).generate_papers()), Random(1)
        for index, paper in enumerate(papers):
            dialect = ("mods", "tei")[index % 2]
            document = format_with_references(
                paper, dialect, random.sample(papers, reference_count)
            )
            (partial_directory / f"{paper.id}.{dialect}.xml").write_text(document, encoding="utf-8")
        partial_directory.rename(directory)
    return directory


def time_python(*arguments: str | Path) -> tuple[float, float]:
    """Return the wall and CPU seconds of the fastest run of Python, including its startup."""
    runs = []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), _get_children_cpu_seconds()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        runs.append((time.perf_counter() - wall, _get_children_cpu_seconds() - cpu))
    return min(runs)


def _get_children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    rows = []
    for reference_count in REFERENCE_COUNTS:
        directory = build_corpus(reference_count)
        kilobytes = sum(file.stat().st_size for file in directory.iterdir()) / FILE_COUNT / 1000
        tables = [get_scratch_directory() / f"{name}.parquet" for name in ("records", "files")]
        times = {
            "`lxml.etree.parse` loop, 1 core": time_python("-c", BASELINE_SCRIPT, directory),
            f"The rule `read_inputs`, {CORES} cores": time_python(
                "-c", READ_INPUTS_SCRIPT, directory, *tables
            ),
            "`collegia read`, all cores": time_python("-m", "collegia", "read", directory),
        }
        baseline_seconds = next(iter(times.values()))[0]
        rows += [
            (reference_count, kilobytes, reader, wall, cpu, wall / baseline_seconds)
            for reader, (wall, cpu) in times.items()
        ]
    header = ("References per file", "kB per file", "Reader", "Seconds", "CPU seconds", "Ratio")
    print_table(f"Reading {FILE_COUNT:,} XML files", header, rows)


if __name__ == "__main__":
    main()
