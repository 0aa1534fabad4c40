"""The explorer's data format, which page_files/chunks.js decodes.

A chunk is a JSON header, in which each column is replaced by a descriptor of a byte range, followed
by those bytes. Chunks are compressed separately, so a view decompresses only those that it needs.
"""

import base64
import json
import zlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

# Floats are stored in fixed point, with the smallest scale that preserves three decimals.
SCALES = (1000, 100, 10, 1)
MISSING = -1  # Replaces NaN.


@dataclass(frozen=True)
class RaggedArray:
    """A variable-length list per row. The items of all rows are concatenated in `columns`."""

    lengths: np.ndarray
    columns: dict[str, Any]

    @classmethod
    def from_rows(cls, rows: np.ndarray | pd.Series, row_count: int, **columns: Any) -> Self:
        """Group the items of `columns` stably by `rows`, and drop those whose row is -1."""
        rows = np.asarray(rows, dtype=np.int64)
        order = np.argsort(rows, kind="stable")[(rows < 0).sum() :]
        columns = {name: column.take(order) for name, column in columns.items()}
        return cls(np.bincount(rows[order], minlength=row_count), columns)


def get_columns(frame: pd.DataFrame, *names: str) -> dict[str, pd.Series]:
    """Return the columns of `frame` by name: those in `names`, or all if none is given."""
    return {name: frame[name] for name in names or frame}


def encode_chunk(content: Any) -> str:
    """Serialize and compress `content`. The result is base64, so it is safe inside HTML."""
    body = bytearray()

    def serialize_value(value: Any) -> Any:
        if isinstance(value, RaggedArray):
            return {"$": "ragged", "lengths": value.lengths, "columns": value.columns}
        if isinstance(value, np.generic):
            return value.item()
        descriptor, data = _encode_column(value)
        body.extend(data)
        return {**descriptor, "rows": len(value), "from": len(body) - len(data), "to": len(body)}

    text = json.dumps(content, default=serialize_value, separators=(",", ":"), allow_nan=False)
    header = text.encode()
    compressed = zlib.compress(len(header).to_bytes(4, "little") + header + body)
    return base64.b64encode(compressed).decode()


def _encode_column(column: np.ndarray | pd.Series | pd.Index) -> tuple[dict[str, Any], bytes]:
    if column.dtype.kind not in "biuf":
        texts = pd.Series(column, dtype=str).fillna("").str.replace("\0", " ")
        return {"$": "text"}, "\0".join(texts.tolist()).encode()
    values, scale = np.asarray(column), 1
    if values.dtype.kind == "f":
        values = np.round(np.nan_to_num(values, nan=MISSING) * SCALES[0])
        scale = min(scale for scale in SCALES if not (values % (SCALES[0] // scale)).any())
        values //= SCALES[0] // scale
    absolute = _encode_zigzag(values.astype(np.int64))
    deltas = _encode_zigzag(np.diff(values.astype(np.int64), prepend=0))
    uses_deltas = bool(np.log1p(deltas).sum() < 0.8 * np.log1p(absolute).sum())
    integers = (deltas if uses_deltas else absolute).astype("<u4")
    byte_width = max(1, (int(integers.max(initial=0)).bit_length() + 7) // 8)
    # Byte shuffle: grouping the bytes by significance improves compression.
    planes = integers.view(np.uint8).reshape(-1, 4).T[:byte_width]
    return {"$": "numbers", "scale": scale, "delta": uses_deltas}, planes.tobytes()


def _encode_zigzag(values: np.ndarray) -> np.ndarray:
    """Map 0, -1, 1, -2... to 0, 1, 2, 3..."""
    return (values << 1) ^ (values >> 63)
