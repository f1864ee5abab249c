"""The labels' own colours, made lighter or darker where a colour-blind reader could not tell them apart."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from numpy.typing import NDArray

from egoview.labels import LabelClass

Floats = NDArray[np.float64]

# Normal vision, then protanopia, deuteranopia and tritanopia after Machado, Oliveira and Fernandes (2009).
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
        [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
    ]
)
# The two steps from linear RGB to Oklab, in which equal distances look about equal.
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
_DISTINCT = 0.08
"""In Oklab: about four times the least difference that can be seen."""
_SHIFTS = np.array(sorted(np.arange(-12, 10) / 20, key=abs))
"""How far a colour may go towards black (-1) or white (1), the least change first."""


def distinct_colours(classes: Sequence[LabelClass]) -> dict[str, str]:
    """By label. Each keeps its hue, so that it is still known from the timeline, and changes as little as it can."""
    colours, taken = {}, np.zeros((0, len(_VISIONS), 3))
    for label in classes:
        own, shifts = np.array(to_rgb(label.colour or "grey")), _SHIFTS[:, None]
        shades = np.where(shifts < 0, own * (1 + shifts), own + (1 - own) * shifts)
        seen = as_seen(shades)
        nearest = np.linalg.norm(seen[:, None] - taken, axis=-1).min(axis=(1, 2), initial=_DISTINCT)
        best = int(nearest.argmax())
        colours[label.name], taken = to_hex(tuple(shades[best])), np.concatenate([taken, seen[best : best + 1]])
    return colours


def as_seen(colours: Floats) -> Floats:
    """From (n, 3) in sRGB to (n, kinds of vision, 3) in Oklab."""
    linear = np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(np.einsum("vij,nj->nvi", _VISIONS, linear).clip(0, 1) @ _CONES.T) @ _OKLAB.T)
