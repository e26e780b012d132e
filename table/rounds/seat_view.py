"""Picking out the tiles at each seat that belong to the round, from spent ones and strays."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from paigow.rules import Tile
from paigow.rules.rulesets import RuleSet
from paigow.table.rounds import thresholds
from paigow.table.rounds.state import Leftover, Phase, Round, SeatHand, Spent
from paigow.table.tracking.groups import (
    count_laid_in_pairs,
    distance_widths,
    find_clusters,
    lie_together,
)
from paigow.table.tracking.observation import Observation, SeatObservation, TrackedTile
from paigow.table.tracking.seat_reading import sure_faces
from paigow.table.tracking.thresholds import MAX_GAP_IN_GROUP_WIDTHS, MAX_GAP_IN_HAND_WIDTHS
from paigow.vision.sighting import Sighting


@dataclass(frozen=True, slots=True)
class SeatView:
    """The tiles of the round that lie at one seat now."""

    tiles: tuple[TrackedTile, ...]
    faces: Counter[Tile]  # those that are sure
    face_up: int
    time_s: float
    changed_s: float
    is_covered: bool
    spare_since_s: float = 0.0  # when a back came to lie beside the hand, which `tiles` leaves out

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        return tuple(tile.sighting for tile in self.tiles)

    @property
    def backs(self) -> int:
        return len(self.tiles) - self.face_up

    @property
    def quiet_s(self) -> float:
        return self.time_s - self.changed_s

    @property
    def is_at_rest(self) -> bool:
        return self.quiet_s >= thresholds.REST_S

    @property
    def is_empty(self) -> bool:
        return self.is_at_rest and not self.tiles and not self.is_covered

    @property
    def only_backs(self) -> bool:
        return bool(self.tiles) and not self.face_up and self.quiet_s >= thresholds.DEALT_S

    @property
    def is_loose(self) -> bool:
        """The tiles lie anyhow, as in a wash."""
        if len(self.tiles) < thresholds.LOOSE_TILES or self.quiet_s < thresholds.DEALT_S:
            return False
        return 2 * count_laid_in_pairs(self.sightings) < len(self.tiles)


SeatViews = Mapping[str, SeatView]


def view_seats(
    rules: RuleSet, current: Round, spent: Spent, observation: Observation
) -> tuple[dict[str, SeatView], Spent]:
    """Return each seat's tiles in play, and the spent tiles as they now lie."""
    views = {}
    leftovers: list[Leftover] = []
    for seat, seen in observation.seats.items():
        own = [leftover for leftover in spent.leftovers if leftover.seat == seat]
        if seen.tiles or own:
            tiles, own = _without_spent(rules, current, spent, seat, seen, own, observation.time_s)
            leftovers += own
        else:
            tiles = []
        views[seat] = view_seat(rules, seen, tiles, observation.time_s)
    if tuple(leftovers) != spent.leftovers:
        spent = replace(spent, leftovers=tuple(leftovers))
    return views, spent


def view_seat(
    rules: RuleSet, seen: SeatObservation, tiles: Sequence[TrackedTile], now_s: float
) -> SeatView:
    """Return those of these tiles that make the seat's hand."""
    with_strays = _with_fitting_strays(rules, seen, tiles)
    hand = _without_spare_backs(rules, with_strays)
    return SeatView(
        tiles=tuple(hand),
        faces=sure_faces(tile.sighting for tile in hand),
        face_up=sum(tile.sighting.face is not None for tile in hand),
        time_s=now_s,
        changed_s=_changed_s(seen, hand),
        is_covered=seen.is_covered,
        spare_since_s=_spare_since_s(with_strays, hand, now_s),
    )


def _spare_since_s(
    tiles: Sequence[TrackedTile], hand: Sequence[TrackedTile], now_s: float
) -> float:
    if len(tiles) == len(hand):
        return 0.0
    since_s = (tile.still_since_s for tile in tiles if tile not in hand)
    return max((at_s for at_s in since_s if now_s - at_s >= thresholds.DEALT_S), default=0.0)


def _changed_s(seen: SeatObservation, tiles: Iterable[TrackedTile]) -> float:
    return max([seen.left_s, *(tile.still_since_s for tile in tiles)])


