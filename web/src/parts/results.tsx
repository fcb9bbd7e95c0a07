// How answers, faults and work in progress look.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

import type { Diagnostic, Fault, Progress, Report, Status } from "../protocol";
import type { Work } from "../work";

/** Takes a fault that a question has met in the rules, for the editor to underline. */
export const FaultSink = createContext<(fault?: Fault) => void>(() => {});

const MEANINGS = {
  computed: ["✓", "Worked out from the definition"],
  proved: ["✓", "It rests on a proof"],
  conjectured: ["?", "It fits every test so far, but is not proved, and may be wrong"],
  refuted: ["✕", "There is a counterexample"],
};

const ADVICE: Partial<Record<Fault["kind"], string>> = {
  time: "raise the time limit, or ask about a smaller position",
  memory: "ask about a smaller position, or use the command, which can take more",
};

export function Badge({ status }: { status: Status }) {
  const [sign, meaning] = MEANINGS[status];
  return (
    <span class={`badge ${status}`} title={meaning}>
      <span aria-hidden="true">{sign}</span> <span data-status>{status}</span>
    </span>
  );
}

/** The library puts code between backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]*)`/).map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}</>;
}

export function Notes({ notes }: { notes: string[] }) {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="note">
          <Prose text={note} />
        </p>
      ))}
    </>
  );
}

/** So much of a long line is shown on each side of a fault. */
const CONTEXT = 60;

function Place({ text, from, to }: NonNullable<Diagnostic["place"]>) {
  const [before = "", after = ""] = [text.slice(0, from).split("\n").at(-1), text.slice(to).split("\n")[0]];
  return (
    <p class="place">
      {before.slice(-CONTEXT)}
      <mark>{text.slice(from, to).slice(0, 4 * CONTEXT) || " "}</mark>
      {after.slice(0, CONTEXT)}
    </p>
  );
}

export function Trouble({ of, isPlaced }: { of: Diagnostic & { kind?: Fault["kind"] }; isPlaced?: boolean }) {
  const help = of.help ?? (of.kind && ADVICE[of.kind]);
  const title = !of.kind ? "Warning" : of.kind === "input" ? "Error" : "No answer";
  return (
    <div class={`trouble ${of.kind ?? "warning"}`} role="status">
      <p>
        <strong>{title}:</strong> <Prose text={of.message} />
      </p>
      {of.place && !isPlaced && <Place {...of.place} />}
      {help && (
        <p>
          <strong>Fix:</strong> <Prose text={help} />
        </p>
      )}
    </div>
  );
}

/** A longer one is set in smaller letters, and scrolls if need be. */
const LONG_HEADLINE = 150;

/** The text that the terminal prints. With `hasHeadline`, its first line stands out. */
export function ReportText({ report, hasHeadline, name }: { report: Report; hasHeadline?: boolean; name: string }) {
  const block = ({ isRows, spans }: Report["blocks"][number], at: number) => {
    if (isRows) {
      return (
        <pre key={at} class="rows" tabIndex={0} role="group" aria-label={name}>
          {spans.map(([text, role], own) =>
            role === "plain" ? (
              text
            ) : (
              <span key={own} class={role}>
                {text}
              </span>
            ),
          )}
        </pre>
      );
    }
    // A long list is broken for a terminal, and here it wraps by itself.
    const lines = spans
      .map(([text]) => text)
      .join("")
      .replaceAll(",\n     ", ", ")
      .split("\n");
    const headline = hasHeadline && at === 0 && lines.shift();
    const paragraphs = lines
      .join("\n")
      .split("\n\n")
      .map((own) => own.replace(/^\n+|\n+$/g, ""))
      .filter(Boolean);
    return [
      headline &&
        (headline.length > LONG_HEADLINE ? (
          <p class="headline long" tabIndex={0}>
            {headline}
          </p>
        ) : (
          <p class="headline">{headline}</p>
        )),
      // What is indented is a board or a list, whose columns must line up.
      paragraphs.map((own) => <p class={/^ /m.test(own) ? "lines fixed" : "lines"}>{own}</p>),
    ];
  };
  return (
    <>
      <div class="report">{report.blocks.map(block)}</div>
      <Notes notes={report.notes} />
    </>
  );
}

function Working({ progress, stop }: { progress?: Progress; stop: () => void }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((own) => own + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const done = progress && `${progress.done.toLocaleString("en")} ${progress.unit}`;
  return (
    <span class="working">
      <progress
        key={!progress?.total}
        aria-label="Progress"
        {...(progress?.total ? { value: progress.done, max: progress.total } : {})}
      />
      <span>{["Working", seconds > 0 && `${seconds} s`, done].filter(Boolean).join(" · ")}</span>
      <button onClick={stop}>Stop</button>
    </span>
  );
}

interface CardProps<T> {
  title: string;
  work: Work<T>;
  status?: (answer: T) => Status | undefined;
  /** Fields that stand beside the title, and above the answer. */
  beside?: ComponentChildren;
  fields?: ComponentChildren;
  /** What to say while there is no question. */
  idle?: string;
  children: (answer: T) => ComponentChildren;
}

/** The answer to one question. One that is out of date is greyed, and has no status. */
export function Card<T>({ title, work, status, beside, fields, idle, children }: CardProps<T>) {
  const { phase, answer, stale, fault } = work;
  const sink = useContext(FaultSink);
  useEffect(() => {
    if (!fault?.place) return;
    sink(fault);
    return () => sink(undefined);
  }, [fault]);
  const [own, shown] = [answer && status?.(answer), answer ?? stale];
  return (
    <section class={`card ${own ?? ""}`} aria-label={title} data-phase={phase}>
      <div class="heading">
        <h2>{title}</h2>
        <span aria-live="polite">{own && <Badge status={own} />}</span>
        {phase === "working" && <Working {...work} />}
        {beside}
      </div>
      {fields}
      {phase === "none" && <p class="quiet">{idle}</p>}
      {fault && <Trouble of={fault} />}
      {(phase === "stopped" || fault?.kind === "crash") && (
        <p class="quiet">
          {phase === "stopped" && "Stopped. "}
          <button onClick={work.again}>Run again</button>
        </p>
      )}
      {shown && (
        <div class={answer ? "stack" : "stack stale"} aria-busy={!answer}>
          {children(shown)}
        </div>
      )}
    </section>
  );
}
