import random
import shutil
from dataclasses import replace

import pytest

from benchmarks.identity_data import load_corpus
from collegia.disambiguation.authors import disambiguate_authors
from collegia.errors import UserError
from tests.disambiguation.corpora import build_corpus, disambiguate_records, make_record

TITLE = "Coral bleaching in the Red Sea"
ABSTRACT = "Reefs along the northern coast were surveyed each summer for a decade. " * 3
BASE = make_record("Ball, Ann; Cole, Bob", TITLE, venue="Marine Biology")
EDITORIAL = make_record("Li, Xin", "Editorial", venue="Marine Biology")
WOS = replace(BASE, id="WOS:1", format="wos-tab", abstract=ABSTRACT)


def copy_to_ris(record, **changes):
    return replace(record, **{"source": "b.ris", "format": "ris"} | changes)


MATCHES = {
    "title": (BASE, copy_to_ris(make_record("Ball A; Cole B", "CORAL BLEACHING IN THE RED-SEA."))),
    "doi": (replace(BASE, doi="10.1/a"), copy_to_ris(BASE, doi="10.1/a", title="Korallenbleiche")),
    "one doi": (replace(BASE, doi="10.1/a"), copy_to_ris(BASE)),
    "online first": (BASE, copy_to_ris(BASE, year=2021)),
    "translation": (BASE, copy_to_ris(BASE, title=f"{TITLE} [Korallenbleiche im Roten Meer]")),
    "symbols": (WOS, copy_to_ris(WOS, id="", title="Coral bleaching in the Red Sea at 30 °C")),
    "corrected title": (WOS, replace(WOS, source="b.txt", title="Reef decline")),
    "editorial": (EDITORIAL, copy_to_ris(make_record("Li, X.", "EDITORIAL", venue="Mar Biol"))),
}
NON_MATCHES = {
    "authors": (BASE, copy_to_ris(make_record("Prats, Oriol", TITLE))),
    "years": (BASE, copy_to_ris(BASE, year=2015)),
    "dois": (replace(BASE, doi="10.1/a"), copy_to_ris(BASE, doi="10.1/b")),
    "ids in one file": (replace(BASE, id="1"), replace(BASE, id="2")),
    "reused id": (
        replace(BASE, id="1"),
        make_record("Prats, O.", "Tax evasion", id="1", source="b.csv"),
    ),
    "a book's doi": (
        replace(BASE, doi="10.1/a"),
        make_record("Prats, O.", "Tax evasion", doi="10.1/a"),
    ),
    "talk and article": (WOS, replace(WOS, id="WOS:2", source="b.txt", venue="Reef Congress")),
    "editorials in one file": (EDITORIAL, EDITORIAL),
    "editorials of two years": (EDITORIAL, copy_to_ris(EDITORIAL, year=2021)),
    "editorials of two journals": (EDITORIAL, copy_to_ris(EDITORIAL, venue="Tax Review")),
    "editorials of two editors": (EDITORIAL, copy_to_ris(make_record("Li, Xiang", "Editorial"))),
    "untitled rows": (make_record("Ball, Ann"), make_record("Ball, Ann")),
}


@pytest.mark.parametrize("case", MATCHES)
def test_matching_records_are_merged(case):
    assert len(build_corpus(MATCHES[case]).papers) == 1


@pytest.mark.parametrize("case", NON_MATCHES)
def test_non_matching_records_stay_separate(case):
    assert len(set(build_corpus(NON_MATCHES[case]).papers["paper_id"].to_pylist())) == 2


def test_fusion_selects_the_most_complete_values():
    table = make_record(
        "Müller, Jürgen # 7; Cole, B.", TITLE.upper(), id="mine", keywords=["Reefs"]
    )
    export = make_record(
        "Muller, J. @ Kiel # scopus:1; Cole, Bob; Prats, O.",
        TITLE,
        doi="10.1/a",
        abstract=ABSTRACT,
        keywords=["reefs", "heat"],
    )
    corpus = build_corpus([copy_to_ris(export), table])
    fields = ["paper_id", "title", "doi", "abstract", "keywords"]
    (fused,) = corpus.papers.select(fields).to_pylist()
    assert list(fused.values()) == ["mine", TITLE, "10.1/a", ABSTRACT, ["Reefs", "heat"]]
    assert corpus.mentions["given"].to_pylist() == ["Jürgen", "Bob", "O."]
    first = corpus.mentions.to_pylist()[0]
    assert (first["own_id"], first["ids"], first["affiliations"]) == ("7", ["scopus:1"], ["Kiel"])


