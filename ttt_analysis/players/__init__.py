"""Position in, distribution over moves out: built-in AIs and adapters for foreign ones."""
