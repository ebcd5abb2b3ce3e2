"""The `faithsum` command. Commands import their libraries when called, so `--help` is instant."""

import importlib
import io
import pkgutil
import sys
import traceback
from typing import Annotated

import typer

from faithsum import commands
from pipeline_steps.errors import UserError
from pipeline_steps.startup import claim_process

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"faithsum {version('faithsum')}")
        raise typer.Exit


@app.callback()
def faithsum(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Train and evaluate summarizers that stay true to their source."""


for module in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name))


def main() -> None:
    claim_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a locale may lack a letter of the user's text
    try:
        app()
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        traceback.print_exc()
        sys.exit(2)  # 1 is `check`'s verdict
