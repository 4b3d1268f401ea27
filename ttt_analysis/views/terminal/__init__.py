"""Results as rich tables and text. Boards are drawn in ASCII, so that any console can show them."""
