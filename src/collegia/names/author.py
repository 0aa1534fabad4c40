"""The parsed name and identifiers of one author of one paper."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Author:
    """One person in the author list of a paper. Missing text is the empty string."""

    family: str
    given: str = ""
    suffix: str = ""
    # A persistent ID: verbatim if user-supplied, prefixed if from a database (`scopus:5719`).
    id: str = ""
    orcid: str = ""
    affiliations: list[str] = field(default_factory=list)
    # The unparsed name, if the input supplied it as one string.
    verbatim: str = ""
    # True if the input did not mark the family name, so that the split is heuristic.
    undivided: bool = False
    # The number of earlier positions in the input's author list that hold a group or placeholder.
    places_skipped: int = 0
