"""Small indexes of single-author papers."""

import pyarrow as pa

from collegia.affinity.index import build_index
from collegia.affinity.ranking import score_expertise
from collegia.tables.corpus import PAPERS


def build_title_index(titles_by_author, stop_words):
    ids = list(titles_by_author)
    pairs = [(author, title) for author in ids for title in titles_by_author[author]]
    defaults = {"abstract": "", "keywords": [], "text": "", "year": 2020}
    rows = [
        {"paper_id": f"p{index:02}", "author_id": author, "title": title, **defaults}
        for index, (author, title) in enumerate(pairs)
    ]
    papers, authorships = pa.Table.from_pylist(rows, PAPERS.schema), pa.Table.from_pylist(rows)
    authors = pa.table({"author_id": ids, "name": ids, "spellings": [[name] for name in ids]})
    return build_index(papers, authors, authorships, "T+K+A", stop_words)


def score_authors(index, text):
    scores, _ = score_expertise(index, index.encode_queries(pa.chunked_array([[text]])))
    return dict(zip(index.catalogue.authors["author_id"].to_pylist(), scores[:, 0], strict=True))
