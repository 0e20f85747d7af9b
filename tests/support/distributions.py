"""Reads and writes the files of `conspect distribution`, as docs/vec2summ.md describes them."""

import numpy as np

HEADER_BYTES = 1024


def read_distribution(path):
    """The count, the mean and the covariance."""
    dimensions, count = map(int, path.read_bytes()[:HEADER_BYTES].decode().split("\n")[3:5])
    rows = np.fromfile(path, "<f8", offset=HEADER_BYTES).reshape(dimensions + 1, dimensions)
    return count, rows[0], rows[1:]


def replace_mean(path, mean):
    with path.open("r+b") as file:
        file.seek(HEADER_BYTES)
        file.write(np.asarray(mean, "<f8").tobytes())
