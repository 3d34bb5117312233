// The data that hopsim writes into a page. Times are in seconds.

/** The bytes of a typed array, in base 64. */
type Packed = string;

type Place = d3.Selection<any, any, any, any>;
type XY = [number, number];
type Box = { left: number; top: number; right: number; bottom: number };

/** Builds its elements in a place, and returns what brings them up to date. */
type View = (place: Place) => () => void;

interface Machine {
  description: string;
  kind: string;
  shape: number[];
  hosts: number;
  /** The hosts, and then the switches. */
  nodes: number;
  /** Of the first nodes, if there are very many. */
  names: string[];
  /** Empty unless the hosts are listed. */
  speeds: number[];
  speedUnit: string;
  halfDuplex: boolean;
  /** Empty if there are too many. */
  links: XY[];
}

interface Site {
  call: string;
  place: string;
  function: string;
  code: string;
}

interface Trouble {
  diagnosis: string;
  tasks: { task: number; host: string; process: string; activity: string; site: Site; waitsFor: number[] }[];
  taskCount: number;
  cycleLength: number;
  channels: string[];
  channelCount: number;
}

interface Csp {
  states: string[];
  /** The first ones, with a time for each state. */
  processes: { name: string; host: string; times: number[] }[];
  /** The busiest ones. */
  channels: ({ name: string; from: string; to: string; external: boolean } & Record<
    "messages" | "bytes" | "busy",
    number
  >)[];
  channelCount: number;
}

type PathLine = { site: number; time: number; parts: number[] };
type MessageColumn =
  | "sent"
  | "arrived"
  | "received"
  | "startup"
  | "transfer"
  | "contention"
  | "bytes"
  | "sender"
  | "receiver"
  | "tag"
  | "site"
  | "receiveSite"
  | "control"
  | "route";

interface RunData {
  kind: "run";
  title: string;
  text: string;
  outcome: string;
  time: number;
  messages: number;
  bytes: number;
  machine: Machine;
  /** The lists have only the first tasks, if there are very many. `totals` is by task, then activity. */
  tasks: { count: number; addressKind: string; program: string[] } & Record<
    "host" | "address" | "start" | "totals",
    Packed
  >;
  csp: Csp | null;
  sites: Site[];
  detail: {
    until: number;
    /** Task i has those from first[i] up to first[i + 1]. Each starts where the one before it ends. */
    spans: { first: number[] } & Record<"end" | "site" | "activity", Packed>;
    /** A route is its number of hops, and then the first of the `stops` on the way. */
    messages: { routes: number[][]; stops: string[] } & Record<MessageColumn, Packed>;
    phases: [start: number, name: string][][];
  };
  /** Only if `detail` is not the whole run. `shares` is by group of tasks, then activity, then interval. */
  overview: { group: number; intervals: number; end: number; shares: Packed } | null;
  matrix: { group: number; side: number; messages: Packed; bytes: Packed };
  /** A place is the two ends of a channel, or its name. `held` is by place, then interval. */
  channels: { used: number; places: (XY | string)[]; interval: number; intervals: number; held: Packed };
  output: { dropped: number; lines: [at: number, task: number, isError: boolean, text: string][] };
  path: { length: number; lines: PathLine[]; start: number } & Record<
    "end" | "from" | "to" | "site" | "inFlight",
    Packed
  >;
  trouble: Trouble | null;
}

interface SweepRow {
  platform: string;
  hosts: number;
  processors: number;
  values: string[];
  series: number;
  time?: number;
  speedup?: number;
  efficiency?: number;
  records: Record<string, number | null>;
}

interface SweepData {
  kind: "sweep";
  title: string;
  text: string;
  columns: string[];
  rows: SweepRow[];
}

interface ComparedPoint {
  bytes: number;
  simulated: number | null;
  formula: number | null;
  lowerBound: number | null;
  failedAssumptions: string[];
  contention: string;
}

type Transfer = [from: number, to: number, blocks: number, content: string];

interface ComparedSeries {
  operation: string;
  description: string;
  algorithm: string;
  symbols: string;
  points: ComparedPoint[];
  curve?: [bytes: number, time: number | null][];
  steps?: Transfer[][];
}

interface Variant {
  description: string;
  hosts: number;
  values: string[];
  /** Only if a series has steps. */
  machine: Machine | null;
  series: ComparedSeries[];
}

interface CompareData {
  kind: "compare";
  title: string;
  text: string;
  columns: string[];
  variants: Variant[];
}
