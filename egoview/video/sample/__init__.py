"""Synthetic first-person footage with known labels, for the demo and the tests."""

from egoview.video.sample.film import write_labels, write_sample

__all__ = ["write_labels", "write_sample"]
