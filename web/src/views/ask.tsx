// One question at a time: who wins, is this formula right, how many lose, and the misère quotient.
import type { ComponentChildren } from "preact";

import { Field, Tabs, Toggle } from "../parts/controls";
import { Card, ReportText } from "../parts/results";
import type { Report } from "../protocol";
import { type Work, useWork } from "../work";
import { Positions, type ViewProps } from "./view";

function Asked(props: { title: string; work: Work<Report>; idle?: string; children: ComponentChildren }) {
  const { title, work, idle, children } = props;
  return (
    <Card {...{ title, work, idle }} status={(own) => own.status} fields={<div class="fields">{children}</div>}>
      {(report) => <ReportText report={report} hasHeadline name="The figures" />}
    </Card>
  );
}

export function Certain({ state, update }: ViewProps) {
  return <Toggle label="Certain answers only" value={state.certain} onChange={(certain) => update({ certain })} />;
}

function Solve(props: ViewProps) {
  const { state, update, context, outline } = props;
  const { positions, allMoves, certain } = state;
  const work = useWork(
    context,
    positions.trim() || outline?.hasStart ? { ask: "solve", positions, allMoves, certain } : null,
  );
  return (
    <Asked title="Who wins, and how" work={work} idle="Type the positions of a sum, with spaces between them.">
      <Positions {...props} />
      <Toggle label="Every winning move" value={allMoves} onChange={(allMoves) => update({ allMoves })} />
      <Certain {...props} />
    </Asked>
  );
}

function Check({ state: { formula, wins }, update, context, outline }: ViewProps) {
  const work = useWork(context, formula.trim() ? { ask: "check", formula, wins } : null);
  const name = outline?.names[0] ?? "n";
  return (
    <Asked
      title="Check your formula"
      work={work}
      idle="Type a formula, to get a proof or a counterexample. In it, g(…) calls the formula again."
    >
      <Field
        label={wins ? "The first player wins if" : `g(${outline?.names.join(", ") ?? name}) =`}
        hint={wins ? `${name} % 4 != 0` : `${name} % 4`}
        isWide
        value={formula}
        onChange={(formula) => update({ formula })}
      />
      <Toggle label="It says only who wins" value={wins} onChange={(wins) => update({ wins })} />
    </Asked>
  );
}

function Count(props: ViewProps) {
  const { state, update, context, outline } = props;
  const { family, times, sum, modulus, certain } = state;
  const work = useWork(context, family.trim() ? { ask: "count", family, times, sum, modulus, certain } : null);
  const names = outline?.names ?? [];
  const hint =
    names.length > 1
      ? `(${names.join(", ")}) ${names.map((own) => `for ${own} in 0..100`).join(" ")}`
      : "[a, b] for a in 1..100 for b in a..100";
  return (
    <Asked
      title="How many positions lose"
      work={work}
      idle="Type a family of positions or sums, as a rule’s option is written."
    >
      <Field label="Family" hint={hint} isWide value={family} onChange={(family) => update({ family })} />
      <Field label="Times" hint="1" value={times} onChange={(times) => update({ times })} />
      <Field label="Add up" hint="nothing" value={sum} onChange={(sum) => update({ sum })} />
      <Field label="Modulo" hint="exact" value={modulus} onChange={(modulus) => update({ modulus })} />
      <Certain {...props} />
    </Asked>
  );
}

function Quotient({ state, update, context }: ViewProps) {
  const work = useWork(context, { ask: "quotient", to: state.lastHeap });
  return (
    <Asked title="The misère quotient" work={work}>
      <Field label="Up to" hint="every heap" value={state.lastHeap} onChange={(lastHeap) => update({ lastHeap })} />
    </Asked>
  );
}

const QUESTIONS = { solve: Solve, check: Check, count: Count, quotient: Quotient };
const LABELS = { solve: "Winner", check: "Formula", count: "Count", quotient: "Quotient" };

export function Ask(props: ViewProps) {
  const { state, update } = props;
  const Question = QUESTIONS[state.question];
  return state.isGraph ? (
    <Solve {...props} />
  ) : (
    <Tabs name="Question" labels={LABELS} value={state.question} onChange={(question) => update({ question })} isSmall>
      <Question {...props} />
    </Tabs>
  );
}
