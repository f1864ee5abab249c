"""All that a report says of one track."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.assist import Estimate
from egoview.evaluation.steps import Labels
from egoview.labels import Answer
from egoview.reports.correction import SpotChecks
from egoview.reports.observed import Comparison, Observed


class Map(NamedTuple):
    positions: NDArray[np.float32]
    """(moments, 2), within [0, 1]."""
    labels: Labels


@dataclass(frozen=True)
class Findings:
    observed: Observed
    checks: SpotChecks | None = None
    map: Map | None = None
    comparisons: Sequence[Comparison] = ()
    """With each of its second codings."""
    answers: Sequence[Answer] = ()
    estimate: Estimate | None = None
    suggested: bool = False
    problems: Sequence[str] = ()
