"""The table of actions."""
