// Heaps, sets and tokens to click on. Which moves there are is the library's word: a click only picks one of them.
import { useEffect, useState } from "preact/hooks";

import type { Move, Network, Part, Scene } from "../protocol";
import { NetworkBoard } from "./network";

/** More stones, or more buttons for moves, could not be told apart at a glance. */
const MAX_STONES = 60;
const MAX_BUTTONS = 40;

export interface Playing {
  /** The move of the hint, as it is typed. */
  hint?: string | null;
  /** Undefined while it is not the user's turn. */
  play?: (typed: string) => void;
}

interface Props extends Playing {
  part: Part;
  graph: Network | null;
}

const looks = (all: Record<string, unknown>) =>
  Object.keys(all)
    .filter((name) => all[name])
    .join(" ");
const toggled = <T,>(all: T[], one: T) => (all.includes(one) ? all.filter((own) => own !== one) : [...all, one]);
const alike = (a: string[], b: string[]) =>
  a.length === b.length && a.toSorted().join("\n") === b.toSorted().join("\n");

/** What is picked in a part, until that changes. */
function usePicked<T>(part: Part) {
  const state = useState<T[]>([]);
  useEffect(() => state[1]([]), [part]);
  return state;
}

/** The sizes of the heaps that a move leaves, without empty ones. Copies are written `3:2`. */
function heapsAfter({ to }: Move): string[] | undefined {
  const spread = ([size = "", copies = "1"]: string[]) =>
    Array<string>(Math.min(Number(copies), MAX_STONES)).fill(size);
  return to?.flatMap((own) => spread(own.split(":"))).filter((size) => size !== "0");
}

/** Whether a move leaves fewer stones. Picking stones can make only such moves. */
function takes({ heap }: Part, move: Move): boolean {
  return (heapsAfter(move)?.reduce((sum, own) => sum + Number(own), 0) ?? Infinity) < Number(heap);
}

function Stones({ part, hint, play }: Props) {
  const [picked, setPicked] = usePicked<number>(part);
  const stones = Array.from({ length: Number(part.heap) }, (_, at) => at);
  const leaving = (sizes: number[]) => {
    const wanted = sizes.filter(Boolean).map(String);
    return part.moves.find((move) => move.to && alike(heapsAfter(move) ?? [], wanted));
  };
  // If a move can both take and split, each stone is picked by itself. Otherwise it stands for all after it too.
  const isRow = part.moves.some((move) => (heapsAfter(move)?.length ?? 0) > 1 && takes(part, move));
  const runs = stones
    .map((at) => (picked.includes(at) ? " " : "o"))
    .join("")
    .split(" ")
    .map((run) => run.length);
  const chosen = picked.length ? leaving(runs) : undefined;
  const hinted = part.moves.find((move) => move.typed === hint);
  const [first = "0", ...others] = (hinted && heapsAfter(hinted)) ?? [String(stones.length)];
  const end = stones.length - others.reduce((sum, own) => sum + Number(own), 0);
  const stone = (at: number) => {
    const move = isRow ? undefined : leaving([at]);
    const onClick = isRow ? () => setPicked(toggled(picked, at)) : () => move && play?.(move.typed);
    return (
      <button
        key={at}
        class={looks({ stone: true, hinted: at >= Number(first) && at < end, takes: move })}
        aria-label={isRow ? `Stone ${at + 1}` : `Take ${stones.length - at}, leave ${at}`}
        aria-pressed={isRow ? picked.includes(at) : undefined}
        disabled={!isRow && !move}
        onClick={onClick}
      />
    );
  };
  return (
    <div class="stones">
      {stones.map(stone)}
      {picked.length > 0 && (
        <button class="main" disabled={!chosen} onClick={() => chosen && play?.(chosen.typed)}>
          {chosen ? `Take ${picked.length}` : "No such move"}
        </button>
      )}
    </div>
  );
}

