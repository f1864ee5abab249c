"""Counting how two labellings coincide, and naming clusters after true classes."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from egoview.errors import InputError
from egoview.evaluation.steps import UNLABELLED, Labels

Matching = Literal["hungarian", "greedy"]
Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]
"""Rows and columns of a table of counts, matched one to one."""


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts[i, j]` steps are of class `true[i]` and were given `guessed[j]`."""

    true: tuple[Any, ...]
    guessed: tuple[Any, ...]
    counts: NDArray[np.int64]


def confusion(true: Labels, guessed: Labels) -> Confusion:
    """Count the pairs in two (steps,) arrays of names or numbers."""
    (row_names, rows), (column_names, columns) = numbered(true), numbered(guessed)
    shape = len(row_names), len(column_names)
    counts = np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)
    return Confusion(row_names, column_names, counts)


def numbered(labels: Labels) -> tuple[tuple[Any, ...], NDArray[np.intp]]:
    """The distinct labels in order, and each step's index among them. Far quicker than np.unique on text."""
    values = labels.tolist()
    index = {name: number for number, name in enumerate(sorted(set(values)))}
    return tuple(index), np.fromiter(map(index.__getitem__, values), np.intp, len(values))


def f1_table(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """The F1 that each class (row) would get from each cluster (column)."""
    sizes = counts.sum(axis=1, keepdims=True) + counts.sum(axis=0, keepdims=True)
    return np.asarray(2 * counts / np.maximum(sizes, 1), dtype=np.float64)


def greedy_pairs(counts: NDArray[np.int64]) -> Pairs:
    """The paper's matching: fix the free class and cluster with the highest F1, and repeat."""
    free = f1_table(counts)
    rows, columns = np.empty((2, min(counts.shape)), np.intp)
    for pair in range(len(rows)):
        rows[pair], columns[pair] = divmod(int(free.argmax()), free.shape[1])
        free[rows[pair]] = free[:, columns[pair]] = -1
    return rows, columns


def match(true: Labels, clusters: Labels, matching: Matching = "hungarian") -> dict[Any, Any]:
    """The class that each cluster stands for, one to one. Clusters beyond the number of classes get none."""
    from scipy.optimize import linear_sum_assignment

    if matching not in ("hungarian", "greedy"):
        raise InputError(f"The matching must be hungarian or greedy, not {matching!r}.")
    table = confusion(true, clusters)
    real = [column for column, name in enumerate(table.guessed) if name != UNLABELLED]
    counts = table.counts[:, real]
    rows, columns = linear_sum_assignment(counts, maximize=True) if matching == "hungarian" else greedy_pairs(counts)
    return {table.guessed[real[column]]: table.true[row] for row, column in zip(rows, columns, strict=True)}


def renamed(clusters: Labels, names: dict[Any, Any]) -> Labels:
    return np.array([names.get(cluster, UNLABELLED) for cluster in clusters.tolist()], dtype=object)
