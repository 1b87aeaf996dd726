"""The MT method: the unit space, its limit, and item selection."""
