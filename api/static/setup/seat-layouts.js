// Seats to start from, counterclockwise, in fractions of the frame.
import { t } from "../words/translate.js";

function seat(name, [x, y], [halfWidth, halfHeight]) {
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
  return { name, area: corners.map(([right, down]) => [x + right * halfWidth, y + down * halfHeight]) };
}

const square = (centre, half) => seat("", centre, [half, (half * 16) / 9]).area;

export const middleDiceArea = () => square([0.5, 0.5], 0.05);

// Before the seat, toward the middle of the picture.
export function spotBefore(area) {
  const centre = [0, 1].map((axis) => area.reduce((sum, point) => sum + point[axis], 0) / area.length);
  return square(centre.map((share) => 0.5 + (share - 0.5) * 0.55), 0.025);
}

// `count` places around the frame's edge, from the middle of the bottom.
function ring(count) {
  const half = count <= 8 ? [0.11, 0.12] : [0.055, 0.08];
  return Array.from({ length: count }, (_, place) => {
    const angle = (2 * Math.PI * place) / count;
    const reach = Math.max(Math.abs(Math.sin(angle)), Math.abs(Math.cos(angle)));
    const centre = [0.5 + (0.36 * Math.sin(angle)) / reach, 0.5 + (0.35 * Math.cos(angle)) / reach];
    return seat(String(place + 1), centre, half);
  });
}

const [wide, tall] = [[0.15, 0.13], [0.1, 0.22]];
const casino = [...ring(8).slice(4), ...ring(8).slice(0, 4)];

export const LAYOUTS = new Map([
  [t("Four seats"), {
    rules: "traditional",
    seats: [
      seat("south", [0.5, 0.85], wide), seat("east", [0.87, 0.5], tall),
      seat("north", [0.5, 0.15], wide), seat("west", [0.13, 0.5], tall),
    ],
  }],
  ...[7, 6, 5].map((players) => [t("Dealer and {0} players", players), {
    rules: "casino",
    seats: casino.slice(0, players + 1).map(({ area }, place) => ({ name: place ? String(place) : "dealer", area })),
  }]),
  ...Array.from({ length: 15 }, (_, more) => [t("Ring of {0}", more + 2), {
    rules: more + 2 > 4 ? "family" : "traditional",
    seats: ring(more + 2),
  }]),
]);
