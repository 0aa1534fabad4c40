"""The sections of each paper's text, as columns of strings."""

import pyarrow as pa
import pyarrow.compute as pc

TEXT_COLUMNS = ("title", "keywords", "abstract", "text")

# A `text` of at least this many bytes is a full text, which contains the title.
MIN_FULL_TEXT_LENGTH = 1000
EXCERPT_LENGTH = 1200
FRONT_MATTER_LENGTH = 3000


def get_whole_texts(papers: pa.Table) -> pa.ChunkedArray:
    """Return each paper's title, keywords, abstract and text in one string."""
    titles = get_separate_titles(papers)
    return join_texts(titles, join_keywords(papers), papers["abstract"], papers["text"])


def get_separate_titles(papers: pa.Table) -> pa.ChunkedArray:
    """Return each paper's title, or an empty string if its full text contains the title."""
    is_full_text = pc.greater_equal(pc.binary_length(papers["text"]), MIN_FULL_TEXT_LENGTH)
    return pc.if_else(is_full_text, "", papers["title"])


def join_texts(*columns: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*columns, " ; ")


def join_keywords(papers: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join(papers["keywords"], " ; ")


def get_summaries(papers: pa.Table) -> pa.ChunkedArray:
    """Return each paper's abstract or, if it is empty, an excerpt from the start of its text."""
    front_matter = pc.utf8_slice_codeunits(papers["text"], 0, FRONT_MATTER_LENGTH)
    body = pc.replace_substring_regex(front_matter, r"(?s)^.*?\b(Abstract|ABSTRACT)\b", "")
    excerpt = pc.utf8_slice_codeunits(body, 0, EXCERPT_LENGTH)
    return pc.if_else(pc.equal(papers["abstract"], ""), excerpt, papers["abstract"])
