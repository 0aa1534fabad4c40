"""The declarative description of an XML vocabulary."""

from dataclasses import dataclass, field

from collegia.io.formats.xml.paths import Paths


@dataclass(frozen=True, eq=False)
class Dialect:
    """The element names and paths of one XML vocabulary. Alternative names are separated by `|`.

    Parameters
    ----------
    name : str
        The `format` of its records.
    entries : str
        The names of the elements that represent one paper.
    paper : Paths
        Relative to an entry: id, year, title, title_prefix (such as "The"), abstract, keywords,
        text, doi, venue, authors and affiliations.
    person : Paths
        Relative to an author: particle, family, given, suffix, whole (an unsplit name), group (a
        group's name), orcid, role, affiliations, and references (IDs of the paper's affiliations).
    required_child : str
        An entry must have a child with one of these names. This distinguishes the vocabularies
        that all name their entries `article`.
    header : str
        The child that ends the metadata. An entry that is malformed only after it yields a record.
    ancestors : Paths, optional
        Relative to any ancestor of an entry: year, doi and venue. They override the entry's values.
    affiliation : Paths
        Relative to an affiliation: id and text.
    id_prefix : str
        Prepended to the paper's ID.
    exclusion_reason : str
        If not empty, the entries are not papers, and are skipped with this reason.
    nested : Paths, optional
        Relative to an entry: entries. An entry that contains nested entries is only a container.
    """

    name: str
    entries: str
    paper: Paths
    person: Paths
    required_child: str = ""
    header: str = ""
    ancestors: Paths | None = None
    affiliation: Paths = field(default_factory=lambda: Paths(id="@id", text="."))
    id_prefix: str = ""
    exclusion_reason: str = ""
    nested: Paths | None = None
