"""Moments like the playhead's, to tick and label together."""
