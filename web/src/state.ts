// Everything that the user has typed or chosen. A link holds all of it.
import type { Source } from "./protocol";

export const CHOICES = {
  view: ["explore", "ask", "contest", "play"],
  question: ["solve", "check", "count", "quotient"],
  language: ["cpp", "python", "rust"],
  format: ["", "edges", "adjacency", "csv", "dot", "json"],
  header: ["", "yes", "no"],
  seconds: [2, 10, 30, 120, 600],
} as const;

type Choice<K extends keyof typeof CHOICES> = (typeof CHOICES)[K][number];

/** Links leave out the fields that have these values, so none of them may ever change. */
export const BLANK = {
  isGraph: false,
  rules: "",
  graph: "",
  parameters: [] as [string, string][],
  format: "" as Choice<"format">,
  header: "" as Choice<"header">,
  edgeColumns: "",
  undirected: false,
  misere: false,
  certain: false,
  seconds: 30 as Choice<"seconds">,
  view: "explore" as Choice<"view">,

  from: "",
  to: "",
  /** The part of the picture that is shown, as fractions: left, right, bottom and top. */
  zoom: [] as number[],
  /** The chosen position of the picture. */
  point: "",

  question: "solve" as Choice<"question">,
  positions: "",
  allMoves: false,
  formula: "",
  wins: false,
  family: "",
  times: "",
  sum: "",
  modulus: "",
  lastHeap: "",

  input: "",
  expected: "",
  language: "cpp" as Choice<"language">,
  exportTo: "",

  machineStarts: false,
  moves: [] as string[],
};

export type State = typeof BLANK;
export type Update = (change: Partial<State>) => void;

export function sourceOf(state: State): Source {
  const { isGraph, parameters, misere, format, header, edgeColumns, undirected } = state;
  const text = isGraph ? state.graph : state.rules;
  return { isGraph, text, parameters, misere, format, header, edgeColumns, undirected };
}

const spaced = (text: string) => text.trim().replace(/[ \t]+/g, " ");

/** Whether a change is more than looking around or playing. */
export function isEdit(change: Partial<State>): boolean {
  return Object.keys(change).some(
    (field) => !["view", "question", "language", "zoom", "point", "moves", "isGraph"].includes(field),
  );
}

/** The state after a change, without what was only about the game or the range before it. */
export function changed(state: State, change: Partial<State>): State {
  const next = { ...state, ...change };
  const differs = (of: (own: State) => unknown) => JSON.stringify(of(state)) !== JSON.stringify(of(next));
  const match = (own: State) => [
    sourceOf({ ...own, rules: spaced(own.rules) }),
    spaced(own.positions),
    own.machineStarts,
  ];
  if (differs(match)) next.moves = [];
  if (differs((own) => [own.rules, own.from, own.to])) [next.zoom, next.point] = [[], ""];
  return next;
}

const isText = (value: unknown) => typeof value === "string";

function fits(field: keyof State, value: unknown): boolean {
  const all = (test: (item: unknown) => boolean) => Array.isArray(value) && value.every(test);
  if (field in CHOICES) return (CHOICES[field as keyof typeof CHOICES] as readonly unknown[]).includes(value);
  if (field === "parameters") return all((pair) => Array.isArray(pair) && pair.length === 2 && pair.every(isText));
  if (field === "zoom") return all((end) => typeof end === "number" && end >= 0 && end <= 1);
  return field === "moves" ? all(isText) : typeof value === typeof BLANK[field];
}

/** Only the fields that differ from `BLANK`. */
export function stored(state: State): Partial<State> {
  const isSet = ([field, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(BLANK[field as keyof State]);
  return Object.fromEntries(Object.entries(state).filter(isSet));
}

/** Throws unless `data` is what `stored` gives. */
export function restored(data: unknown): State {
  if (typeof data !== "object" || data === null || Array.isArray(data)) throw new Error("it is no state");
  for (const [field, value] of Object.entries(data)) {
    if (!Object.hasOwn(BLANK, field) || !fits(field as keyof State, value)) throw new Error("a field is wrong");
  }
  return { ...BLANK, ...data };
}
