"""The guided pass through the draft."""
