from collections import Counter
from typing import Annotated

import typer


def clean(dry_run: Annotated[bool, typer.Option("--dry-run", help="List them, and delete nothing.")] = False) -> None:
    """Delete the stored results that no run under results/ uses."""
    from rich.filesize import decimal

    from pipeline_steps.cache.cleaning import clean_store

    unused = clean_store(dry_run)
    for entry in unused:
        typer.echo(f"{decimal(entry.size):>10}  {entry.folder}")
    steps = ", ".join(f"{count} of {step}" for step, count in Counter(e.folder.parent.name for e in unused).items())
    freed = f"{'Would free' if dry_run else 'Freed'} {decimal(sum(entry.size for entry in unused))}: {steps}."
    typer.echo(freed if unused else "Every stored result is in use.", err=True)
