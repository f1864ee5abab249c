"""One reader for all tables. A table is its rows and a `TableMapping`, which says what they mean.

`finding` locates the header and rows in a text or a sheet. `presets` has the mappings of known tools, and `proposing`
fills in what is still open from the `columns`' headings and content. `reader` turns the rows into actions.
"""
