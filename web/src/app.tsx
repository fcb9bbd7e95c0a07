import { useRef, useState } from "preact/hooks";

import type { Address } from "./address";
import { type Example, RECIPES, catalogue } from "./examples";
import { linkTo } from "./link";
import { CopyButton, Tabs } from "./parts/controls";
import { Rules } from "./parts/rules";
import { FaultSink } from "./parts/results";
import type { Fault, Outline } from "./protocol";
import { BLANK, type State, sourceOf } from "./state";
import { Ask } from "./views/ask";
import { Contest } from "./views/contest";
import { Explore } from "./views/explore";
import { Play } from "./views/play";
import { useWork } from "./work";

const VIEWS = { explore: Explore, ask: Ask, contest: Contest, play: Play };
const LABELS = { explore: "Explore", ask: "Ask", contest: "Contest", play: "Play" };

function Examples({ title, examples, open }: { title: string; examples: Example[]; open: Address["open"] }) {
  return (
    <div class="shelf" role="group" aria-label={title}>
      <h2>{title}</h2>
      {examples.map(({ name, description, state }) => (
        <button key={name} class="chip" title={description} onClick={() => open(state)}>
          {name}
        </button>
      ))}
    </div>
  );
}

export function App({ state, trouble, update, open }: Address & { state: State }) {
  const context = { source: sourceOf(state), seconds: state.seconds };
  const library = useWork({ source: sourceOf(BLANK), seconds: BLANK.seconds }, { ask: "library" }).answer;
  const isEmpty = !context.source.text.trim();
  const reading = useWork(context, isEmpty ? null : { ask: "outline" });
  // The fields stay while the rules are half typed.
  const outline = useRef<Outline>();
  outline.current = isEmpty ? undefined : (reading.answer ?? outline.current);
  const [fault, setFault] = useState<Fault>();
  const View = VIEWS[state.view];
  const link = async () => new URL(await linkTo(state), location.href).href;

  return (
    <>
      <header>
        <h1>
          <img src="./icon.svg" alt="" width="26" height="26" /> grundy
        </h1>
        <p>Type the rule of an impartial game. Every answer says whether it is computed, proved or conjectured.</p>
        <CopyButton text={link}>Copy link</CopyButton>
      </header>
      <main>
        {trouble && (
          <p class="banner" role="alert">
            {trouble} Your own draft is untouched.
          </p>
        )}
        <Rules {...{ state, update, library, reading, fault }} outline={outline.current} />
        <section class="view" aria-label="Answers">
          <Tabs name="View" labels={LABELS} value={state.view} onChange={(view) => update({ view })}>
            {isEmpty || reading.fault?.kind === "input" ? (
              <p class="card quiet">
                {isEmpty ? "Type something in the editor" : "Mend the fault under the editor"}, or pick an example.
              </p>
            ) : (
              <FaultSink.Provider value={setFault}>
                <View {...{ state, update, context }} outline={outline.current} />
              </FaultSink.Provider>
            )}
          </Tabs>
        </section>
        <nav aria-label="Examples">
          <Examples title="Catalogue" examples={library ? catalogue(library) : []} open={open} />
          <Examples title="Contest problems" examples={RECIPES} open={open} />
        </nav>
      </main>
    </>
  );
}
