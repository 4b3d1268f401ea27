"""Rules, positions, tactics, symmetry and notation."""
