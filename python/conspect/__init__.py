"""Turns a pile of text into its themes, a cited summary of each and a summary of the whole.

analysis = conspect.analyze(frame, text="review")
analysis.themes, analysis.documents, analysis.summary
"""

from typing import TYPE_CHECKING

from ._analysis import Analysis, analyze, load
from ._core import Error, InputError
from ._core import version as __version__
from ._jobs import (
    download_models,
    embed,
    evaluate,
    fit_distribution,
    inspect,
    list_models,
    merge_distributions,
    sample_distribution,
    summarize,
)
from ._summary import Matches, Sentence, Source, Summary

if TYPE_CHECKING:
    from ._estimator import ThemeModel as ThemeModel

__all__ = [
    "Analysis",
    "Error",
    "InputError",
    "Matches",
    "Sentence",
    "Source",
    "Summary",
    "__version__",
    "analyze",
    "download_models",
    "embed",
    "evaluate",
    "fit_distribution",
    "inspect",
    "list_models",
    "load",
    "merge_distributions",
    "sample_distribution",
    "summarize",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        if name != "ThemeModel":
            raise AttributeError(f"module 'conspect' has no attribute {name!r}")
        from ._tables import require

        require("sklearn", "ThemeModel", extra="sklearn")
        from ._estimator import ThemeModel

        return ThemeModel
