"""A directory that release 0.1.0 (commit f90a6c3) wrote opens and reruns.

The archive holds that release's run of the small corpus in /tmp/study, with the inputs in
`exports/`. To keep it small, figures and the explorer are truncated to their first kilobyte, and
Snakemake's log to the line with the working directory.
"""

import tarfile
from pathlib import Path

from tests.runs import list_differences, run_collegia


def test_a_released_directory_answers_queries_and_reruns(small_run, tmp_path):
    with tarfile.open(Path(__file__).with_name("released_run.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    user_file = tmp_path / "results/exports/gexf/layout.gephi"
    user_file.write_text("saved in Gephi")
    assert "Okafor" in run_collegia("experts", "coral reef", "--top", 1, "-d", tmp_path).stdout
    history = run_collegia("history", "Ada Okafor", "-d", tmp_path)
    assert "2007-2012  ocean larvae reef coral" in history.stdout
    assert "predate the significance test" in history.stderr

    run_collegia("run", "-d", tmp_path)
    assert list_differences(tmp_path / "results", small_run / "results", locations=False) == []
    assert (tmp_path / "results/report.html").read_text().rstrip().endswith("</html>")
    assert user_file.read_text() == "saved in Gephi"
    assert not (tmp_path / "results/outdated").exists()
    assert "- exports\n" in (tmp_path / "collegia.yaml").read_text()