def _without_spent(
    rules: RuleSet,
    current: Round,
    spent: Spent,
    seat: str,
    seen: SeatObservation,
    leftovers: list[Leftover],
    now_s: float,
) -> tuple[list[TrackedTile], list[Leftover]]:
    """Return the seat's other tiles, and its leftovers."""
    kept = [each for leftover in leftovers if (each := _follow_leftover(leftover, seen, now_s))]
    if len(kept) < len(leftovers) and current.count.habit == "undealt":
        kept = []  # a new hand lies in the old one's place, and may share a face with it
    tiles = [tile for tile in seen.tiles if not any(_is_at(each, tile) for each in kept)]
    found = _find_spent(rules, current, spent, seat, tiles)
    if not found:
        return tiles, kept
    kept += [
        Leftover(seat, tile.sighting.face, tile.sighting.centre_px)
        for tile in found
        if tile.sighting.face and now_s - tile.still_since_s >= thresholds.REST_S
    ]
    return [tile for tile in tiles if tile not in found], kept


def _follow_leftover(leftover: Leftover, seen: SeatObservation, now_s: float) -> Leftover | None:
    """Return None once it has gone: another tile has its place, or it has long been missing."""
    for tile in seen.tiles:
        if _is_at(leftover, tile):
            return leftover if leftover.missing_s is None else replace(leftover, missing_s=None)
    if any(tile.sighting.sure and _has_place_of(leftover, tile) for tile in seen.tiles):
        return None
    if leftover.missing_s is None:
        return replace(leftover, missing_s=now_s)
    has_gone = now_s - leftover.missing_s >= thresholds.TAKEN_AWAY_S and not seen.is_covered
    return None if has_gone else leftover


def _is_at(leftover: Leftover, tile: TrackedTile) -> bool:
    seen = tile.sighting
    if not seen.face or not _has_place_of(leftover, tile):
        return False
    return seen.face == leftover.face or not seen.sure


def _has_place_of(leftover: Leftover, tile: TrackedTile) -> bool:
    reach_px = thresholds.SAME_PLACE_WIDTHS * tile.sighting.width_px
    return math.dist(leftover.place_px, tile.sighting.centre_px) <= reach_px


def _find_spent(
    rules: RuleSet, current: Round, spent: Spent, seat: str, tiles: Sequence[TrackedTile]
) -> list[TrackedTile]:
    """Return the face-up tiles that were played already, though they have moved since."""
    hand = current.hand(seat)
    if has_moved_on(rules, current, spent) and not hand.is_final:
        old = _find_old_hand(tiles, [*map(Counter, spent.hands)])
        if old and (len(tiles) > len(old) or not hand.is_shown):
            return old
    was_dealt = hand.deal != "none"

    face_up = [
        tile
        for tile in tiles
        if tile.sighting.face and not (was_dealt and (tile.back_s or 0) > current.since_s)
    ]
    is_own_hand = hand.is_final or (was_dealt and hand.is_shown)
    if not face_up or (is_own_hand and len(tiles) <= rules.tiles_each):
        return []
    played = [*map(Counter, spent.hands), *_hands_opened_before(current, hand)]
    if not played:
        return []
    faces = sure_faces(tile.sighting for tile in face_up)
    are_all_read = faces.total() == len(face_up)
    # Two tiles match an earlier hand by chance too often, unless that hand was seen to stay.
    is_telling = rules.tiles_each > 2 or not was_dealt or bool(spent.leftovers)
    if is_telling and are_all_read and faces in played:
        return face_up
    is_unexpected = not was_dealt and (current.count.habit != "undealt" or current.is_on_table)
    if is_unexpected and are_all_read and len(face_up) == len(tiles) and not hand.is_shown:
        return face_up if faces <= sum(played, Counter[Tile]()) else []
    if len(tiles) > rules.tiles_each and is_telling:
        return _find_old_hand(face_up, played)
    return []


