"""Icons and style sheets, installed as `egoview.resources`."""
