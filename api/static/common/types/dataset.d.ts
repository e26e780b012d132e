// The user's own pictures and their labels. Lengths are in the picture's pixels.
import type { Size } from "./vision.js";

export interface Position {
  x: number;
  y: number;
}

/** An oriented box. `x` and `y` are its centre, and `angle` that of its length, in radians. */
export interface Box extends Position {
  length: number;
  width: number;
  angle: number;
}

export interface PipLabel extends Position {
  radius: number;
  red: boolean;
}

export interface TileLabel extends Box {
  /** A face, "back" or "unreadable". */
  face: string;
  covered: boolean;
  by: "model" | "person";
  confidence: number;
  pips: PipLabel[];
}

export type LabelStatus = "unlabelled" | "proposed" | "enrolled" | "confirmed" | "discarded";

export interface Labels {
  tiles: TileLabel[];
  status: LabelStatus;
}

export interface LabelFault {
  text: string;
  /** A place in the picture's `tiles`. */
  tile: number | null;
}

export interface DatasetPicture extends Labels {
  number: number;
  name: string;
  file: string;
  size: Size;
  revision: number;
  faults: LabelFault[];
  next_frame: number | null;
}

export interface QueueReply {
  queue: number[];
  camera: boolean;
}

export interface AddedPicture {
  number: number;
  new: boolean;
}

export interface Crop {
  number: number;
  name: string;
  revision: number;
  place: number;
  by: TileLabel["by"];
}

export interface CropsReply {
  crops: Crop[];
  /** The `after` with which to ask for more. */
  more: number | null;
}
