"""A frame-exact video player, and the panel that shows it."""
