"""The 2D map, with a dot per moment."""
