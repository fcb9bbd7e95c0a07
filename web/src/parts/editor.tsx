import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Diagnostic, Library } from "../protocol";
import { language } from "./language";

interface Props {
  text: string;
  label: string;
  hint: string;
  /** The words of the rule language, if the text is in it. */
  library?: Library;
  errors: Diagnostic[];
  warnings: Diagnostic[];
  onChange: (text: string) => void;
}

/** Marks a change that the user has not typed. */
const LOADED = Annotation.define<boolean>();

/** A place is underlined only in the very text that it was found in. */
function marks(text: string, diagnostics: Diagnostic[], severity: Mark["severity"]): Mark[] {
  return diagnostics.flatMap(({ place, message, help }) => {
    if (place?.text !== text) return [];
    // A fault at the end of the text has no width of its own.
    const from = place.from === place.to ? Math.max(0, text.slice(0, place.from).trimEnd().length - 1) : place.from;
    return [{ from, to: Math.max(from, place.to), severity, message: help ? `${message}\nFix: ${help}` : message }];
  });
}

export function Editor({ text, label, hint, library, errors, warnings, onChange }: Props) {
  const [host, view, changed] = [useRef<HTMLDivElement>(null), useRef<EditorView>(), useRef(onChange)];
  const [words, past] = useRef([new Compartment(), new Compartment()] as const).current;
  changed.current = onChange;

  useLayoutEffect(() => {
    const own = new EditorView({
      parent: host.current ?? undefined,
      doc: text,
      extensions: [
        past.of(history()),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        bracketMatching(),
        placeholder(hint),
        words.of([]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((own) => own.annotation(LOADED))) changed.current(state.doc.toString());
        }),
      ],
    });
    view.current = own;
    return () => own.destroy();
  }, []);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: words.reconfigure(library ? language(library) : []) });
  }, [library]);

  const underlined = [...marks(text, errors, "error"), ...marks(text, warnings, "warning")];
  useLayoutEffect(() => {
    const own = view.current;
    if (!own) return;
    if (own.state.doc.toString() !== text) {
      own.dispatch({
        changes: { from: 0, to: own.state.doc.length, insert: text },
        annotations: LOADED.of(true),
        effects: past.reconfigure([]),
      });
      // Undo must not bring back the rules of another game.
      own.dispatch({ effects: past.reconfigure(history()) });
    }
    own.dispatch(setDiagnostics(own.state, own.state.doc.length === text.length ? underlined : []));
  }, [text, JSON.stringify(underlined)]);

  return <div class="editor" ref={host} />;
}
