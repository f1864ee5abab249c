"""Questions, spot checks and accepting suggestions."""
