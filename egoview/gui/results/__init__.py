"""Time, count and mean length per label and video."""
