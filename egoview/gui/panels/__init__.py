"""The parts of the window around the timeline and the views."""
