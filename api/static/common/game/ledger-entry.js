// Finding things in the evening's book, in which each round has a page.

// The round on the table, or else the next.
export const pageInPlay = ({ cleared, evening }) => (!cleared && evening.latest) || evening.coming;

export const seatOn = (page, name) => page?.seats.find(({ seat }) => seat === name);

export const stakeOn = (page, seat, name) => seatOn(page, seat)?.stakes.find(({ onlooker }) => onlooker === name);