function Elements({ part, graph, hint, play }: Props) {
  const [picked, setPicked] = usePicked<string>(part);
  const there = new Set(part.elements);
  const open = (names: string[]) => part.moves.filter((move) => names.every((name) => move.need?.includes(name)));
  const complete = (names: string[]) => open(names).filter((move) => move.need?.length === names.length);
  const pick = (name: string) => {
    const next = picked.includes(name) || open([...picked, name]).length ? toggled(picked, name) : [name];
    const [only, other] = open(next);
    if (only && !other && complete(next).length) play?.(only.typed);
    else setPicked(next);
  };
  const hinted = part.moves.find((move) => move.typed === hint)?.need ?? [];
  const of = (name: string) => ({
    look: looks({
      gone: !there.has(name),
      hinted: hinted.includes(name),
      next: picked.length && open([...picked, name]).length,
    }),
    isPressed: picked.includes(name),
    onPick: there.has(name) && open([name]).length ? () => pick(name) : undefined,
  });
  const cell = (name: string) => {
    const { look, isPressed, onPick } = of(name);
    return (
      <button key={name} class={`cell ${look}`} aria-pressed={isPressed} disabled={!onPick} onClick={onPick}>
        {name}
      </button>
    );
  };
  return (
    <>
      {part.grid ? (
        <div class="grid" style={{ gridTemplateColumns: `repeat(${part.grid.columns}, minmax(2rem, 3.2rem))` }}>
          {part.grid.cells.map(cell)}
        </div>
      ) : graph ? (
        <NetworkBoard graph={graph} of={of} isThere={(name) => there.has(name)} />
      ) : (
        <div class="stones">{part.elements?.map(cell)}</div>
      )}
      {picked.length > 0 &&
        complete(picked).map((move) => (
          <button key={move.typed} class="main" onClick={() => play?.(move.typed)}>
            Take {move.removed?.join(" ")}
          </button>
        ))}
    </>
  );
}

function Tokens({ tokens, graph, hint, play }: Playing & { tokens: [Part, ...Part[]]; graph: Network }) {
  const [[picked], setPicked] = usePicked<string>(tokens[0]);
  const to = (name: string, from = picked) => {
    const moves = tokens
      .filter((own) => !from || own.name === from)
      .flatMap((own) => own.moves.map((move) => ({ move, from: own.name })));
    return moves.filter(({ move }) => move.to?.[0] === name);
  };
  const of = (name: string) => {
    const [here, ways] = [tokens.filter((own) => own.name === name), to(name)];
    const count = here.reduce((sum, own) => sum + BigInt(own.copies), 0n);
    // A vertex that holds a token, or that several can reach, needs the token to be picked first.
    const way = (picked ?? (!count && new Set(ways.map((own) => own.from)).size === 1)) ? ways[0] : undefined;
    const select = here.some((own) => own.moves.length) ? () => setPicked(picked === name ? [] : [name]) : undefined;
    return {
      look: looks({ token: count, next: way, hinted: to(name, "").some(({ move }) => move.typed === hint) }),
      remark: count ? `${String(count)} of the tokens` : undefined,
      count: count > 1n ? String(count) : undefined,
      isPressed: count ? picked === name : undefined,
      onPick: way ? () => play?.(way.move.typed) : select,
    };
  };
  return <NetworkBoard graph={graph} of={of} isThere={() => true} />;
}

function Moves({ part, hint, play }: Props) {
  const isLong = part.moves.length > MAX_BUTTONS;
  return (
    <div class="stones">
      {part.moves
        .filter((move, at) => at < MAX_BUTTONS || move.typed === hint)
        .map((move) => (
          <button
            key={move.typed}
            class={looks({ chip: true, hinted: move.typed === hint })}
            onClick={() => play?.(move.typed)}
          >
            → {move.leaves}
          </button>
        ))}
      {isLong && <span class="quiet">and more, which you can type</span>}
    </div>
  );
}

function OnePart(props: Props & { number: number }) {
  const { part, number } = props;
  const hasStones = part.heap !== null && Number(part.heap) <= MAX_STONES;
  const isPicked = part.elements && !part.hasMoreMoves && part.moves.every((move) => move.need);
  const name = `${part.heap === null ? "Part" : "Heap"} ${number}`;
  return (
    <div class="part" role="group" aria-label={name}>
      <h3>
        <span class="quiet">{name}</span> {part.name} {part.copies !== "1" && `× ${part.copies}`}
      </h3>
      {hasStones && <Stones {...props} />}
      {isPicked ? (
        <Elements {...props} />
      ) : (
        (!hasStones || !part.moves.every((move) => takes(part, move))) && <Moves {...props} />
      )}
    </div>
  );
}

export function Boards({ scene: { parts, graph, more }, ...playing }: Playing & { scene: Scene }) {
  const [token, ...tokens] = parts.filter((part) => part.isToken);
  const isDrawn = token && graph;
  return (
    <>
      {isDrawn && <Tokens tokens={[token, ...tokens]} graph={graph} {...playing} />}
      {parts.map(
        (part, at) =>
          !(isDrawn && part.isToken) && (
            <OnePart key={at} number={at + 1} part={part} graph={token ? null : graph} {...playing} />
          ),
      )}
      {more > 0 && <p class="quiet">And {more} more parts, whose moves you can type.</p>}
    </>
  );
}
