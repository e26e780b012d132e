// What the camera saw, as the server sends it.

export type Point = [x: number, y: number];
export type Size = [width: number, height: number];

/** A polygon, in fractions of the frame's width and height. */
export type Area = Point[];

/** Such as "6-5", or "back" for a tile that lies face down. */
export type Face = string;

export interface TileReading {
  face: Face;
  status: "sure" | "unsure";
}

export interface Sighting extends TileReading {
  /** Four, in pixels and in order around the tile, a short edge first. */
  corners: Point[];
}

export interface Picture {
  /** A JPEG as a data address. It may be smaller than the frame. */
  picture: string;
  size: Size;
  tiles: Sighting[];
}

export interface SeatArea {
  seat: string;
  area: Area;
}
