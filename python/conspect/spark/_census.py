"""Exact counts of placed rows, reduced by Spark to what the report needs."""

import datetime
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from .. import _core
from .._calls import calling
from .._tables import Input
from ._rows import Roles

MOST_STRATA = 50_000
IS_ANSWER = "_conspect_status <= 1"  # placed or unplaced


def date_precision(sample: pa.Table, roles: Roles) -> int:
    """How many characters of a date the counts keep: the hour, the day or the month.

    The report has at most 36 periods between the 10th and the 98th percentile, so its unit is never finer.
    """
    dates = sorted(sample[roles.date].drop_null().to_pylist()) if roles.date else []
    if not dates:
        return len("2026-01-31")
    early, late = (datetime.datetime.fromisoformat(dates[len(dates) * rank // 100]) for rank in (10, 98))
    days = (late - early).days
    return len("2026-01" if days > 330 else "2026-01-31" if days > 4 else "2026-01-31 09")


def stratum_columns(roles: Roles, precision: int) -> list[Column]:
    when = F.substring(roles.cell(roles.date), 1, precision) if roles.date else F.lit("")
    return [column.alias(f"part{at}") for at, column in enumerate([when, *map(roles.cell, roles.compared)])]


def check_strata(frame: DataFrame, roles: Roles, precision: int) -> None:
    if not roles.date and not roles.compared:
        return
    if frame.select(stratum_columns(roles, precision)).distinct().limit(MOST_STRATA + 1).count() > MOST_STRATA:
        raise _core.InputError(
            f"the dates and compared columns make more than {MOST_STRATA:,} combinations, which is the limit; "
            "round or group their values, or compare fewer columns"
        )


def strata_input(strata: pa.Table, roles: Roles) -> Input:
    """One more, with no answer, has the latest date."""
    columns = {name: [""] * strata.num_rows for name in roles.text}
    columns |= {name: strata[f"part{at + 1}"].fill_null("").to_pylist() for at, name in enumerate(roles.compared)}
    columns = {name: [*cells, ""] for name, cells in columns.items()}
    if roles.date:
        columns[roles.date] = [
            *strata["earliest"].fill_null("").to_pylist(),
            max(strata["latest"].fill_null("").to_pylist()),
        ]
    return Input.of_columns(list(columns.items()))


def write_report(
    placed: DataFrame, roles: Roles, precision: int, themes: list[str], folder: Path, options: Mapping[str, Any]
) -> None:
    """`themes` are the ids that the rows' codings number."""
    statuses = {row[0]: row[1] for row in placed.groupBy("_conspect_status").count().collect()}
    parts = [f"part{at}" for at in range(1 + len(roles.compared))]
    date = roles.cell(roles.date) if roles.date else F.lit("")
    answers = placed.where(IS_ANSWER).select(
        F.struct(*stratum_columns(roles, precision)).alias("stratum"),
        date.alias("date"),
        F.col("_conspect_codings").alias("codings"),
    )
    totals = answers.groupBy("stratum").agg(
        F.count("*").alias("answers"),
        F.count_if(F.size("codings") == 0).alias("none"),
        F.min("date").alias("earliest"),
        F.max("date").alias("latest"),
    )
    by_coding = answers.select("stratum", F.explode("codings").alias("coding")).groupBy("stratum", "coding").count()
    strata = totals.select("stratum.*", "answers", "none", "earliest", "latest").orderBy(parts).toArrow()
    counted = by_coding.groupBy("stratum").agg(F.collect_list(F.array("coding", "count")).alias("counts"))
    lists = counted.select("stratum.*", F.flatten("counts").alias("counts")).toArrow()
    index_of = {tuple(row.values()): index for index, row in enumerate(strata.select(parts).to_pylist())}
    codings = [
        [index_of[tuple(row.values())], *pair]
        for row, counts in zip(lists.select(parts).to_pylist(), lists["counts"], strict=True)
        for pair in np.reshape(counts.values, (-1, 2)).tolist()
    ]
    sizes = [*zip(strata["answers"].to_pylist(), strata["none"].to_pylist(), strict=True), (0, 0)]
    with calling("summarize", options=options, source=strata_input(strata, roles)) as call:
        _core.report_census(call, folder / "project", folder, statuses, sizes, codings, themes)
