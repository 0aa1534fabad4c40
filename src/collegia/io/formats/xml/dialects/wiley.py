"""Wiley's proprietary XML."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

_UNIT = "header/publicationMeta[level=unit]"
_CONTENT = "header/contentMeta"
_ABSTRACT = f"{_CONTENT}/abstractGroup/abstract"

WILEY = Dialect(
    "wiley",
    entries="component",
    required_child="header",
    header="header",
    paper=Paths(
        year=[
            "header/publicationMeta[level=part]/coverDate/@startDate",
            "header/publicationMeta[level=part]/coverDate",
            f"{_UNIT}/eventGroup/event[type=publishedPrint]/@date",
            f"{_UNIT}/eventGroup/event[type=firstOnline|publishedOnlineEarlyUnpaginated]/@date",
            f"{_UNIT}/eventGroup/event[type=publishedOnlineFinalForm|publishedOnlineAccepted]/@date",
            f"{_UNIT}/copyright",
        ],
        title=f"{_CONTENT}/titleGroup/title[type=main]",
        abstract=[f"{_ABSTRACT}[type=main][lang=en]", f"{_ABSTRACT}[type=main]", _ABSTRACT],
        keywords=f"{_CONTENT}/keywordGroup/keyword",
        text="body",
        doi=f"{_UNIT}/doi",
        venue="header/publicationMeta[level=product]/titleGroup/title[type=main]",
        authors=f"{_CONTENT}/creators/creator",
        affiliations=f"{_CONTENT}/affiliationGroup/affiliation",
    ),
    person=Paths(
        particle="personName/familyNamePrefix",
        family="personName/familyName",
        given="personName/givenNames",
        suffix="personName/nameSuffix",
        orcid="idGroup/id[type=orcid]/@value",
        role="@creatorRole",
        references="@affiliationRef",
    ),
)
