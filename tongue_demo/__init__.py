"""Read one tongue photo: find the tongue, outline it, and describe eleven features of how it looks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tongue_demo.errors import NoTongueFound, PhotoError, UnreadablePhoto, WeightsError

if TYPE_CHECKING:
    from tongue_demo.pipeline.analyzer import Analyzer, analyze
    from tongue_demo.pipeline.marks import Mark
    from tongue_demo.pipeline.readings import Reading
    from tongue_demo.pipeline.result import Analysis

__all__ = [
    "Analysis",
    "Analyzer",
    "Mark",
    "NoTongueFound",
    "PhotoError",
    "Reading",
    "UnreadablePhoto",
    "WeightsError",
    "analyze",
]
_MODULES = {"Analyzer": "analyzer", "analyze": "analyzer", "Analysis": "result", "Reading": "readings", "Mark": "marks"}


def __getattr__(name: str) -> Any:
    # `tongue-demo --help` should not wait for the pipeline's libraries.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.pipeline.{_MODULES[name]}"), name)
