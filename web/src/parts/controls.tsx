// Fields and buttons.
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

import { textOf } from "../workers";

/** A text area, and the link that holds it, would be slow with more. */
const MAX_FILE_BYTES = 2 << 20;
const PLAIN = { spellcheck: false, autocomplete: "off", autocapitalize: "off", autocorrect: "off" } as const;

interface Input<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function Field({ label, value, onChange, hint, isWide }: Input<string> & { hint?: string; isWide?: boolean }) {
  return (
    <label class={isWide ? "field wide" : "field"}>
      <span>{label}</span>
      <input {...PLAIN} value={value} placeholder={hint} onInput={(event) => onChange(event.currentTarget.value)} />
    </label>
  );
}

export function Area({ label, value, onChange, hint, rows }: Input<string> & { hint?: string; rows: number }) {
  const id = useId();
  return (
    <div class="field wide">
      <div class="heading">
        <label for={id}>{label}</label>
        <Upload of={label} onText={onChange} />
      </div>
      <textarea
        {...PLAIN}
        {...{ id, rows, value }}
        placeholder={hint}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}

export function Toggle({ label, value, onChange, isFixed }: Input<boolean> & { isFixed?: boolean }) {
  return (
    <label class="toggle">
      <input
        type="checkbox"
        checked={value}
        disabled={isFixed}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function Select<T extends string | number>(props: Input<T> & { of: readonly T[]; name: (own: T) => string }) {
  const { label, value, onChange, of, name } = props;
  return (
    <label class="toggle">
      {label}
      <select onChange={(event) => onChange(of[event.currentTarget.selectedIndex] ?? value)}>
        {of.map((own) => (
          <option key={own} selected={own === value}>
            {name(own)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Upload({ of, onText }: { of: string; onText: (text: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const [trouble, setTrouble] = useState("");
  const read = async (file?: File) => {
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) throw new Error("the page takes files of up to 2 MB, and the command any");
    onText(await textOf(file));
  };
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    setTrouble("");
    read(currentTarget.files?.[0])
      .catch((error: unknown) => setTrouble(error instanceof Error ? error.message : String(error)))
      .finally(() => (currentTarget.value = ""));
  };
  return (
    <span class="upload">
      {trouble && <span role="alert">{trouble}</span>}
      <button class="link" aria-label={`Open a file: ${of}`} onClick={() => input.current?.click()}>
        Open a file
      </button>
      <input ref={input} type="file" hidden onChange={onChange} />
    </span>
  );
}

export function CopyButton({ text, children }: { text: () => Promise<string> | string; children: string }) {
  const [said, setSaid] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(await text());
      setSaid("Copied");
    } catch {
      setSaid("The browser forbids copying");
    }
    setTimeout(() => setSaid(""), 1500);
  };
  return (
    <button aria-live="polite" onClick={() => void copy()}>
      {said || children}
    </button>
  );
}

interface TabsProps<T extends string> {
  name: string;
  labels: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
  /** Whether they stand inside a card. */
  isSmall?: boolean;
  beside?: ComponentChildren;
  children: ComponentChildren;
}

export function Tabs<T extends string>({ name, labels, value, onChange, isSmall, beside, children }: TabsProps<T>) {
  const [id, all] = [useId(), Object.keys(labels) as T[]];
  const onKeyDown = (event: KeyboardEvent) => {
    const at = all.indexOf(value);
    const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 };
    const next = event.key in moves && all.at(moves[event.key] ?? 0);
    if (!next) return;
    event.preventDefault();
    onChange(next);
    document.getElementById(id + next)?.focus();
  };
  return (
    <>
      <div class="heading">
        <div class={isSmall ? "tabs small" : "tabs"} role="tablist" aria-label={name} onKeyDown={onKeyDown}>
          {all.map((own) => (
            <button
              key={own}
              id={id + own}
              role="tab"
              aria-selected={own === value}
              aria-controls={id}
              tabIndex={own === value ? 0 : -1}
              onClick={() => onChange(own)}
            >
              {labels[own]}
            </button>
          ))}
        </div>
        {beside}
      </div>
      <div id={id} class="stack" role="tabpanel" aria-labelledby={id + value}>
        {children}
      </div>
    </>
  );
}
