"""From footage to clusters: the pipeline, its cache and its result."""
