"""Seeds for the parts of a run."""

import hashlib


def derive_seed(seed: int, *purpose: str | int) -> int:
    """Return a seed from 1 to 2**31 - 1 that depends only on the run's seed and the purpose.

    Zero is left out because Infomap refuses it.

    >>> derive_seed(0, "infomap") == derive_seed(0, "infomap") != derive_seed(0, "layout")
    True
    """
    digest = hashlib.sha256("\0".join(map(str, (seed, *purpose))).encode()).digest()
    return int.from_bytes(digest[:8]) % (2**31 - 1) + 1
