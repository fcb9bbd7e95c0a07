import { Field } from "../parts/controls";
import type { Outline } from "../protocol";
import type { State, Update } from "../state";
import type { Context } from "../work";

export interface ViewProps {
  state: State;
  update: Update;
  context: Context;
  /** That of the last rules that could be read. */
  outline?: Outline;
}

/** What the field for positions suggests. */
function positionsHint({ state, outline }: ViewProps): string {
  if (state.isGraph) return `the vertex of each token, as in: ${outline?.example ?? "a"}`;
  if (outline?.hasStart) return "the start in the rules";
  const isHeap = outline?.hasTables && outline.names.length === 1;
  return isHeap ? "10 11 1e18, or 7:3 for three heaps of 7, or 5 + kayles 9" : `as in: ${outline?.example ?? "10"}`;
}

export function Positions(props: ViewProps) {
  const { state, update } = props;
  return (
    <Field
      label="Positions"
      hint={positionsHint(props)}
      isWide
      value={state.positions}
      onChange={(positions) => update({ positions })}
    />
  );
}