def test_positions_include_skipped_group_authors():
    record = make_record("Ball, Ann; Cole, Bob")
    record.authors[1].places_skipped = 2
    assert build_corpus([record]).mentions["position"].to_pylist() == [0, 3]


@pytest.mark.parametrize("seed", range(8))
def test_result_is_invariant_to_duplication_and_order(seed):
    rng = random.Random(seed)
    records = [
        make_record(
            rng.choice(["", "Ball, Ann", "Ball, A.; Cole, Bob", "Prats, Oriol"]),
            rng.choice(["", "Editorial", "Editorial", TITLE]),
            rng.choice([2020, 2021]),
            id=rng.choice(["", "", str(index)]),
            doi=rng.choice(["", "", "", f"10.1/{index % 20}"]),
        )
        for index in range(60)
    ] + [EDITORIAL] * 100
    duplicated = records + [replace(record, source="b.csv") for record in records]
    rng.shuffle(duplicated)
    expected, actual = (disambiguate_records(rows).authorships for rows in (records, duplicated))
    columns = ["paper_id", "position", "author_id"]
    assert actual.select(columns) == expected.select(columns)
    assert len(build_corpus(duplicated).papers) == len(build_corpus(records).papers)


def test_report_counts_every_record(caplog):
    records = [
        BASE,
        copy_to_ris(BASE),
        make_record("Prats, O.", "Tax evasion", doi="10.1000/tax"),
        make_record("", year=None),
        make_record("", "Index", year=None),
    ]
    files = [
        {"source": "a.csv", "skipped": [{"reason": "a footer", "count": 2}], "error": ""},
        {"source": "b.ris", "skipped": [], "error": "cut short"},
        {"source": "c.pdf", "skipped": [{"reason": "unknown", "count": 0}], "error": ""},
    ]
    report = build_corpus(records, ["https://doi.org/10.1000/TAX", "absent"], files).report
    counts = [
        [file[key] for key in ("read", "kept", "merged", "left_out")] for file in report["files"]
    ]
    assert counts == [[6, 2, 0, 4], [1, 0, 1, 0], [0, 0, 0, 0]]
    totals = report["totals"]
    assert totals["reasons"] == {"a footer": 2, "empty record": 1, "named in `exclude`": 1}
    assert (totals["papers"], totals["papers_without_authors"]) == (2, 1)
    assert totals["damaged_files"] == 1
    assert report["files"][2]["passed_over"] == "unknown"
    assert "no paper has the ID or DOI 'absent'" in caplog.text


def test_exclude_accepts_the_id_of_any_merged_record():
    with pytest.raises(UserError, match="2 left out: named in `exclude`"):
        build_corpus([replace(BASE, id="mine"), copy_to_ris(BASE, id="theirs")], ["theirs"])


@pytest.mark.parametrize(
    "names",
    [
        [
            "wos-plaintext/wosfile/wos_plaintext.txt",
            "wos-tab/wosfile/wos_tab_delimited_win_utf8.txt",
        ],
        [
            "scopus-csv/citation-file-formatting/_baseline_scopus.csv",
            "ris/citation-file-formatting/_baseline_scopus.ris",
        ],
        ["bibtex/pybibx/scopus.bib"] * 2,
    ],
)
def test_duplicate_export_adds_no_papers_or_authors(formats_directory, tmp_path, names):
    sizes = []
    for index, name in enumerate(names):
        path = formats_directory / name
        shutil.copy(path, tmp_path / f"{index}{path.suffix}")
        mentions, papers = load_corpus(tmp_path)
        sizes.append((len(papers), len(disambiguate_authors(mentions, papers).authors)))
    assert sizes[0] == sizes[1]
