"""Two engines that give every position its value, behind one `Solution` interface."""
