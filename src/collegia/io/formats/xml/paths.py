"""Match many namespace-agnostic paths against an element in one traversal.

A path consists of steps separated by `/`, and may end in `@attribute`. A step is `name` or
`name|other`, followed by any predicates: `[type=a|b]`, `[type!=a|b]`. Predicates are
case-insensitive, and a missing attribute equals the empty string. The step `**` matches zero or
more intermediate elements.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from lxml import etree

type Element = etree._Element
# The elements or attribute values that each path matched, by path index.
Matches = dict[int, list[Any]]

# Each predicate is (attribute name, values, is_negated).
_Predicates = tuple[tuple[str, frozenset[str], bool], ...]

_PREDICATE = re.compile(r"\[([\w-]+)(!?)=([^\]]*)\]")
_XML_NAMESPACE = "{http://www.w3.org/XML/1998/namespace}"


@lru_cache(maxsize=4096)
def get_local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def _get_attribute(element: Element, name: str) -> str:
    """Return an attribute's value or "". `id` and `lang` also match `xml:id` and `xml:lang`."""
    value = element.get(name)
    if value is None and name in ("id", "lang"):
        value = element.get(_XML_NAMESPACE + name)
    return value or ""


class _TrieNode:
    """One step in the trie of paths."""

    __slots__ = ("children_by_name", "children_by_tag", "outputs", "predicates", "wildcard")

    def __init__(self, predicates: _Predicates = ()) -> None:
        self.predicates = predicates
        # (path index, attribute name or "") for each path that ends at this node.
        self.outputs: list[tuple[int, str]] = []
        self.children_by_name: dict[str, list[_TrieNode]] = {}
        # A cache of `children_by_name`, keyed by the tag with its namespace.
        self.children_by_tag: dict[str, Sequence[_TrieNode]] = {}
        self.wildcard: _TrieNode | None = None

    def add_step(self, step: str) -> Iterator[_TrieNode]:
        """Yield the child for each alternative name in `step`, creating it if necessary."""
        if step == "**":
            self.wildcard = self.wildcard or _TrieNode()
            yield self.wildcard
            return
        predicates = tuple(
            (name, frozenset(values.lower().split("|")), bool(negation))
            for name, negation, values in _PREDICATE.findall(step)
        )
        for name in step.partition("[")[0].split("|"):
            children = self.children_by_name.setdefault(name, [])
            if not any(child.predicates == predicates for child in children):
                children.append(_TrieNode(predicates))
            yield next(child for child in children if child.predicates == predicates)


class Paths:
    """The paths of several fields, compiled into one trie.

    Parameters
    ----------
    **fields : str or sequence of str
        Each field's path, or its paths in order of preference.

    Examples
    --------
    >>> paths = Paths(year=["date[type=print]/@when", "date/@when"])
    >>> element = etree.XML('<a><date when="1"/><date type="Print" when="2"/></a>')
    >>> matches = paths.match_element(element)
    >>> paths.get_best(matches, "year"), paths.get_all(matches, "year")
    (['2'], ['2', '1', '2'])
    """

    def __init__(self, **fields: str | Sequence[str]) -> None:
        self._root = _TrieNode()
        self._indices: dict[str, list[int]] = {}
        field_paths = [
            (field, path)
            for field, paths in fields.items()
            for path in ([paths] if isinstance(paths, str) else paths)
        ]
        for index, (field, path) in enumerate(field_paths):
            self._indices.setdefault(field, []).append(index)
            self._add_path(index, path)

    def match_element(self, element: Element) -> Matches:
        """Evaluate all paths relative to `element`."""
        matches: Matches = {}
        _record_match(element, self._root, matches)
        _match_children(element, self._root, matches)
        return matches

    def get_all(self, matches: Matches, field: str) -> list[Any]:
        """Return the matches of all paths of `field`."""
        return [item for index in self._indices.get(field, ()) for item in matches.get(index, ())]

    def get_best(self, matches: Matches, field: str) -> list[Any]:
        """Return the matches of the first path of `field` that has any."""
        for index in self._indices.get(field, ()):
            if index in matches:
                return matches[index]
        return []

    def get_by_path(self, matches: Matches, field: str) -> list[list[Any]]:
        """Return one list of matches for each path of `field` that has any."""
        return [matches[index] for index in self._indices.get(field, ()) if index in matches]

    def parse_first(self, matches: Matches, field: str, parse: Callable[[Any], Any]) -> Any:
        """Return the first truthy result of `parse` over the matches of `field`, or None."""
        for index in self._indices.get(field, ()):
            if index in matches:
                for item in matches[index]:
                    if value := parse(item):
                        return value
        return None

    def _add_path(self, index: int, path: str) -> None:
        steps, _, attribute = path.partition("@")
        nodes = [self._root]
        for step in steps.split("/"):
            if step not in ("", "."):
                nodes = [child for node in nodes for child in node.add_step(step)]
        for node in nodes:
            node.outputs.append((index, attribute))


def _record_match(element: Element, node: _TrieNode, matches: Matches) -> None:
    for index, attribute in node.outputs:
        if not attribute:
            matches.setdefault(index, []).append(element)
        elif value := _get_attribute(element, attribute):
            matches.setdefault(index, []).append(value)


def _match_children(element: Element, node: _TrieNode, matches: Matches) -> None:
    """Match the children of `element` against those of `node`. This is the XML hot loop."""
    children_by_tag = node.children_by_tag
    # Slicing an element is twice as fast as iterating over it.
    for child in element[:]:
        tag = child.tag
        if tag not in children_by_tag:
            children_by_tag[tag] = node.children_by_name.get(get_local_name(tag), ())
        for child_node in children_by_tag[tag]:
            for attribute, values, is_negated in child_node.predicates:
                if (_get_attribute(child, attribute).lower() in values) == is_negated:
                    break
            else:
                if child_node.outputs:
                    _record_match(child, child_node, matches)
                if child_node.children_by_name or child_node.wildcard:
                    _match_children(child, child_node, matches)
    if node.wildcard:
        for descendant in element.iter():
            _match_children(descendant, node.wildcard, matches)
