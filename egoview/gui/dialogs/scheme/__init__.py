"""The editor of a track's scheme."""
