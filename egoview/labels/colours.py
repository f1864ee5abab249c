"""Colours for labels, and for clusters that have no name."""

import colorsys

_FIRST = (
    *("#4c8dd6", "#f0913a", "#4fb06d", "#e2595f", "#a07ad8", "#3dbdc2"),
    *("#e3c340", "#e583b8", "#b8773f", "#9cc653", "#6f77e0", "#d062d8"),
)
NOTHING_COLOUR = "#b9c0cb"
_GOLDEN_TURN = 0.381966


def colour_at(index: int) -> str:
    """The colour of the `index`th label, as #rrggbb. Dark text is readable on all of them."""
    if index < len(_FIRST):
        return _FIRST[index]
    lightness, saturation = ((0.72, 0.75), (0.55, 0.55), (0.65, 0.75))[index % 3]
    return _hex(index * _GOLDEN_TURN, lightness, saturation)


def muted_colour_at(index: int) -> str:
    """For what is not a label, such as a cluster without a name. Each is greyer than any colour of `colour_at`."""
    # Hues five, eight or thirteen steps apart are close, and a cycle of three gives those another lightness.
    lightness, saturation = ((0.62, 0.23), (0.73, 0.30), (0.51, 0.17))[index % 3]
    return _hex(0.08 + index * _GOLDEN_TURN, lightness, saturation)


def _hex(hue: float, lightness: float, saturation: float) -> str:
    return "#" + "".join(
        f"{round(255 * channel):02x}" for channel in colorsys.hls_to_rgb(hue % 1, lightness, saturation)
    )
