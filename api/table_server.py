"""Serving a table's dashboard, and putting its things away afterwards."""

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


def serve_table(
    board: TableRuntime,
    rules: RuleSet,
    rig: CameraSetup | None,
    network: ServerOptions,
    begin: Callable[[], None],
    page: str = "",
) -> None:
    """`begin` opens the source, once the port is known to be free."""
    limit_heap_growth()
    site = Site(
        "Dashboard",
        lambda users: create_app(board, rules, Access(users), rig),
        HomeUsers(network.home),
        board.closing,
        page,
    )
    run_site(site, network, begin)
    board.close()
    if board.ledger and (payments := plan_payments(dict(board.ledger.balances))):
        print("\n  ".join(["The accounts as they stood:", *(each.describe() for each in payments)]))
    if rig:
        rig.phone.close()
