"""The Teach step: questions, spot checks and accepting suggestions."""
