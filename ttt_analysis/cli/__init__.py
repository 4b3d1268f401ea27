"""The commands: parse or prompt, call, show."""
