// The editor, with the fields for the parameters and for what all views share.
import type { Fault, Library, Outline } from "../protocol";
import { CHOICES, type State, type Update } from "../state";
import type { Work } from "../work";
import { Area, Field, Select, Tabs, Toggle, Upload } from "./controls";
import { Editor } from "./editor";
import { Notes, Prose, Trouble } from "./results";

interface Props {
  state: State;
  update: Update;
  library?: Library;
  reading: Work<Outline>;
  outline?: Outline;
  /** One that a question has met. */
  fault?: Fault;
}

const GRAPH_HINT = "One edge on each line, as in: a b\nCSV, DOT, JSON and a contest's N M are read too.";

const CRIB = [
  "`take 1, 3, 4` takes one of these amounts from the heap `n`.",
  "`take 1..n/2` takes any amount of a range. Both ends count, and `/` rounds down.",
  "`param k; take powers(k)` has a parameter, which gets a field.",
  "`n -> [a, n - a] for a in 1..n-1` splits a heap in two.",
  "`(a, b) -> (a - k, b - k) for k in 1..a` moves a pair of numbers.",
  "`S{} -> S except x for x in S` plays on a set, and `A[]` on a list.",
  "`misere`, or the box above, makes the last player to move lose.",
  "`octal 0.77` is a take-and-break code, and `require n >= 1` says what is legal.",
  '`input T T*case(N N*n)` and `output "Ada" else "Ben"` are a contest’s formats.',
];

function Parameters({ state, update, outline }: Props) {
  const field = ({ name, isGraph, isNumber, hasDefault }: Outline["parameters"][number]) => {
    const value = state.parameters.find(([own]) => own === name)?.[1] ?? "";
    const onChange = (text: string) =>
      update({ parameters: [...state.parameters.filter(([own]) => own !== name), [name, text]] });
    const hint = hasDefault ? "default" : isGraph ? GRAPH_HINT : isNumber ? "any" : "1,3,4";
    const own = { key: name, label: name, value, onChange, hint };
    return isGraph && (!hasDefault || value) ? <Area {...own} rows={3} /> : <Field {...own} />;
  };
  // A contest's input gives some of them.
  const asked = outline?.parameters.filter((own) => !(own.isRead && state.view === "contest"));
  return asked?.length ? (
    <div class="fields" role="group" aria-label="Parameters">
      {asked.map(field)}
    </div>
  ) : null;
}

function Reading({ state, update }: Props) {
  const name = (own: string) => own || "tell from the text";
  return (
    <details>
      <summary>How the graph is read</summary>
      <div class="fields">
        <Select
          label="Format"
          of={CHOICES.format}
          name={name}
          value={state.format}
          onChange={(format) => update({ format })}
        />
        <Select
          label="First line is a header"
          of={CHOICES.header}
          name={name}
          value={state.header}
          onChange={(header) => update({ header })}
        />
        <Toggle label="Undirected" value={state.undirected} onChange={(undirected) => update({ undirected })} />
        <Field
          label="Edge columns"
          hint="from,to"
          value={state.edgeColumns}
          onChange={(edgeColumns) => update({ edgeColumns })}
        />
      </div>
    </details>
  );
}

export function Rules(props: Props) {
  const { state, update, library, reading, outline, fault } = props;
  const { isGraph } = state;
  const [label, warnings] = [isGraph ? "Graph" : "Rules", reading.answer?.warnings ?? []];
  const onChange = (text: string) => update(isGraph ? { graph: text } : { rules: text });
  return (
    <section class="card rules" aria-label="The game">
      <Tabs
        name="The game is given by"
        labels={{ rules: "Rules", graph: "Graph" }}
        value={isGraph ? "graph" : "rules"}
        onChange={(own) => update({ isGraph: own === "graph" })}
        isSmall
        beside={<Upload of={label} onText={(text) => onChange(text.replace(/\r\n?/g, "\n"))} />}
      >
        <Editor
          key={label}
          {...{ label, warnings, onChange }}
          text={isGraph ? state.graph : state.rules}
          hint={isGraph ? GRAPH_HINT : "take 1, 3, 4"}
          library={isGraph ? undefined : library}
          errors={[reading.fault ?? fault].filter((own) => !!own)}
        />
        {reading.fault && <Trouble of={reading.fault} isPlaced />}
        {warnings.map((own) => (
          <Trouble key={own.message} of={own} isPlaced />
        ))}
        <Parameters {...props} />
        <Notes notes={reading.answer?.notes ?? []} />
        <div class="fields">
          <Toggle
            label="Misère play"
            value={state.misere || !!outline?.isMisere}
            isFixed={outline?.isMisere}
            onChange={(misere) => update({ misere })}
          />
          <Select
            label="Time limit"
            of={CHOICES.seconds}
            name={(own) => (own < 60 ? `${own} s` : `${own / 60} min`)}
            value={state.seconds}
            onChange={(seconds) => update({ seconds })}
          />
        </div>
        {(isGraph || outline?.parameters.some((own) => own.isGraph && !own.hasDefault)) && <Reading {...props} />}
        {!isGraph && (
          <details>
            <summary>How to write a rule</summary>
            <ul class="crib">
              {CRIB.map((text) => (
                <li key={text}>
                  <Prose text={text} />
                </li>
              ))}
            </ul>
          </details>
        )}
      </Tabs>
    </section>
  );
}
