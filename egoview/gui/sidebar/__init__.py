"""The lists of videos and of labels, with their commands."""
