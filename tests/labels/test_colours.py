import colorsys

from egoview.labels.colours import colour_at, muted_colour_at
from egoview.options import MAX_CLUSTERS


def saturation(colour):
    return colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(colour[1:])))[2]


def test_each_cluster_has_its_own_colour_which_is_greyer_than_any_labels():
    clusters, labels = (list(map(palette, range(MAX_CLUSTERS))) for palette in (muted_colour_at, colour_at))
    assert len(set(clusters)) == MAX_CLUSTERS
    assert max(map(saturation, clusters)) < min(map(saturation, labels))
