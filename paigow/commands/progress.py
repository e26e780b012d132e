"""A progress bar on standard error."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def progress_bar(*, transient: bool) -> Progress:
    """Make a progress bar. A transient one is drawn only on a terminal, and erased when done."""
    console = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=transient,
        disable=transient and not console.is_terminal,
    )
