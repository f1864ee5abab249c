"""Dialogs. Each is opened without a nested event loop, and calls back."""
