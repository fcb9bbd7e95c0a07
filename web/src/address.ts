// Keeps the state in the address, and as a draft in the browser's storage.
import { useEffect, useRef, useState } from "preact/hooks";

import { FIRST_EXAMPLE } from "./examples";
import { follow, linkTo } from "./link";
import { type State, type Update, changed, isEdit, restored, stored } from "./state";

/** Sites under one host share their storage. */
const DRAFT = `grundy draft 1 ${location.pathname.replace(/index\.html$/, "")}`;
/** Milliseconds before the address follows an edit. Browsers refuse to change it many times a second. */
const SETTLING = 250;

/** The state after the latest edit, and the fragment that the address had then. */
function draft(): { fragment: string; state: State } | undefined {
  try {
    const { fragment, state } = JSON.parse(localStorage.getItem(DRAFT) ?? "") as { fragment: string; state: unknown };
    return { fragment, state: restored(state) };
  } catch {
    return undefined;
  }
}

function keep(state: State) {
  try {
    localStorage.setItem(DRAFT, JSON.stringify({ fragment: location.hash, state: stored(state) }));
  } catch {
    // Storage may be full or forbidden, and the address has the state too.
  }
}

export interface Address {
  /** Undefined until the address has been read. */
  state?: State;
  /** Why the link in the address was not followed. */
  trouble?: string;
  update: Update;
  /** Goes to another state, from which the browser's Back returns. */
  open: (state: State) => void;
}

export function useAddress(): Address {
  const [shown, setShown] = useState<{ state?: State; trouble?: string }>({});
  // A link or an example becomes the draft only once it is edited.
  const latest = useRef({ state: FIRST_EXAMPLE, isDraft: false });
  const show = (state: State, isDraft: boolean, trouble?: string) => {
    latest.current = { state, isDraft };
    setShown({ state, trouble });
    return latest.current;
  };

  useEffect(() => {
    const read = async (isFirst: boolean) => {
      const [own, fragment] = [draft(), location.hash];
      // A reload may have come before the address had followed the last edit.
      const found = isFirst && own?.fragment === fragment ? own.state : fragment ? await follow(fragment) : undefined;
      if (fragment !== location.hash) return;
      if (typeof found === "object") show(found, own?.fragment === fragment);
      else if (found && !isFirst) show(latest.current.state, latest.current.isDraft, found);
      else show(own?.state ?? FIRST_EXAMPLE, true, found);
    };
    const onChange = () => void read(false);
    addEventListener("hashchange", onChange);
    void read(true);
    return () => removeEventListener("hashchange", onChange);
  }, []);

  const go = (state: State, isDraft: boolean, delay: number) => {
    const [own, before] = [show(state, isDraft), location.hash];
    if (isDraft) keep(state);
    const write = async () => {
      const fragment = latest.current === own && (await linkTo(state));
      // The user may have edited again, or gone Back.
      if (!fragment || latest.current !== own || location.hash !== before) return;
      history.replaceState(null, "", fragment);
      if (isDraft) keep(state);
    };
    setTimeout(() => void write(), delay);
  };
  const open = async (state: State) => {
    history.replaceState(null, "", await linkTo(latest.current.state));
    history.pushState(null, "", await linkTo(state));
    go(state, false, 0);
  };
  return {
    ...shown,
    update: (change) => go(changed(latest.current.state, change), latest.current.isDraft || isEdit(change), SETTLING),
    open: (state) => void open(state),
  };
}
