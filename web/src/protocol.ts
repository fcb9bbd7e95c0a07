// What the page and crates/grundy-wasm say to each other.

export interface Source {
  isGraph: boolean;
  text: string;
  parameters: [string, string][];
  misere: boolean;
  format: string;
  header: string;
  edgeColumns: string;
  undirected: boolean;
}

export type Status = "computed" | "proved" | "conjectured" | "refuted";

export interface Diagnostic {
  message: string;
  help?: string | null;
  place?: { text: string; from: number; to: number } | null;
}

export interface Fault extends Diagnostic {
  kind: "input" | "time" | "memory" | "unanswered" | "crash";
}

export interface Report {
  status: Status;
  blocks: { isRows: boolean; spans: [text: string, role: string][] }[];
  notes: string[];
}

export interface Library {
  games: { name: string; description: string; rules: string }[];
  keywords: string[];
  functions: string[];
  sets: string[];
}

export interface Outline {
  names: string[];
  parameters: { name: string; isNumber: boolean; isGraph: boolean; hasDefault: boolean; isRead: boolean }[];
  example: string;
  hasTables?: boolean;
  hasStart?: boolean;
  isMisere?: boolean;
  warnings: Diagnostic[];
  notes: string[];
}

export interface Picture {
  names: string[];
  from: string[];
  sides: number[];
  /** In lexicographic order: a value, -1 where a move wins at once, or null if the position is not legal. */
  cells: (number | null)[];
  isOfStarts: boolean;
}

export interface Move {
  typed: string;
  leaves: string;
  to: string[] | null;
  need: string[] | null;
  removed: string[] | null;
}

export interface Part {
  name: string;
  copies: string;
  heap: string | null;
  isToken: boolean;
  elements: string[] | null;
  grid: { columns: number; cells: string[] } | null;
  moves: Move[];
  hasMoreMoves: boolean;
}

export interface Network {
  vertices: string[];
  edges: [number, number][];
}

export interface Scene {
  parts: Part[];
  more: number;
  graph: Network | null;
  said: string[];
  winner?: "you" | "machine";
}

export interface Match {
  positions: string;
  machineStarts: boolean;
  moves: string[];
}

/** Each question, and its answer. */
interface Protocol {
  library: [object, Library];
  outline: [object, Outline];
  table: [{ from: string; to: string; width: number }, { report: Report; picture?: Picture | null }];
  pattern: [object, { report: Report; steps: string[] }];
  solve: [{ positions: string; allMoves: boolean; certain: boolean }, Report];
  check: [{ formula: string; wins: boolean }, Report];
  count: [{ family: string; times: string; sum: string; modulus: string; certain: boolean }, Report];
  quotient: [{ to: string }, Report];
  judge: [{ input: string; certain: boolean }, { output: string; status?: Status; fault?: Fault; notes: string[] }];
  export: [{ language: string; to: string; certain: boolean }, { code: string; status: Status; notes: string[] }];
  play: [Match, Scene];
  reply: [Match, { typed: string; status: Status }];
  hint: [Match, { verdict: string; status: Status; typed: string | null; said: string | null }];
}

export type Ask = keyof Protocol;
export type Question<A extends Ask> = { ask: A } & Protocol[A][0];
export type Answer<A extends Ask> = Protocol[A][1];
export type Reply<T> = { answer: T } | { fault: Fault };

export interface Progress {
  unit: string;
  done: number;
  total?: number;
}

/** A request as JSON, or the bytes of a file to decode. */
export interface Job {
  module: WebAssembly.Module;
  task: string | Uint8Array;
}

/** A worker that `isSpent` has crashed, or holds much memory that it cannot give back. */
export type Message = { progress: Progress } | { reply: Reply<unknown>; isSpent: boolean };
