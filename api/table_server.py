"""Serving a table's dashboard, and shutting the table down afterwards."""

from collections.abc import Callable

from paigow.api.app import create_app
from paigow.api.auth.access import Access
from paigow.api.auth.users import HomeUsers
from paigow.api.http.server import ServerOptions, Site, run_site
from paigow.common.memory import limit_heap_growth
from paigow.rules.play.accounts import plan_payments
from paigow.rules.rulesets import RuleSet
from paigow.runtime.live.camera_setup import CameraSetup
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.ledger.ledger import Ledger


def serve_table(
    runtime: TableRuntime,
    rules: RuleSet,
    camera_setup: CameraSetup | None,
    options: ServerOptions,
    begin: Callable[[], None],
    page: str = "",
) -> None:
    """Serve until told to stop, then close the table and print who owes whom.

    `begin` opens the source, once the port is known to be free.
    """
    limit_heap_growth()
    site = Site(
        title="Dashboard",
        create_app=lambda users: create_app(runtime, rules, Access(users), camera_setup),
        users=HomeUsers(options.home),
        closing=runtime.closing,
        page=page,
    )
    run_site(site, options, begin)
    runtime.close()
    if runtime.ledger:
        _print_payments(runtime.ledger)
    if camera_setup:
        camera_setup.phone.close()


def _print_payments(ledger: Ledger) -> None:
    payments = plan_payments(dict(ledger.balances))
    if payments:
        print("The accounts as they stood:")
    for payment in payments:
        print(f"  {payment.describe()}")
