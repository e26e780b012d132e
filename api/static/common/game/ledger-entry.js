// Looking things up in the evening's ledger, in which each round has an entry.
import { required } from "../values.js";

/** @import { LedgerEntry } from "../types/ledger.js" */

/**
 * Returns the entry of the round on the table, or else of the next.
 * @template Entry
 * @param {{ cleared: boolean, evening: { latest: Entry | null, coming: Entry } }} state
 */
export function currentEntry({ cleared, evening }) {
  return cleared ? evening.coming : (evening.latest ?? evening.coming);
}

/**
 * Returns a seat by its name. An entry has every seat of its table.
 * @template {{ seat: string }} Seat
 * @param {{ seats: Seat[] }} entry
 * @param {string} name
 */
export function seatIn(entry, name) {
  return required(entry.seats.find(({ seat }) => seat === name));
}

/**
 * Returns the seats at which somebody sits.
 * @template {{ player: string | null }} Seat
 * @param {{ seats: Seat[] }} entry
 */
export function occupiedSeats(entry) {
  return entry.seats.filter(({ player }) => player);
}

/**
 * Returns a stake at a seat, if there is one.
 * @param {LedgerEntry} entry
 * @param {string} seat
 * @param {string | null} onlooker Null for the seat's own player.
 */
export function findStake(entry, seat, onlooker) {
  return seatIn(entry, seat).stakes.find((stake) => stake.onlooker === onlooker);
}
