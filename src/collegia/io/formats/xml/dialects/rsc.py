"""The Royal Society of Chemistry's proprietary XML."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

RSC = Dialect(
    "rsc",
    entries="article",
    required_child="art-admin",
    header="art-front",
    paper=Paths(
        year=["published[type=print]/pubfront/date/year", "published/pubfront/date/year"],
        title="art-front/titlegrp/title",
        abstract="art-front/abstract",
        keywords="art-front/keyword",
        text="art-body",
        doi="art-admin/doi",
        venue=[
            "published/journalref/title[type=full]",
            "published/journalref/title",
            "published/journalref",
        ],
        authors="art-front/authgrp/author",
        affiliations="art-front/authgrp/aff",
    ),
    person=Paths(
        family="person/persname/surname",
        given="person/persname/fname",
        suffix="person/persname/qualifier",
        orcid="person/@orcid",
        references="@aff",
    ),
)
