"""The default method: the paper's networks, with a row for every moment."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d

from egoview.clip import STEPS_PER_MOMENT
from egoview.learn.model import Codes
from egoview.learn.paper import PaperModel
from egoview.progress import Tick


class DefaultModel(PaperModel):
    sample_seconds = 120.0

    def embed(self, codes: Sequence[Codes], tick: Tick) -> Codes:
        moments = [np.array(stretch[1::STEPS_PER_MOMENT], np.float32) for stretch in codes]
        rows = torch.from_numpy(np.concatenate([gaussian_filter1d(stretch, 3, axis=0) for stretch in moments]))
        streams = (rows - rows.mean(0)).unflatten(1, (len(self.streams), -1))
        tick("Describing each moment", 1, 1)
        return torch.nn.functional.normalize(streams, dim=2).flatten(1).half().numpy()

    def _steps(self, usual: int) -> int:
        return super()._steps(usual // 10)
