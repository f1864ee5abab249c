"""The views beside the player. Each is made as `View(session, parent)`, and does no work while hidden."""

from egoview.gui.views.clusters.panel import ClusterPanel
from egoview.gui.views.map.view import MapView
from egoview.gui.views.review.panel import ReviewPanel
from egoview.gui.views.similar import SimilarPanel
from egoview.gui.views.summary.panel import SummaryPanel

__all__ = ["ClusterPanel", "MapView", "ReviewPanel", "SimilarPanel", "SummaryPanel"]
