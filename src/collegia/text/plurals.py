"""Rule-based singularization of English nouns."""

import re

IRREGULAR_PLURALS = {
    "corpora": "corpus",
    "criteria": "criterion",
    "phenomena": "phenomenon",
    "automata": "automaton",
    "matrices": "matrix",
    "indices": "index",
    "children": "child",
    "women": "woman",
    "biases": "bias",
    "viruses": "virus",
    "bias": "bias",
    "news": "news",
}
PLURAL_SUFFIX = re.compile(
    r"(?<=..)ies$|(?:(?<=ys)|(?<=thes))es$|(?:(?<=ss|ch|sh)|(?<=x))es$|(?<=..[^siu -])s$"
)


def to_singular(word: str) -> str:
    """Return a form that a word shares with its plural. It is a key, not always a real word.

    >>> [to_singular(word) for word in ("ontologies", "analyses", "classes", "corpora", "networks")]
    ['ontology', 'analysis', 'class', 'corpus', 'network']
    """
    if word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[word]
    suffix = PLURAL_SUFFIX.search(word) if word.endswith("s") else None
    if not suffix:
        return word
    stem = word[: suffix.start()]
    if suffix[0] == "es" and stem.endswith(("ys", "thes")):
        return stem + "is"
    return stem + "y" if suffix[0] == "ies" else stem
