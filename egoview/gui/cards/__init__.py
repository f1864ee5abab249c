"""A card per cluster, to look at and name."""
