// Who is logged in, and the event streams that a page can follow.
import type { OverviewChanges } from "./pit.js";
import type { DealerEvents, PlayersState } from "./table.js";

export type Role = "viewer" | "dealer" | "supervisor";

export interface MeReply {
  role: Role;
  /** Whether this server has logins at all. */
  login: boolean;
  /** The name of the server's first page: "pit" at a pit. */
  site: string;
}

/** The events of each view of `api/events`. */
export interface Streams {
  dealer: DealerEvents;
  players: { state: PlayersState };
  pit: { state: OverviewChanges };
}

export type EventHandlers<Events> = { [Name in keyof Events]?: (fields: Events[Name]) => void };
