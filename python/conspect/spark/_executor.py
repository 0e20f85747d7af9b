"""What runs on the executors."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import SparkFiles

from .. import _core
from .._analysis import Analysis
from .._calls import calling
from .._jobs import fit_distribution, merge_distributions
from .._tables import Input, to_cells, values_of

MODEL_SUFFIXES = (".json", ".safetensors", ".txt")
#: What placing adds to each row, with Spark's types. Only the first four reach the user.
ADDED = {
    "theme_id": "string",
    "theme": "string",
    "fit": "double",
    "note": "string",
    "_conspect_status": "int",
    "_conspect_fit": "float",
    "_conspect_alert": "float",
    "_conspect_codings": "array<bigint>",
}

# A worker process serves many tasks, and keeps the latest model open.
open_assigners: dict[str, _core.Assigner] = {}


@dataclass(frozen=True)
class Model:
    """A project's themes and its encoder, as files in a broadcast."""

    files: Any
    token: str
    #: The encoder's folder among the files, if there is one.
    encoder: str | None
    #: By a theme's id.
    names: dict[str, str]
    threads: int

    @staticmethod
    def broadcast(analysis: Analysis, context: Any) -> "Model":
        with (
            tempfile.TemporaryDirectory(prefix="conspect-") as scratch,
            calling("assign", analysis.folder, "-", options=analysis._options()) as call,
        ):
            encoders = _core.export_model(call, Path(scratch))
            files = {"conspect.db": Path(scratch, "conspect.db").read_bytes()}
        encoder = "encoder/" + analysis.result["method"]["model"].rpartition("/")[2] if encoders else None
        for folder in encoders:
            for path in (*folder.glob("*"), *folder.glob("*/config.json")):
                if path.suffix in MODEL_SUFFIXES:
                    files[f"{encoder}/{path.relative_to(folder)}"] = path.read_bytes()
        token = hashlib.sha256(files["conspect.db"]).hexdigest()[:32]
        names = {theme["id"]: theme["name"] for theme in analysis.result["themes"]}
        threads = int(context.getConf().get("spark.task.cpus", "1"))
        return Model(context.broadcast(files), token, encoder, names, threads)

    def unpack(self) -> Path:
        """Once for each executor, into a folder that Spark removes."""
        folder = Path(SparkFiles.getRootDirectory(), f"conspect-{self.token}").absolute()
        if folder.exists():
            return folder
        pending = Path(tempfile.mkdtemp(dir=folder.parent))
        for name, content in self.files.value.items():
            (pending / name).parent.mkdir(parents=True, exist_ok=True)
            (pending / name).write_bytes(content)
        try:
            os.rename(pending, folder)
        except OSError:  # another worker came first
            shutil.rmtree(pending)
        return folder

    def options(self) -> dict[str, Any]:
        encoder = self.encoder and self.unpack() / self.encoder
        return {"embedding_model": encoder, "threads": self.threads, "quiet": True}


def read_batch(batch: pa.RecordBatch, text: Sequence[int]) -> tuple[Input, list[str]]:
    """The texts alone, and their columns' names."""
    columns = to_cells((f"text {at}", values_of(batch.column(at))) for at in text)
    return Input.of_columns(columns), [name for name, _ in columns]


def place(
    batches: Iterable[pa.RecordBatch], model: Model, text: Sequence[int], with_mentions: bool
) -> Iterator[pa.RecordBatch]:
    for batch in (batch for batch in batches if batch.num_rows > 0):
        source, names = read_batch(batch, text)
        with calling("assign", model.unpack(), options=model.options() | {"text": names}, source=source) as call:
            if model.token not in open_assigners:
                open_assigners.clear()
                open_assigners[model.token] = _core.Assigner(call)
            placed = open_assigners[model.token].place(call, with_mentions)
        levels, fits = placed.levels, placed.fits
        ids = [None if theme is None else levels[theme] for theme in placed.themes]
        added = [
            pa.array(ids, pa.string()),
            pa.array([theme and model.names[theme] for theme in ids], pa.string()),
            pa.array([round(fit, 2) if theme else None for theme, fit in zip(ids, fits, strict=True)], pa.float64()),
            pa.array([note or None for note in placed.notes], pa.string()),
            pa.array(placed.statuses, pa.int32()),
            pa.array(fits, pa.float32()),
            pa.array(placed.alerts, pa.float32()),
            pa.array(placed.codings, pa.list_(pa.int64())),
        ]
        yield pa.RecordBatch.from_arrays([*batch.columns, *added], [*batch.schema.names, *ADDED])


def merge_moments(first: bytes, second: bytes) -> bytes:
    with tempfile.TemporaryDirectory(prefix="conspect-") as scratch:
        Path(scratch, "first").write_bytes(first)
        Path(scratch, "second").write_bytes(second)
        merge_distributions([Path(scratch, "first"), Path(scratch, "second")], Path(scratch, "both"))
        return Path(scratch, "both").read_bytes()


def gather_moments(batches: Iterable[pa.RecordBatch], model: Model, text: Sequence[int]) -> Iterator[pa.RecordBatch]:
    """One saved distribution for a partition, unless it is empty."""
    merged = b""
    for batch in (batch for batch in batches if batch.num_rows > 0):
        source, names = read_batch(batch, text)
        with tempfile.TemporaryDirectory(prefix="conspect-") as scratch:
            fit_distribution(source, Path(scratch, "shard"), text=names, join=len(names) > 1, **model.options())
            shard = Path(scratch, "shard").read_bytes()
        merged = merge_moments(merged, shard) if merged else shard
    if merged:
        yield pa.RecordBatch.from_pydict({"moments": [merged]})
