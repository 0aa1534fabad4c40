"""Convert the LaTeX markup of a bibliography field to Unicode text."""

import re
from functools import lru_cache
from typing import Any

_LETTER = r"(?:\\[ij]\b\s?|[^\W\d_])"
_MARKUP = re.compile(
    # An accent with its letter, a command name, or an escaped character.
    rf"""\\[`'^"~=.]\s*(?:\{{\s*{_LETTER}?\}}|{_LETTER})"""
    rf"|\\[bcdHkrtuv](?:\s*\{{\s*{_LETTER}\}}|\s+{_LETTER}|\\[ij]\b)"
    r"|\\(?:[iIjlLoO]|ss|aa|AA|ae|AE|oe|OE)\b ?|\\[A-Za-z]+|\\.|[{}]|``|''|---?(?<=--)|(?<=[\w.])~",
    re.DOTALL,
)
_MARKUP_PREFIXES = ("\\", "{", "``", "''", "--", "~")
# Inline math, excluding pairs of prices such as "from $5 to $9".
_FORMULA = re.compile(r"(?<!\\)\$+((?!\d+[\s.,][^$\\^_]*\$)[^$]{1,200}?)(?<![\\ ])\$+")
_SYMBOLS = {"{": "", "}": "", "``": "“", "''": "”", "--": "–", "---": "—", "~": " ", "\\\\": " "}


def decode_latex(latex: str) -> str:
    r"""Return `latex` as plain text. A formatting command is removed, but not its arguments.

    >>> decode_latex(r"Garc\'{\i}a \& S{\o}n: \emph{50\%} of $\alpha$-{RNA}, 5% more")
    'García & Søn: 50% of α-RNA, 5% more'
    """
    if "$" in latex:
        latex = _FORMULA.sub(lambda formula: re.sub(r"(?<!\\)[_^]", "", formula[1]), latex)
    if any(prefix in latex for prefix in _MARKUP_PREFIXES):
        return _MARKUP.sub(lambda match: _decode_token(match[0]), latex)
    return latex


@lru_cache(maxsize=4096)
def _decode_token(markup: str) -> str:
    if markup in _SYMBOLS:
        return _SYMBOLS[markup]
    if len(markup) == 2 and not markup[1].isalpha():
        return " " if markup[1] in ",;:\n" else markup[1].strip("-/!()[]")
    # On a whole field, pylatexenc would stop at an unescaped %, and be a hundred times slower.
    text: str = _load_converter().latex_to_text(markup + "{}{}{}").strip()
    is_template = markup in (r"\frac", r"\sqrt") or (len(text) > 1 and not text[0].isalpha())
    return "" if is_template else text


@lru_cache(maxsize=1)
def _load_converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
