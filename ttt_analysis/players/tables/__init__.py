"""AIs that are stored tables of moves or values."""
