"""The game as static HTML and CSS."""
