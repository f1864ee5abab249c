"""Colours for classes and clusters."""

import colorsys

_FIRST = (
    *("#4c8dd6", "#f0913a", "#4fb06d", "#e2595f", "#a07ad8", "#3dbdc2"),
    *("#e3c340", "#e583b8", "#a9795a", "#9cc653", "#6f77e0", "#8fa3b3"),
)
NOTHING_COLOUR = "#b9c0cb"
_GOLDEN_TURN = 0.381966


def colour_at(index: int) -> str:
    """The colour of the `index`th class or cluster, as #rrggbb. Dark text is readable on all of them."""
    if index < len(_FIRST):
        return _FIRST[index]
    lightness, saturation = ((0.74, 0.62), (0.55, 0.45), (0.65, 0.75))[index % 3]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, lightness, saturation)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
