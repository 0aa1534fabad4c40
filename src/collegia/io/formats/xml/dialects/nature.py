"""Nature Publishing Group's proprietary XML."""

from collegia.io.formats.xml.dialect import Dialect
from collegia.io.formats.xml.paths import Paths

NATURE = Dialect(
    "nature",
    entries="article|headerx",
    required_child="pubfm|suppfm",
    header="fm",
    paper=Paths(
        year=[
            "pubfm|suppfm/idt",
            "suppfm/**/idt",
            "fm/hst/pubdate/@year",
            "pubfm|suppfm/**/cpy",
        ],
        title="fm/atl",
        abstract=["fm/abs", "fm/fp", "fm/execsumm", "fm/stndfrst"],
        keywords="fm/kwdg/kwd",
        text="bdy",
        doi="pubfm|suppfm/doi",
        venue=["pubfm|suppfm/jtl", "suppfm/**/jtl"],
        authors="fm/aug/au|cau|auname",
        affiliations="fm/aug/aff",
    ),
    person=Paths(
        family="snm", given=["fnm", "inits"], suffix="suff", references="orf/@rid", whole="."
    ),
    affiliation=Paths(id="oid/@id", text="."),
)
