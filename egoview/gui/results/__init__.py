"""The Results step: time budgets, agreement and figures."""
