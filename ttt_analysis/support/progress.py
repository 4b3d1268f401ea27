"""How long work reports to whoever is watching."""


class Progress:
    """Ignores every report. The command line passes a subclass that draws them."""

    def begin(self, task: str, total: int | None = None) -> None:
        """A new stage starts, of `total` steps if that is known."""

    def advance(self, steps: int = 1) -> None:
        """May be called from any thread."""

    def note(self, text: str) -> None:
        """Something that the user should read now."""


SILENT = Progress()
