"""Serving a table's dashboard, and putting its things away afterwards."""

from collections.abc import Callable

from paigow.api.app import create_app
from paigow.api.auth.access import Access
from paigow.api.auth.users import HomeUsers
from paigow.api.http.server import Network, Site, run_site
from paigow.rules.play.accounts import who_pays_whom
from paigow.rules.rulesets import RuleSet
from paigow.runtime.camera_setup import Rig
from paigow.runtime.memory import keep_frames_off_the_heap
from paigow.runtime.table_runtime import Board


def serve(
    board: Board,
    rules: RuleSet,
    rig: Rig | None,
    network: Network,
    begin: Callable[[], None],
    page: str = "",
) -> None:
    """`begin` opens the source, once the port is known to be free."""
    keep_frames_off_the_heap()
    site = Site(
        "Dashboard",
        lambda users: create_app(board, rules, Access(users), rig),
        HomeUsers(network.home),
        board.closing,
        page,
    )
    run_site(site, network, begin)
    board.close()
    if board.book and (payments := who_pays_whom(dict(board.book.balances))):
        print("\n  ".join(["The accounts as they stood:", *(each.describe() for each in payments)]))
    if rig:
        rig.phone.close()
