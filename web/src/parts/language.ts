// Highlighting and completion. The words are the library's own.
import { type Completion, autocompletion } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

import type { Library } from "../protocol";

/** Names that are built in, though the rules may hide them. */
const NAMES = ["start", "win", "case", "word", "winning", "part", "until"];
const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "string" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.atom, class: "built-in" },
]);

export function language({ keywords, functions, sets }: Library): Extension {
  const highlighter = StreamLanguage.define({
    token(stream) {
      if (stream.match(/#.*/)) return "comment";
      if (stream.match(/"(?:[^"\\]|\\.)*"?/)) return "string";
      if (stream.match(/\d[\d_]*(?:e\d+|\.[\dA-Fa-f]+)?/)) return "number";
      if (stream.match("->")) return "keyword";
      if (!stream.match(NAME)) {
        stream.next();
        return null;
      }
      const word = stream.current();
      return keywords.includes(word) ? "keyword" : [functions, sets, NAMES].flat().includes(word) ? "atom" : null;
    },
    languageData: { commentTokens: { line: "#" } },
  });
  const offer = (words: string[], detail: string) => words.map((label): Completion => ({ label, detail }));
  const known = [offer(keywords, "keyword"), offer(functions, "function"), offer(sets, "set"), offer(NAMES, "")].flat();
  const completion = autocompletion({
    icons: false,
    override: [
      (context) => {
        const [typed, line] = [context.matchBefore(NAME), context.matchBefore(/.*/)?.text ?? ""];
        // Most names are one letter, after which Enter should start a new line.
        if (line.includes("#") || (!context.explicit && (typed?.text.length ?? 0) < 2)) return null;
        const code = context.state.doc.toString().replace(/#.*|".*"/g, "");
        const own = new Set(code.match(new RegExp(NAME, "gu")));
        own.delete(typed?.text ?? "");
        const names = [...own].filter((name) => !known.some(({ label }) => label === name));
        return { from: typed?.from ?? context.pos, options: [...known, ...offer(names, "yours")] };
      },
    ],
  });
  return [highlighter, syntaxHighlighting(COLOURS), completion];
}
