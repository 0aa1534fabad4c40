"""Assign affiliations and ORCIDs to authors by name, for exports that list them separately."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from anyascii import anyascii

from collegia._utils.strings import clean_affiliation, clean_affiliations, clean_orcid
from collegia.names.author import Author
from collegia.names.compatibility import GivenNameAgreement, compare_given_names
from collegia.names.normalization import Words
from collegia.names.parsing import collect_authors, parse_name
from collegia.names.tokens import is_initials

_NON_WORD_OR_UMLAUT_E = re.compile(r"\W|(?<=[aou])e")


class Byline:
    """The authors of one paper, indexed for lookup by variant spellings of their names."""

    def __init__(self, authors: Iterable[Author | None]) -> None:
        self.authors = collect_authors(authors)

    @cached_property
    def _by_verbatim_name(self) -> dict[str, list[Author]]:
        authors = defaultdict(list)
        for author in self.authors:
            authors[author.verbatim].append(author)
        return authors

    @cached_property
    def _by_family_key(self) -> dict[str, list[Author]]:
        authors = defaultdict(list)
        for author in self.authors:
            for key in _make_family_keys(author.family):
                authors[key].append(author)
        return authors

    def find_authors(self, name: str) -> list[Author]:
        """Return the authors that match `name` best. There are several only if it is ambiguous.

        >>> byline = Byline(map(parse_name, ["Eri, Rajaraman", "Li, Xin", "Li, Xiang"]))
        >>> names = "ERI, Raj", "Xin, Li", "Li, X"
        >>> [[author.given for author in byline.find_authors(name)] for name in names]
        [['Rajaraman'], ['Xin'], ['Xin', 'Xiang']]
        """
        if (name := name.strip()) in self._by_verbatim_name:
            return self._by_verbatim_name[name]
        query = parse_name(name)
        if query is None:
            return []
        matches = self._find_best_matches(query.family, query.given)
        if matches or not query.given or is_initials(query.given):
            return matches
        # The family and given names may be swapped.
        return self._find_best_matches(query.given, query.family)

    def assign_affiliation(self, names: Iterable[str], affiliation: str) -> None:
        for name in names:
            for author in self.find_authors(name):
                add_affiliation(author, affiliation)

    def assign_orcids(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Assign those (name, ORCID) `pairs` that match authors and ORCIDs one to one."""
        # Authors are unhashable, so they are keyed by `id`.
        orcids_by_author: dict[int, set[str]] = defaultdict(set)
        authors_by_orcid: dict[str, dict[int, Author]] = defaultdict(dict)
        for name, text in pairs:
            matches = self.find_authors(name)
            if len(matches) == 1 and (orcid := clean_orcid(text)):
                orcids_by_author[id(matches[0])].add(orcid)
                authors_by_orcid[orcid][id(matches[0])] = matches[0]
        for orcid, authors in authors_by_orcid.items():
            author, *other_authors = authors.values()
            if not other_authors and len(orcids_by_author[id(author)]) == 1:
                author.orcid = orcid

    def assign_paper_affiliations(self, affiliations: Sequence[str]) -> None:
        """Assign paper-level `affiliations` to all authors, if there is only one of either."""
        affiliations = clean_affiliations(affiliations)
        is_unambiguous = len(affiliations) == 1 or len(self.authors) == 1
        if is_unambiguous and not any(author.affiliations for author in self.authors):
            for author in self.authors:
                author.affiliations = list(affiliations)

    def _find_best_matches(self, family: str, given: str) -> list[Author]:
        full_key, *word_keys = _make_family_keys(family)
        candidates = self._by_family_key.get(full_key) or [
            author for key in word_keys for author in self._by_family_key.get(key, ())
        ]
        if len(candidates) == 1 and candidates[0].given == given:
            return candidates
        words = _split_given_names(given)
        scored = {
            id(author): (compare_given_names(words, _split_given_names(author.given)), author)
            for author in candidates
        }
        best = max((level for level, _ in scored.values()), default=GivenNameAgreement.NONE)
        if best is GivenNameAgreement.NONE:
            return []
        return [author for level, author in scored.values() if level is best]


def add_affiliation(author: Author, text: str) -> None:
    if (affiliation := clean_affiliation(text)) and affiliation not in author.affiliations:
        author.affiliations.append(affiliation)


@lru_cache(maxsize=1 << 14)
def make_name_key(name: str) -> str:
    """Return a key that ignores case, accents, punctuation and the spelling of ü as u or ue.

    >>> make_name_key("Müller-Díaz"), make_name_key("MUELLER DIAZ")
    ('mullerdiaz', 'mullerdiaz')
    """
    return _NON_WORD_OR_UMLAUT_E.sub("", anyascii(name).lower())


@lru_cache(maxsize=1 << 14)
def _make_family_keys(family: str) -> Words:
    """Return the key of the full name, then those of its words with at least four letters."""
    keys = map(make_name_key, family.replace("-", " ").split())
    return tuple(dict.fromkeys([make_name_key(family), *(key for key in keys if len(key) > 3)]))


@lru_cache(maxsize=1 << 14)
def _split_given_names(given: str) -> Words:
    words = re.findall(r"\w+", anyascii(given))
    return tuple(part.lower() for word in words for part in (word if is_initials(word) else [word]))
