"""The state of play as pages are sent it, and the part of that which players may see."""

from paigow.common.json_types import Json
from paigow.table.session.session import Session


def state_of_play(session: Session | None) -> Json:
    if session is None:
        nothing = dict.fromkeys(("banker", "pile", "round", "evening"))
        return nothing | {"areas": [], "piles": 1, "holds": [], "cleared": True}
    game = session.game
    return {
        "areas": [{"seat": seat.name, "area": seat.area} for seat in game.table.seats],
        "piles": game.table.rules.piles,
        "banker": game.turn.banker,
        "pile": game.turn.pile,
        "holds": [hold.to_json() for hold in sorted(game.holds, key=str)],
        "round": session.report and session.report.to_json(),
        "cleared": not game.round_is_on_table,
        "evening": session.to_json(),
    }


def state_for_players(state: Json) -> Json:
    """The camera may catch a hand being looked at, so only compared tiles are given out."""
    report = state["round"]
    if report:
        seats = [_seat_for_players(seat) for seat in report["seats"]]
        banker = _hands(report["banker"], shown=any(seat["high"] for seat in seats))
        report = report | {"banker": banker, "seats": seats, "alerts": []}
    evening = state["evening"]
    if evening:
        entries = {key: _page_for_players(evening[key]) for key in ("coming", "latest")}
        evening = entries | {key: evening[key] for key in ("paused", "checking", "house")}
    return state | {
        "round": report,
        "problem": None,
        "evidence": None,
        "pit": None,
        "evening": evening,
    }


def _page_for_players(entry: Json | None) -> Json | None:
    """Names, dice and rulings, but nobody's money."""
    if entry is None:
        return None
    seats = [
        {key: s[key] for key in ("seat", "player", "outcome", "ruled")} for s in entry["seats"]
    ]
    return {key: entry[key] for key in ("round", "banker", "co_bank", "dice", "first", "void")} | {
        "seats": seats
    }


def event_for_players(kind: str, fields: Json) -> Json | None:
    if kind == "outcome":
        banker = _hands(fields["banker"], shown=bool(fields["high"]))
        return _seat_for_players(fields) | {"round": fields["round"], "banker": banker}
    return None if kind in ("alert", "tap") else fields


def _seat_for_players(seat: Json) -> Json:
    judged = {key: seat[key] for key in ("high", "low", "outcome", "why") if key in seat}
    return _hands(seat, shown=bool(seat["high"])) | judged


def _hands(seat: Json, *, shown: bool) -> Json:
    return {"seat": seat["seat"], "groups": seat["groups"] if shown else []}
