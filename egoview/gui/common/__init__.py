"""What the things on screen share: widgets, painting, key routing, the theme and worker threads."""
