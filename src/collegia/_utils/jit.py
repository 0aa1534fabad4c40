"""numba's disk cache, for functions that use code or constants from another module.

`njit(cache=True)` checks only the file that defines a function, although the machine code also
contains the functions that it calls and the values of the globals that it reads.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.extending import is_jitted


def cached_njit[F: Callable[..., Any]](**options: Any) -> Callable[[F], F]:
    """Return `njit(cache=True, **options)`, with a cache key that covers every global in use."""

    def decorate(function: F) -> F:
        dispatcher: Any = njit(**options)(function)
        # numba has no public way to extend the key.
        dispatcher._cache = _DependencyCache(function)
        return cast(F, dispatcher)

    return decorate


class _DependencyCache(FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        digest = hashlib.sha256(b"".join(_serialize_globals(self._py_func, set()))).hexdigest()
        return *super()._index_key(sig, codegen), digest


def _serialize_globals(function: Any, visited: set[Any]) -> Iterator[bytes]:
    """Yield the value of each constant that `function` reads, and the source file of other globals.

    numba functions are followed recursively.
    """
    visited.add(function)
    for name in sorted(_collect_names(function.__code__) & function.__globals__.keys()):
        value = function.__globals__[name]
        if is_jitted(value):
            value = value.py_func
            if value not in visited:
                yield from _serialize_globals(value, visited)
        if not callable(value) and not isinstance(value, ModuleType):
            yield pickle.dumps(value)
        elif source := getattr(inspect.getmodule(value), "__file__", None):
            yield Path(source).read_bytes()


def _collect_names(code: CodeType) -> set[str]:
    nested = (_collect_names(item) for item in code.co_consts if isinstance(item, CodeType))
    return set(code.co_names).union(*nested)
