"""Figures. Each is drawn by one function, for the screen and for a file. Importing these loads matplotlib."""
