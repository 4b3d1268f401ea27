"""Errors, files, wording and progress: what every layer shares, with no knowledge of the game."""
