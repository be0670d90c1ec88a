// What the page and its workers say to each other. `wasm/lib.rs` has the other side of each call.

/** A game's files by name. A map is never changed, so two that are the same object have the same files. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** A part of a scenario as plain data. A variant with fields has its name under `type`. */
export type Data = null | boolean | number | string | Data[] | DataRecord;
export type DataRecord = { [key: string]: Data };

export type Square = [x: number, y: number];

export type Template = { name: string; about: string; files: [name: string, text: string][] };

export type Description = { scenario: DataRecord; teams: string[] };

export type Reply = {
  json: string;
  csv: string | null;
  page: string | null;
  applicable: { file: string; settings: string[] }[];
};

/** The parts of the result of `sim` that the page reads. */
export type Sim = {
  battles: number;
  teams: Record<string, { win_rate: number; interval: [number, number] }>;
  draws: number;
  timeouts: number;
  undecided: number;
  rounds: { mean: number };
};

export type Sighting = {
  name: string;
  team: string;
  in_reserve: boolean;
  at: Square | null;
  vitals: {
    pools: Record<string, [current: number, max: number]>;
    statuses: Record<string, number>;
    hand?: Record<string, number>;
  };
  hidden_cards: number;
  texts: [name: string, text: string][];
};

export type Choice = {
  label: string;
  action: string;
  is_walk: boolean;
  target: string | null;
  square: Square | null;
  text: string | null;
};

export type Tooltip = {
  kind: string;
  name: string;
  text: string | null;
  count: number;
  cost: Record<string, number>;
  refusal: string | null;
};

/** A battle that is being played, as its player sees it. */
export type Screen = {
  events: { id: number; event: string; text: string }[];
  characters: Sighting[];
  map: { grid: string; rows: string[] } | null;
  who: string | null;
  topic: string | null;
  tooltips: Tooltip[];
  choices: Choice[];
  outcome: { outcome: string; winner?: string } | null;
};

export type Edit = { file: string; settings: string[]; values: [path: string[], value: Data][] };

/** Each call's fields, and its result. */
export type Calls = {
  templates: [object, Template[]];
  ask: [{ name: string; request: object }, Reply];
  describe: [{ file: string }, Description];
  edit: [Edit, [name: string, bytes: Uint8Array][]];
  path: [{ parts: string[] }, string];
  language: [{ message: object | null }, object[]];
  play: [{ request: object; choices: number[] }, Screen[]];
  choose: [{ choice: number }, Screen];
  hint: [object, [choice: number, value: number | null] | null];
};

export type Progress = { unit: "battles" | "states" | "practice"; done: number; total: number | null };

export type News = { progress?: Progress; interim?: Sim; panic?: string };

/** The module comes with a worker's first call, and the files whenever they have changed. */
export type ToWorker = { module?: WebAssembly.Module; files?: Files; call: { call: keyof Calls } };

export type FromWorker = { news: News } | { result: unknown } | { refusal: string } | { crash: string };