def has_moved_on(rules: RuleSet, current: Round, spent: Spent) -> bool:
    """The last round was turned down, and new faces show that its hands are not coming back."""
    if current.deal != "turned_down" or rules.tiles_each == 2 or current.phase == Phase.COMPARED:
        return False
    old = [Counter(hand) for hand in spent.hands]
    shown = (hand.faces for hand in current.hands.values() if hand.is_shown and hand.faces)
    return any(not any(faces <= each for each in old) for faces in shown)


def _hands_opened_before(current: Round, hand: SeatHand) -> list[Counter[Tile]]:
    """Return the round's other hands, if they could have been swept to this seat."""
    opened_s = hand.open_s if hand.met and hand.open_s is not None else math.inf
    return [
        other.faces
        for other in current.hands.values()
        if other.is_open and other.faces and other is not hand and (other.open_s or 0) < opened_s
    ]


def _find_old_hand(
    tiles: Sequence[TrackedTile], played: Sequence[Counter[Tile]]
) -> list[TrackedTile]:
    """Return an earlier hand that lies whole among more tiles, if it is plain which they are."""
    sure = [tile for tile in tiles if tile.sighting.sure]
    faces = sure_faces(tile.sighting for tile in sure)
    for old in played:
        if old and old <= faces:
            found = [tile for tile in sure if tile.sighting.face in old]
            if len(found) == old.total():
                return found
    return []


def _with_fitting_strays(
    rules: RuleSet, seen: SeatObservation, tiles: Sequence[TrackedTile]
) -> list[TrackedTile]:
    """Tiles found outside the outline count only if they make up exactly one hand."""
    own = [tile for tile in tiles if not tile.is_stray]
    moved = [tile for tile in own if tile.is_outside] or own  # an earlier pile may stay behind
    if len(own) == len(tiles) or len(moved) >= rules.tiles_each or (seen.is_covered and not own):
        return own
    if all(tile.is_outside and not tile.sighting.face for tile in own):
        # The backs that were followed may be the woodpile's.
        hands = _find_hands(rules, [t for t in tiles if t.sighting.face], MAX_GAP_IN_HAND_WIDTHS)
        if own and len(hands) == 1 and all(t.still_since_s > seen.left_s for t in hands[0]):
            return hands[0]
    # Discards may lie near, but those that were there before the hand left are not part of it.
    recent = [tile for tile in tiles if not tile.is_stray or tile.still_since_s > seen.left_s]
    for candidates in (tiles, recent):
        for max_gap in (MAX_GAP_IN_HAND_WIDTHS, MAX_GAP_IN_GROUP_WIDTHS):
            hands = [
                hand for hand in _find_hands(rules, candidates, max_gap) if set(moved) <= set(hand)
            ]
            if len(hands) == 1:
                return _as_one_seats(hands[0])
    return own


def _as_one_seats(hand: list[TrackedTile]) -> list[TrackedTile]:
    """A stray that is as near to another seat goes with the rest of its hand."""
    if all(tile.is_shared for tile in hand):
        return hand
    return [replace(tile, is_shared=False) if tile.is_stray else tile for tile in hand]


def _find_hands(
    rules: RuleSet, tiles: Sequence[TrackedTile], max_gap: float
) -> list[list[TrackedTile]]:
    sightings = [tile.sighting for tile in tiles]
    return [
        [tiles[index] for index in cluster]
        for cluster in find_clusters(sightings, max_gap)
        if len(cluster) == rules.tiles_each
        and count_laid_in_pairs([sightings[index] for index in cluster]) == rules.tiles_each
    ]


def _without_spare_backs(rules: RuleSet, tiles: list[TrackedTile]) -> list[TrackedTile]:
    """Leave out a face-down pile beside a shown hand. One back that touches it is a miscount."""
    face_up = [tile for tile in tiles if tile.sighting.face]
    if len(tiles) <= rules.tiles_each or not 2 <= len(face_up) <= rules.tiles_each:
        return tiles
    backs = [tile for tile in tiles if not tile.sighting.face]
    backs.sort(key=lambda back: min(distance_widths(back.sighting, t.sighting) for t in face_up))
    wanted = rules.tiles_each - len(face_up)
    hand = face_up + backs[:wanted]
    spare = backs[wanted:]
    if len(spare) == 1 and any(lie_together(spare[0].sighting, tile.sighting) for tile in hand):
        return tiles
    return hand
