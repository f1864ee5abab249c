"""The SQLite file that holds all that the user did."""
