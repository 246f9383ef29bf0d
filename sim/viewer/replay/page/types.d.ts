// The data that the C++ side writes: see recorder.cpp, history.cpp, overview.cpp, narrator.cpp and
// router_view.cpp.

interface Coord { x: number; y: number }
interface Rect extends Coord { width: number; height: number }
interface Spread { min: number; max: number }
interface Moment { cycle: number; pe: Coord }
interface Place { file: string; line: number; column?: number }
interface SourceText { name: string; text: string }

interface Route {
  color: string;
  text: string;
  positions: { inputs: string; outputs: string; swap?: boolean }[];
  torn_down: boolean;
}
interface Variable { name: string; type: string; address: number; shape: number[]; strides: number[] }
interface Kind { routes: Route[]; kernel?: { name: string; file: string; variables: Variable[] } }

interface Program {
  width: number;
  height: number;
  /** Row 0 is at the top, and the ports have the names of the compass: U is SOUTH. */
  byCompass: boolean;
  focus: Rect;
  activities: string[];
  phases: string[];
  colors: string[];
  kinds: Kind[];
  pes: { kind: number; regions: string[] }[];
  /** Each color that a route swaps, to its partner, and the other way round. */
  partners: Record<string, string>;
}

interface Thread {
  role: string;
  file: string;
  line: number;
  doing: string;
  done?: number;
  total?: number;
  /** It waits for a task that no socket starts. */
  dormant?: boolean;
  at_rest?: boolean;
}
interface Queue {
  kind: "link" | "input" | "output" | "notices" | "cable" | "fifo";
  name: string;
  count: number;
  /** 0 for a cable, which has no limit. */
  capacity: number;
  port?: string;
  arriving?: number;
  wavelets?: string[];
  socket?: string;
  /** Of a queue that the program has named. */
  number?: number;
}
interface Task { name: string; doing: string; active: boolean; blocked: boolean }
interface Switch { color: string; position: number }
interface Filter { color: string; kept: number; dropped: number; doing: string }
interface Packet extends Coord { color: string; from: string; to: string; words: number; left: number; doing: string }
interface Socket { name: string; input?: string; output?: string; doing: string }

/** A PE at one cycle, as `--at` gives it, less its memory. */
interface PeState extends Coord {
  regions: string[];
  activity: string;
  phase: string | null;
  threads: Thread[];
  queues: Queue[];
  switches: Switch[];
  /** Those that the kernel has written, or that are torn down. */
  routes: Route[];
  filters: Filter[];
  packets: Packet[];
  sockets: Socket[];
  /** Only if the program is made of tasks. */
  tasks?: Task[];
}

interface Tracks {
  words: number;
  activity: [cycle: number, activity: number][];
  threads: [cycle: number, phase: number, pieces: number[]][];
  queues: [cycle: number, pieces: number[]][];
  switches: [cycle: number, pieces: number[]][];
  router: [cycle: number, routes: number[], filters: number[], packets: number[], sockets: number[]][];
  tasks: [cycle: number, pieces: number[]][];
  memory: [cycle: number, address: number, words: number[]][];
}

interface Sample {
  cycle: number;
  cells: string;
  activities: number[];
  /** These three are the cycles of all PEs so far. */
  busy: number;
  stalled: number;
  phases: number[];
  /** See Overview::ninths_in_focus. */
  ninths: string;
}

type ThreadActivity = "running" | "wavelet" | "room" | "fifo" | "join" | "pipeline" | "rest";
interface LineProfile extends Place, Record<ThreadActivity, number> { text: string }
interface Profile {
  pes: Record<Exclude<ThreadActivity, "join" | "pipeline">, number>;
  lines: LineProfile[];
  links: (Coord & { wavelets: number; to_x: number; to_y: number })[];
  link_width: number;
  queues: (Coord & { side: string; socket?: string; color: string; peak: number; capacity: number; wavelets: number })[];
}

interface PathStep extends Coord { cycles: number; text: string; times?: number; steps?: PathStep[] }
interface CriticalPath {
  computed: boolean;
  cycles: number;
  lines: { file: string; line: number; cycles: number }[];
  steps: PathStep[];
  /** The cores, at port "C", and the links that it runs on. */
  places: [x: number, y: number, port: string, cycles: number][];
}

interface Recording {
  criticalPath: CriticalPath | null;
  profile: Profile | null;
  atFault: [x: number, y: number, width: number, height: number][];
  /** The PE that --focus named. */
  centre: Coord | null;
  sources: SourceText[];
  last: number;
  denseUntil: number;
  sampledUntil: number;
  /** The words that are recorded of each PE, unless all are. */
  memoryShare: number | null;
  program: Program;
  overview: { stride: number; pesWithPhase: number[]; samples: Sample[] };
  history: { pieces: unknown[]; pes: Tracks[] };
}

interface Remark { message: string; file: string; line: number; column: number }
interface Diagnostic extends Remark { severity: string; code: string; notes: Remark[] }

interface RunReport {
  status: string;
  cycles?: number;
  wavelet_hops?: number;
  diagnostics: Diagnostic[];
  prints?: (Coord & { cycle: number; text: string })[];
  layout_prints?: string[];
  phases?: { name: string; count: number; last: Spread; total: Spread }[];
  budget?: Record<string, number>;
  limits?: Record<string, number>;
  expectations?: { name: string; met: boolean }[];
}

interface RunData { report: RunReport; recording: Recording | null }

/** Opens a place in an editor. */
type Reveal = (place: Remark) => void;

/** A wavelet as it is drawn: `at` is in pixels, and `index` counts from the head of its queue. */
interface Dot { at: [number, number]; pe: Coord; queue: Queue; index: number }

/** What the panels show: a moment of a replay, and the user's choices. */
interface Scene {
  replay: Replay;
  cycle: number;
  /** How far the wavelets on the links have come, from 0 to 1. */
  travel: number;
  pe: Coord;
  /** The one color that is picked out, or "". */
  color: string;
  /** The one that was clicked, until the cycle changes. */
  wavelet: Dot | null;
}

interface CanvasPath {
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
}
