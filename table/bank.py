"""Who banks a round, and with which pile. Neither can be seen, so both are counted."""

from collections import Counter
from dataclasses import dataclass, field

from paigow.rules import Tile
from paigow.rules.hands import surplus
from paigow.table.layout import Table

_RESHUFFLED_FACES = 3  # one or two too many may be misreads or foreign tiles


@dataclass(frozen=True, slots=True)
class Turn:
    banker: str
    pile: int = 1
    shuffles: int = 0  # that this banker has finished
    first_pile: Counter[Tile] = field(default_factory=Counter)
    players: frozenset[str] = frozenset()  # who has played under this banker

    def was_reshuffled(self, faces: Counter[Tile]) -> bool:
        """These cannot be the rest of the first pile's set, so a round went uncounted."""
        too_many = surplus((self.first_pile + faces).elements()).keys() - surplus(faces.elements())
        return len(too_many) >= _RESHUFFLED_FACES

    def following(self, table: Table, players: frozenset[str], faces: Counter[Tile]) -> "Turn":
        """After a round in which `players` showed `faces`."""
        rules, played = table.rules, self.players | players
        if self.pile < rules.piles:
            return Turn(self.banker, self.pile + 1, self.shuffles, faces, played)
        after = Turn(self.banker, 1, self.shuffles + 1, players=played)
        if after.shuffles >= rules.shuffles_per_bank:
            names = table.seat_names
            start = names.index(self.banker) + 1
            heirs = (name for name in names[start:] + names[:start] if name in played)
            # A bank that does not rotate goes back to the house.
            after = Turn(next(heirs, self.banker) if rules.bank == "rotates" else table.banker)
        return after.following(table, players, faces) if self.was_reshuffled(faces) else after
