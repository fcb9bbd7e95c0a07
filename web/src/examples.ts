// States to start from: the catalogue with some positions, and the cookbook as the manual has it.
import cookbook from "../../docs/cookbook.md?raw";
import cave from "../../examples/cave.txt?raw";
import powers from "../../examples/powers.in?raw";
import stones from "../../examples/stones.in?raw";
import type { Library } from "./protocol";
import { BLANK, type State } from "./state";

export interface Example {
  name: string;
  description: string;
  state: State;
}

export const FIRST_EXAMPLE: State = {
  ...BLANK,
  rules: "# Take at least one stone, and at most half of a heap.\ntake 1..n/2",
  positions: "10 11 12",
  formula: "if n % 2 == 0 then n / 2 else (n - 1) / 4",
  family: "n for n in 1..1e18",
  input: "2\n3\n10 11 12\n2\n3 7\n",
  expected: "First\nSecond\n",
};

const PETERSEN = "graph { a--b--c--d--e--a; f--h--j--g--i--f; a--f; b--g; c--h; d--i; e--j }";
const TREE = "graph { root--a--b; a--c--d; root--e--f; e--g; g--h--i }";

/** What a game needs beside its rules to show something at once. Others get three heaps. */
const SETTINGS: Record<string, Partial<State>> = {
  "arc-kayles": { parameters: [["G", PETERSEN]], positions: "" },
  bash: { parameters: [["m", "3"]] },
  chomp: { parameters: Object.entries({ r: "4", c: "6" }), positions: "" },
  cram: { parameters: Object.entries({ r: "4", c: "5" }), positions: "" },
  euclid: { positions: "25,7" },
  "fibonacci-nim": { positions: "20,19" },
  hackenbush: { parameters: [["G", TREE]], positions: "" },
  halving: { input: stones },
  "node-kayles": { parameters: [["G", PETERSEN]], positions: "" },
  osho: { parameters: [["b", "6"]], input: powers },
  "turning-corners": { positions: "2,3 4,1" },
  wythoff: { positions: "7,10", to: "100" },
};

export function catalogue({ games }: Library): Example[] {
  const graph: Example = {
    name: "tokens on a graph",
    description: "Slide one token along an edge",
    state: { ...BLANK, isGraph: true, graph: cave, positions: /^[^#\s]+/m.exec(cave)?.[0] ?? "", view: "play" },
  };
  const named = games.map(({ name, description, rules }) => ({
    name,
    description,
    state: { ...BLANK, rules: rules.trimEnd(), positions: "5 7 9", ...SETTINGS[name] },
  }));
  return [...named, graph];
}

const FILES = import.meta.glob<string>("../../docs/recipes/*", { query: "?raw", import: "default", eager: true });
const JUDGED = /^\$ grundy judge docs\/recipes\/(\w+)\.game docs\/recipes\/\1\.in\n((?:(?!\$ |```).*\n)*)/gm;

/** Each recipe, with the problem that is quoted before it and the output that follows it. */
export const RECIPES: Example[] = Array.from(cookbook.matchAll(JUDGED), ({ 1: name = "", 2: expected = "", index }) => {
  const before = cookbook.slice(0, index);
  const problem = Array.from(before.matchAll(/(?:^>.*\n)+/gm)).at(-1)?.[0] ?? "";
  const [rules = "", input = ""] = ["game", "in"].map((ending) => FILES[`../../docs/recipes/${name}.${ending}`]);
  const comment = `# ${problem.replace(/^> ?/gm, "").trim().replaceAll("\n", " ")}\n`;
  return {
    name,
    description: Array.from(before.matchAll(/^## (.*)/gm)).at(-1)?.[1] ?? "",
    state: { ...BLANK, rules: comment + rules.trimEnd(), input, expected, view: "contest" },
  };
});
