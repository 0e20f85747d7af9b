"""A Spark table's columns in their parts, and bounded samples of its rows."""

import functools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DateType, StringType, TimestampNTZType, TimestampType

from .. import _core
from .._options import Names
from .._tables import Input, frame_columns, to_cells
from ._executor import ADDED, Model, place

KEY = "_conspect_key"
SHARES = 1 << 40


def named(name: str) -> Column:
    """The column, though its name may hold a dot."""
    return F.col("`" + name.replace("`", "``") + "`")


def as_names(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def find_column(frame: DataFrame, name: str, option: str) -> str:
    found = [own for own in frame.columns if own == name] or [
        own for own in frame.columns if own.casefold() == name.casefold()
    ]
    if len(found) != 1:
        raise _core.InputError(f"`{option}`: {name!r} is not one column of the table, which has {frame.columns}")
    return str(found[0])


def without_clashes(frame: DataFrame) -> tuple[DataFrame, dict[str, str]]:
    """As in documents.csv, a column with a name that Conspect needs gets a suffix. Also gives the new names."""
    renamed = {name: name for name in frame.columns}
    for name in frame.columns:
        taken = {*ADDED, KEY} | {other.casefold() for other in frame.columns if other != name}
        while name.casefold() in (*ADDED, KEY) and renamed[name].casefold() in taken:
            renamed[name] += "_input"
    return frame.toDF(*(renamed[name] for name in frame.columns)), renamed


def map_batches(frame: DataFrame, work: Callable[..., Any], text: Sequence[str], schema: Any) -> DataFrame:
    """Columns go by their numbers, as `mapInArrow` fails on a name with a dot."""
    numbered = frame.toDF(*(f"column{at}" for at in range(len(frame.columns))))
    with warnings.catch_warnings():  # Arrow's batches never pass through pandas
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)
        return numbered.mapInArrow(functools.partial(work, text=[frame.columns.index(name) for name in text]), schema)


def place_rows(frame: DataFrame, model: Model, text: Sequence[str], with_mentions: bool) -> DataFrame:
    wider = frame.select("*", *(F.lit(None).cast(kind).alias(name) for name, kind in ADDED.items()))
    schema = wider.toDF(*(f"column{at}" for at in range(len(frame.columns))), *ADDED).schema
    work = functools.partial(place, model=model, with_mentions=with_mentions)
    return map_batches(frame, work, text, schema).toDF(*wider.columns)


@dataclass(frozen=True)
class Roles:
    """The names of the columns that the analysis reads."""

    text: list[str]
    id: str | None = None
    date: str | None = None
    compared: tuple[str, ...] = ()
    others: tuple[str, ...] = ()

    def check(self, frame: DataFrame) -> None:
        for name in self.text:
            if not isinstance(frame.schema[name].dataType, StringType):
                raise _core.InputError(f"`text`: {name!r} does not hold strings; cast it, or name another column")
        kinds = (DateType, TimestampType, TimestampNTZType, StringType)
        if self.date and not isinstance(frame.schema[self.date].dataType, kinds):
            raise _core.InputError(f"`date`: {self.date!r} does not hold dates; convert it, as with to_timestamp")

    @property
    def names(self) -> list[str]:
        all_names = (self.id, *self.text, self.date, *self.compared, *self.others)
        return list({name: None for name in all_names if name})

    def cell(self, name: str) -> Column:
        """As text. A time is as the session's zone shows it."""
        if name == self.date:
            return F.date_format(named(name).try_cast("timestamp"), "yyyy-MM-dd HH:mm:ss").alias(name)
        return F.make_valid_utf8(named(name).cast("string")).alias(name)

    def cells(self, frame: DataFrame, *more: str) -> DataFrame:
        """Each row's cells, with a key that orders rows at random, however they are partitioned."""
        cells = [self.cell(name) for name in self.names]
        return frame.select(*cells, F.xxhash64(*cells).alias(KEY), *more)

    @property
    def length(self) -> Column:
        return sum((F.coalesce(F.octet_length(F.trim(named(name))), F.lit(0)) for name in self.text), F.lit(0))


def share_of(rows: DataFrame, share: float) -> DataFrame:
    return rows if share >= 1 else rows.where(F.pmod(F.col(KEY), F.lit(SHARES)) < int(share * SHARES))


def first_rows(rows: DataFrame, count: int, *order: Column) -> pa.Table:
    return rows.orderBy(*order, KEY).limit(count).toArrow()


def without(rows: DataFrame, taken: Sequence[pa.Table]) -> DataFrame:
    keys = rows.sparkSession.createDataFrame(
        pa.table({KEY: pa.chunked_array([part for table in taken for part in table[KEY].chunks], pa.int64())})
    )
    return rows.join(F.broadcast(keys), KEY, "left_anti")


def as_input(table: Any, roles: Roles, name: str) -> Input:
    return Input.of_columns(to_cells(frame_columns(table.select(roles.names))), name)
