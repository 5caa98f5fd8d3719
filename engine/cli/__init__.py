"""The command line. Each command imports what it needs when it runs, so that `--help` and `check` answer at once."""

import sys

import typer

from components.errors import BadInput
from engine.cli import authoring, judging, playing

app = typer.Typer(
    help="Formicary: creatures that see, hear and think evolve. `formicary SCENE` plays a scene; try `formicary wolf`.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS = {
    "play": playing.play,
    "resume": playing.resume,
    "evaluate": judging.evaluate,
    "profile": judging.profile,
    "check": authoring.check,
    "list": authoring.list_scenes,
    "new": authoring.new,
    "schema": authoring.schema,
}
for _name, _command in COMMANDS.items():
    app.command(_name)(_command)


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 when done, 1 on a failure, 2 on bad input, and 130 when interrupted."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] not in (*COMMANDS, "-h", "--help"):
        arguments = ["play", *arguments]
    try:
        app(arguments, prog_name="formicary")
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except (OSError, MemoryError) as error:
        print(f"failed: {error or 'out of memory'}. What was saved before is whole.", file=sys.stderr)
        sys.exit(1)
