"""The engine for large boards: whole matrices of positions at a time, in NumPy."""
