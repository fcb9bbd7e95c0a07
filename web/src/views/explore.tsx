// The law, the picture and the table.
import { useEffect, useRef, useState } from "preact/hooks";

import { Field } from "../parts/controls";
import { Plot, cellOf } from "../parts/plot";
import { Card, Prose, ReportText } from "../parts/results";
import type { Picture } from "../protocol";
import { useWork } from "../work";
import type { ViewProps } from "./view";

/** The pixels of a letter in a table, and those of a card's edges. */
const LETTER = 7.9;
const EDGES = 40;

function Law({ context }: ViewProps) {
  const work = useWork(context, { ask: "pattern" });
  return (
    <Card title="Law" work={work} status={(own) => own.report.status}>
      {({ report, steps }) => (
        <>
          <div class="law">
            <ReportText report={report} hasHeadline name="The law" />
          </div>
          <details>
            <summary>{report.status === "conjectured" ? "The tests, and why there is no proof" : "The proof"}</summary>
            <ol>
              {steps.map((step) => (
                <li key={step}>
                  <Prose text={step} />
                </li>
              ))}
            </ol>
          </details>
        </>
      )}
    </Card>
  );
}

/** One position with its options: a point of the picture, or else the start. */
function Point({ state, context, picture }: ViewProps & { picture?: Picture }) {
  const numbers = state.point.split(",");
  const settings = picture?.isOfStarts
    ? picture.names.map((name, at): [string, string] => [name, numbers[at] ?? ""])
    : [];
  const source = { ...context.source, parameters: [...settings, ...state.parameters] };
  const positions = picture && !picture.isOfStarts ? state.point : "";
  const work = useWork({ ...context, source }, { ask: "solve", positions, allMoves: false, certain: false });
  const name = settings.map((own) => own.join(" = ")).join(", ") || positions;
  return (
    <Card title={name ? `Position ${name}` : "The start"} work={work} status={(own) => own.status}>
      {(report) => <ReportText report={report} hasHeadline name="Values" />}
    </Card>
  );
}

/** How many letters of a table fit the width of an element, in steps so that resizing seldom asks again. */
function useLetters() {
  const [element, [letters, setLetters]] = [useRef<HTMLDivElement>(null), useState<number>()];
  useEffect(() => {
    const observer = new ResizeObserver(([own]) =>
      setLetters(4 * Math.floor(((own?.contentRect.width ?? 0) - EDGES) / LETTER / 4)),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, letters] as const;
}

export function Explore(props: ViewProps) {
  const { state, update, context, outline } = props;
  const [element, width] = useLetters();
  const numbers = outline?.parameters.filter((own) => own.isNumber).length ?? 0;
  const hasLaw = !state.isGraph && outline?.hasTables;
  const hasTable = state.isGraph || hasLaw || (outline?.hasStart && numbers > 0 && numbers <= 2);
  const work = useWork(
    context,
    hasTable && width ? { ask: "table", from: state.from, to: state.to, width: Math.max(20, width) } : null,
  );
  const picture = work.answer?.picture;
  const fields = !state.isGraph && (
    <div class="fields">
      <Field label="From" hint={hasLaw ? "0" : "1"} value={state.from} onChange={(from) => update({ from })} />
      <Field label="Up to" hint="a few" value={state.to} onChange={(to) => update({ to })} />
    </div>
  );
  const isChosen = picture && cellOf(picture, state.point) !== undefined;
  return (
    <div class="stack" ref={element}>
      {hasLaw && <Law {...props} />}
      {hasTable && (
        <Card title="Values" work={work} status={(own) => own.report.status} beside={fields}>
          {(own) => (
            <>
              {own.picture && <Plot picture={own.picture} state={state} update={update} />}
              {isChosen && <Point {...props} picture={picture} />}
              <div class="table">
                <ReportText report={own.report} name="The table" />
              </div>
            </>
          )}
        </Card>
      )}
      {outline && !hasTable && outline.hasStart && <Point {...props} />}
      {outline && !hasTable && (
        <p class="card quiet">
          A position of this game is a list, a set or a text, so it has no table and no law. Solve one under Ask, or
          Play it.
        </p>
      )}
    </div>
  );
}
