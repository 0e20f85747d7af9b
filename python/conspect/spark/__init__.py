"""Themes for a corpus that is past one machine. The package must be installed on the executors too."""

from .._tables import require

for module in ("pyspark", "pyarrow", "pandas"):
    require(module, "conspect.spark", extra="spark")

from ._driver import analyze, assign  # noqa: E402

__all__ = ["analyze", "assign"]
