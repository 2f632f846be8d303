"""Read one tongue photo: find the tongue, outline it, and describe eleven features of how it looks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tongue_demo.errors import NoTongueFound, PhotoError, UnreadablePhoto, WeightsError

if TYPE_CHECKING:
    from tongue_demo.pipeline.analyzer import Analyzer, analyze
    from tongue_demo.pipeline.result import Analysis, Reading

__all__ = [
    "Analysis",
    "Analyzer",
    "NoTongueFound",
    "PhotoError",
    "Reading",
    "UnreadablePhoto",
    "WeightsError",
    "analyze",
]
_MODULES = {"Analyzer": "analyzer", "analyze": "analyzer", "Analysis": "result", "Reading": "result"}


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, which `tongue-demo --help` and the first page should not wait for.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.pipeline.{_MODULES[name]}"), name)
