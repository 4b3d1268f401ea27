"""The list of commands."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from ttt_analysis import __version__
from ttt_analysis.cli import auditing, explaining, output, playing, publishing, solving
from ttt_analysis.cli.options import with_flag_groups
from ttt_analysis.support.errors import InputError

_COMMANDS: dict[str, tuple[Callable[..., None], dict[str, Any]]] = {
    "solve": (solving.solve, {}),
    "audit-ai": (auditing.audit_ai, {"epilog": auditing.AI_LIST}),
    "compare": (auditing.compare, {}),
    "explain": (explaining.explain, {"context_settings": {"ignore_unknown_options": True}}),
    "review": (explaining.review, {}),
    "report": (publishing.report, {}),
    "export": (publishing.export, {}),
    "site": (publishing.site, {}),
    "play": (playing.play, {}),
    "verify": (solving.verify, {}),
}


def build_app(wanted: str | None = None) -> typer.Typer:
    """Typer takes milliseconds over each command, so the others are left out when one is `wanted`."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="rich")
    app.callback()(_root)
    for name, (command, settings) in _COMMANDS.items():
        if wanted == name or wanted not in _COMMANDS:
            app.command(name, **settings)(_guarded(command))
    store = typer.Typer(
        no_args_is_help=True, help="List or remove stored solutions.\n\nExample: ttt-analyze store list"
    )
    store.command("list")(_guarded(solving.list_store))
    store.command("remove")(_guarded(solving.remove))
    app.add_typer(store, name="store")
    return app


def _print_version(asked: bool) -> None:
    if asked:
        output.say(f"ttt-analyze {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Prove a tic-tac-toe AI unbeatable, or list every way to beat it.

    Example: ttt-analyze audit-ai my_game.py
    """


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**values: Any) -> None:
        try:
            with output.verdict_survives_closed_pipe():
                command(**values)
        except InputError as error:
            output.note(f"Error: {error}")
            raise typer.Exit(2) from None
        except KeyboardInterrupt:
            output.note("Stopped.")
            raise typer.Exit(130) from None

    return with_flag_groups(run)
