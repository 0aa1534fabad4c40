"""Copyright notices are removed once, when an abstract is read."""

import pytest

from collegia.io.fields import clean_abstract
from collegia.text.sections import get_summaries, get_whole_texts
from tests.text.test_text import make_papers


@pytest.mark.parametrize(
    "abstract",
    [
        "We used MATLAB© to simulate the flow.",
        "We used MATLAB© 2019 to simulate the flow.",
        "We used MATLAB © 2019 to simulate the flow.",
        "We used MATLAB© 2019. It simulates the flow.",
        "We used C++© and Excel (Microsoft Inc.)©, which agree.",
        "We used MATLAB (© 2019 The MathWorks) to simulate the flow.",
        "We compare (a) 2000, (b) 2005 and (c) 2010 census data.",
        "Journals Published by Elsevier are cited more.",
    ],
)
def test_copyright_marker_within_sentence_is_retained(abstract):
    corpus = make_papers({"abstract": clean_abstract(abstract)})
    assert get_summaries(corpus).to_pylist() == [abstract]
    assert abstract in get_whole_texts(corpus)[0].as_py()


@pytest.mark.parametrize("body", ["We used MATLAB© to count.", "We count (n = 5)."])
@pytest.mark.parametrize(
    "notice",
    [
        " © 2020 Elsevier Ltd. All rights reserved.",
        "© The Authors",
        " (C) 2015 Elsevier B.V.",
        " Crown Copyright © 2011 Published by Elsevier Ltd.",
        " Copyright Â© The Author(s) 2018.",
        " Â© Springer-Verlag 2009.",
        " Published by Elsevier Inc.",
        " (Copyright 2010 Wiley).",
    ],
)
def test_closing_notice_is_removed(body, notice):
    assert clean_abstract(body + notice) == body


def test_notice_after_unterminated_sentence_is_removed():
    assert clean_abstract("Drugs 21: 963-967 (C) 2010 Wolters Kluwer") == "Drugs 21: 963-967"
