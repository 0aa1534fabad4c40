from collections import Counter
from zipfile import ZipFile

import pandas as pd
import pytest

from benchmarks.planted_events import Period, Transition, map_planted_groups
from benchmarks.snapshots import detect_snapshots
from collegia.config.periods import parse_period
from collegia.demo.calendar import DEMO_PERIODS
from collegia.demo.corpus import DemoCorpus
from collegia.demo.istex_xml import write_archive
from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.events import EVENT_TYPES


def build_archive(seed, path):
    write_archive(DemoCorpus(seed, paper_count=30).generate_papers(), path)
    return path.read_bytes()


def test_the_archive_depends_only_on_the_seed(tmp_path):
    path = tmp_path / "corpus.zip"
    assert build_archive(1, path) == build_archive(1, path) != build_archive(2, path)
    with ZipFile(path) as archive:
        assert len(archive.namelist()) == 30


def test_people_have_distinct_names_in_a_large_corpus():
    people = DemoCorpus(0, paper_count=100_000).people
    assert len(set(people)) == len(people) > 20_000


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_events_of_every_type_are_planted_and_recovered(seed):
    demo = DemoCorpus(seed)
    author_ids = {person: str(index) for index, person in enumerate(demo.people)}
    rows = pd.DataFrame(
        [
            (paper.id, author_ids[person], paper.year)
            for paper in demo.generate_papers()
            for person, _ in paper.authors
        ],
        columns=["paper_id", "author_id", "year"],
    )
    bylines = [rows[rows["year"].between(*parse_period(name))] for name in DEMO_PERIODS]
    snapshots = [by_method["infomap"] for by_method in detect_snapshots(bylines, replicates=0)]
    periods = [
        Period(snapshot, snapshot, map_planted_groups(snapshot, groups))
        for snapshot, groups in zip(snapshots, demo.field.periods, strict=True)
    ]
    for transition in map(Transition, periods, periods[1:], demo.field.events, strict=False):
        source, target = transition.source.snapshot, transition.target.snapshot
        events = compare_snapshots(source, target, Matching("flow", 0)).events
        assert [event for event in events if not transition.is_planted(event)] == []
        type_counts = Counter(event.type for event in events)
        assert type_counts == Counter(event.type for event in transition.planted)
        assert set(type_counts) == set(EVENT_TYPES)
