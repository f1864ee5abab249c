"""Time budgets, agreement and figures, as a paper needs them."""
