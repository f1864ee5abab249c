"""A project's videos: adding and naming them, finding them again, and which project they belong to."""
