import random
import re
from collections import Counter

import pyarrow as pa
import pytest

from collegia.errors import UserError
from collegia.io.source import Source
from collegia.tables.corpus import PAPERS
from collegia.tables.text import PHRASES, TOKENS
from collegia.text import stream
from collegia.text.phrases import extract_phrases
from collegia.text.sections import get_summaries, get_whole_texts
from collegia.text.stop_words import load_stop_words
from collegia.text.vocabulary import (
    build_token_table,
    encode_frequent_words,
    encode_listed_words,
    parse_word_list,
)


def make_column(*texts):
    return pa.chunked_array([texts], pa.string())


def tokenize_texts(*texts, stop_words=(), min_papers=1):
    words = encode_frequent_words(make_column(*texts), load_stop_words(stop_words), min_papers)
    return words.to_lists()


def read_word_list(path):
    return parse_word_list(Source.from_path(path).read_text(), str(path))


def make_papers(*rows):
    defaults = {"title": "", "abstract": "", "keywords": [], "text": ""}
    records = [{**defaults, "paper_id": f"p{i:03}", **row} for i, row in enumerate(rows)]
    return pa.Table.from_pylist(records, PAPERS.schema)


def find_phrases(*rows):
    return extract_phrases(make_papers(*rows), load_stop_words())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Research of INFORMATION systems", "research information systems"),
        ("In 1999, 3.5% of 10mg (p53; 3D) x", "p53 3d"),
        ("L'analyse des réseaux für die Übersetzung", "analyse réseaux übersetzung"),
        ("re\u0301seau eﬃcient", "réseau efficient"),
        ("Анализ и синтез हिन्दी भाषा العربية 한국어", "анализ синтез हिन्दी भाषा العربية 한국어"),
        ("机器翻译 データの解析", "机器 器翻 翻译 データ 解析"),
        ("code at https://example.org/repo or ann@example.org \\emph{now}", "code"),
        ("hy\u00adphen bag-of-words—noise", "hyphen bag words noise"),
    ],
)
def test_text_is_split_into_content_words(text, expected):
    assert tokenize_texts(text) == [expected.split()]


@pytest.mark.parametrize(
    ("text", "other_text", "expected"),
    [
        ("net-\nwork", "", "network"),
        ("NET- \r\nWORK", "net work network", "network"),
        ("classi\u00ad\nfier", "", "classifier"),
        ("self-\norganising", "self-organising", "self organising"),
        ("state- space", "state space", "state space"),
        ("pre- and post-editing", "", "pre post editing"),
        ("trailing-", "next", "trailing"),
    ],
)
def test_hyphenation_at_a_line_break_is_repaired(text, other_text, expected):
    assert tokenize_texts(text, other_text)[0] == expected.split()


def test_extra_stop_words_are_dropped():
    assert tokenize_texts("Deep Parsing", stop_words=["DEEP"]) == [["parsing"]]


def test_rare_words_are_dropped_unless_that_would_empty_the_corpus():
    texts = [f"neural parsing rare{i}" for i in range(30)]
    assert tokenize_texts(*texts, min_papers=None)[0] == ["neural", "parsing"]
    assert tokenize_texts(*texts[:2], min_papers=None)[0] == ["neural", "parsing", "rare0"]
    assert tokenize_texts(*[f"rare{i}" for i in range(30)], min_papers=None)[0] == ["rare0"]


def test_batches_match_a_reference_implementation(monkeypatch):
    monkeypatch.setattr(stream, "BYTES_PER_BATCH", 50)
    monkeypatch.setattr(stream, "TOKENS_PER_BATCH", 7)
    rng = random.Random(1)
    symbols = [f"word{i}" for i in range(60)] + ["the", "12", "(Word1),", "\n"]
    texts = [" ".join(rng.choices(symbols, k=rng.randrange(12))) for _ in range(40)]
    token_lists = [re.findall(r"word\d+", text.lower()) for text in texts]
    frequencies = Counter(word for text in token_lists for word in set(text))
    expected = [[word for word in text if frequencies[word] >= 3] for text in token_lists]
    assert tokenize_texts(*texts, min_papers=3) == expected


def test_a_vocabulary_replaces_every_other_rule(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("\ufeffThe\t9\r\ntion\t1\r\nunseen\t1\r\n", encoding="utf-8")
    words = encode_listed_words(make_column("The func-\ntion 2the"), read_word_list(path))
    assert words.to_lists() == [["the", "tion", "the"]]
    assert encode_listed_words(make_column("Café, caf"), ["café"]).to_lists() == [["café"]]
    with pytest.raises(UserError, match="none of its words"):
        encode_listed_words(make_column("other"), ["unseen"])


def test_nips_has_the_published_token_count(nips_directory, real_data):
    files = sorted(nips_directory.glob("nips*/*.txt"))
    corpus = make_papers(
        *({"title": "Neural", "text": file.read_text("latin-1")} for file in files)
    )
    vocabulary = read_word_list(real_data / "nips" / "vocabulary.txt")
    assert len(encode_listed_words(get_whole_texts(corpus), vocabulary).ids) == 2_301_375


def test_title_words_are_counted():
    corpus = make_papers({"title": "On Deep Parsing", "abstract": "Trees"}, {"abstract": "Trees"})
    words = encode_frequent_words(get_whole_texts(corpus), load_stop_words())
    table = build_token_table(corpus["paper_id"], words, corpus["title"])
    assert table["title_words"].to_pylist() == [2, 0]


def test_sections_are_joined_and_summarized():
    corpus = make_papers(
        {"title": "T", "keywords": ["k"], "abstract": "Found.", "text": "b"},
        {"text": "Title\nAnn Lee\nAbstract\nSummary"},
    )
    assert get_whole_texts(corpus)[0].as_py().split() == ["T", ";", "k", ";", "Found.", ";", "b"]
    assert get_summaries(corpus).to_pylist() == ["Found.", "\nSummary"]


def test_phrases_are_readable_and_variants_are_merged():
    phrases = find_phrases(
        {"title": "A Novel Approach to Named Entity Recognition with Neural Networks"},
        {"title": "On neural networks", "keywords": ["Internet of Things"]},
        {"title": "A neural-network for part-of-speech tagging"},
        {"abstract": "This paper presents a neural network for the internet of things."},
    )
    by_paper = phrases.groupby("paper_id")["phrase"].agg(set).to_dict()
    assert by_paper == {
        "p000": {"named entity recognition", "neural networks"},
        "p001": {"neural networks", "internet of things"},
        "p002": {"neural networks", "part-of-speech tagging"},
        "p003": {"neural networks", "internet of things"},
    }
    assert set(phrases.loc[phrases["paper_id"] == "p003", "weight"]) == {1}


def test_an_incomplete_run_is_not_a_phrase():
    rows = [{"title": "Neural machine translation"}] * 60 + [{"title": "A neural machine"}] * 2
    assert set(find_phrases(*rows)["phrase"]) == {"neural machine translation"}


@pytest.mark.parametrize("rows", [[], [{}], [{"title": "Of the 12"}], [{"abstract": "Only prose"}]])
def test_nearly_empty_corpora_give_valid_tables(rows, tmp_path):
    corpus = make_papers(*rows)
    PHRASES.write(find_phrases(*rows), tmp_path / "phrases")
    words = encode_frequent_words(get_whole_texts(corpus), load_stop_words())
    TOKENS.write(build_token_table(corpus["paper_id"], words, corpus["title"]), tmp_path / "tokens")
    assert PHRASES.read(tmp_path / "phrases").empty
    assert len(TOKENS.read(tmp_path / "tokens")) == len(rows)
