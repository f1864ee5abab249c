"""The manual, installed as `egoview.docs` for the Help menu."""
