"""The timeline: all videos end to end, with a filmstrip, the clusters and a row per track."""
