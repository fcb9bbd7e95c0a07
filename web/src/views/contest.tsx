// The sample against its expected output, and the program to submit.
import { Area, CopyButton, Field, Tabs } from "../parts/controls";
import { Card, Notes, Prose, Trouble } from "../parts/results";
import { useWork } from "../work";
import { Certain } from "./ask";
import type { ViewProps } from "./view";

const LANGUAGES = { cpp: "C++", python: "Python", rust: "Rust" };
const FILES = { cpp: "main.cpp", python: "main.py", rust: "main.rs" };
/** Of a longer output, so many of the lines that differ are shown. */
const MAX_ROWS = 200;

/** As a judge compares: spaces at the ends of lines, and empty lines at the end, do not count. */
function lines(text: string): string[] {
  return text.trim()
    ? text
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => line.trimEnd())
    : [];
}

function Comparison({ output, expected, isWhole }: { output: string; expected: string; isWhole: boolean }) {
  const [ours, theirs] = [lines(output), lines(expected)];
  const all = Array.from({ length: Math.max(ours.length, theirs.length) }, (_, at) => at);
  const differs = (at: number) => theirs.length > 0 && ours[at] !== theirs[at];
  const wrong = all.filter(differs);
  const shown = (all.length > MAX_ROWS && wrong.length ? wrong : all).slice(0, MAX_ROWS);
  const cell = (line?: string) => <td>{line ?? <em>no line</em>}</td>;
  return (
    <>
      {theirs.length > 0 && isWhole && (
        <p class={wrong.length ? "headline wrong" : "headline right"}>
          {wrong.length
            ? `${wrong.length} of ${all.length} lines ${wrong.length > 1 ? "differ" : "differs"}, first line ${(wrong[0] ?? 0) + 1}.`
            : "The output is as expected."}
        </p>
      )}
      <div class="scrolls" tabIndex={0} role="group" aria-label="The output" hidden={!all.length}>
        <table>
          <thead>
            <tr>
              <th>Line</th>
              <th>Output</th>
              {theirs.length > 0 && <th>Expected</th>}
            </tr>
          </thead>
          <tbody>
            {shown.map((at) => (
              <tr key={at} class={differs(at) ? "differs" : ""}>
                <td>
                  {at + 1} {differs(at) && "≠"}
                </td>
                {cell(ours[at])}
                {theirs.length > 0 && cell(theirs[at])}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown.length < all.length && <p class="quiet">{`${shown.length} of ${all.length} lines are shown.`}</p>}
    </>
  );
}

function Sample({ state: { input, expected, certain }, update, context }: ViewProps) {
  const work = useWork(context, input.trim() ? { ask: "judge", input, certain } : null);
  const fields = (
    <>
      <div class="pair">
        <Area label="Sample input" rows={6} value={input} onChange={(input) => update({ input })} />
        <Area label="Expected output" rows={6} value={expected} onChange={(expected) => update({ expected })} />
      </div>
      <p class="quiet">
        <Prose text='The rules give the formats, which are `input T T*case(N N*n)` and `output "First" else "Second"` unless they say otherwise.' />
      </p>
    </>
  );
  return (
    <Card title="Sample" {...{ work, fields }} status={(own) => own.status} idle="Paste the problem’s sample input.">
      {({ output, fault, notes }) => (
        <>
          {fault && <Trouble of={fault} />}
          <Comparison output={output} expected={expected} isWhole={!fault} />
          <Notes notes={notes} />
        </>
      )}
    </Card>
  );
}

function download(name: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Submission(props: ViewProps) {
  const { state, update, context } = props;
  const { language, exportTo, certain } = state;
  const work = useWork(context, { ask: "export", language, to: exportTo, certain });
  const { code } = work.answer ?? {};
  const buttons = code && (
    <span class="buttons">
      <CopyButton text={() => code}>Copy</CopyButton>
      <button onClick={() => download(FILES[language], code)}>Download</button>
    </span>
  );
  const fields = (
    <Tabs
      name="Language"
      labels={LANGUAGES}
      value={language}
      onChange={(language) => update({ language })}
      isSmall
      beside={buttons}
    >
      <div class="fields">
        <Field label="Up to" hint="by the law" value={exportTo} onChange={(exportTo) => update({ exportTo })} />
        <Certain {...props} />
      </div>
    </Tabs>
  );
  return (
    <Card title="Submission" {...{ work, fields }} status={(own) => own.status}>
      {({ code, notes }) => (
        <>
          <Notes notes={notes} />
          <pre class="code" tabIndex={0} role="group" aria-label="The program">
            {code}
          </pre>
        </>
      )}
    </Card>
  );
}

export function Contest(props: ViewProps) {
  return props.state.isGraph ? (
    <p class="card quiet">
      A contest needs rules. For a problem whose input is a graph, start from the example “rivers”.
    </p>
  ) : (
    <>
      <Sample {...props} />
      <Submission {...props} />
    </>
  );
}
