"""A progress bar on standard error."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from paigow.commands.verbose import is_debug_log_enabled


def progress_bar(*, transient: bool) -> Progress:
    """Make a progress bar. A transient one is drawn only on a terminal, and erased when done."""
    console = Console(stderr=True)
    can_redraw = console.is_terminal and not is_debug_log_enabled()  # log lines would break it up
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=transient,
        disable=transient and not can_redraw,
    )
