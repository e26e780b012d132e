"""Who banks a round, and with which pile. Neither can be seen, so both are counted."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from paigow.rules import Tile
from paigow.rules.hands import find_surplus_faces
from paigow.table.layout.table import Table

_RESHUFFLED_FACES = 3  # one or two too many may be misreads or foreign tiles


@dataclass(frozen=True, slots=True)
class Turn:
    banker: str
    pile: int = 1
    shuffles: int = 0  # that this banker has finished
    first_pile: Counter[Tile] = field(default_factory=Counter)
    players: frozenset[str] = frozenset()  # who has played under this banker
    co_bank: bool = False  # the house carries half

    def was_reshuffled(self, faces: Counter[Tile]) -> bool:
        """These cannot be the rest of the first pile's set, so a round went uncounted."""
        too_many = find_surplus_faces(
            (self.first_pile + faces).elements()
        ).keys() - find_surplus_faces(faces.elements())
        return len(too_many) >= _RESHUFFLED_FACES

    def following(
        self,
        table: Table,
        players: frozenset[str],
        faces: Counter[Tile],
        seating: Mapping[str, bool],
    ) -> "Turn":
        """After a round in which `players` showed `faces`."""
        rules, played = table.rules, self.players | players
        if self.pile < rules.piles:
            return replace(self, pile=self.pile + 1, first_pile=faces, players=played)
        shuffles = self.shuffles + 1
        after = replace(self, pile=1, shuffles=shuffles, first_pile=Counter(), players=played)
        if shuffles >= rules.shuffles_per_bank:
            after = after.passed(table, seating)
        was_uncounted = self.was_reshuffled(faces)
        return after.following(table, players, faces, seating) if was_uncounted else after

    def passed(self, table: Table, seating: Mapping[str, bool]) -> "Turn":
        """To the next seat that is taken, by a dealer's word or else by having played."""
        others = [name for name in table.seats_from(self.banker)[1:] if seating.get(name, True)]
        heirs = [name for name in others if name in self.players or name in seating]
        # A bank that does not rotate goes back to the house.
        return Turn(table.house_seat or [*heirs, *others, self.banker][0])
