// A game against the machine. Its moves are part of the state, so a link can show a game in progress.
import { useEffect, useRef, useState } from "preact/hooks";

import { Boards } from "../parts/boards";
import { Field, Toggle } from "../parts/controls";
import { Badge, Card, Trouble } from "../parts/results";
import type { Scene } from "../protocol";
import { useWork } from "../work";
import { Positions, type ViewProps } from "./view";

/** Milliseconds for which the user sees their own move before the machine's. */
const PAUSE = 350;

function instruction({ parts: [first] }: Scene): string {
  if (first?.isToken) return "Pick a token, and then where it goes.";
  return first?.elements
    ? "Pick what you take."
    : first?.heap
      ? "Pick the stones that you take, or a move."
      : "Pick a move.";
}

export function Play(props: ViewProps) {
  const { state, update, context, outline } = props;
  const { positions, machineStarts, moves } = state;
  const match = { positions, machineStarts, moves };
  const key = JSON.stringify([context, match]);
  const work = useWork(
    context,
    positions.trim() || outline?.hasStart ? { ask: "play", ...match } : null,
    moves.length ? 0 : undefined,
  );
  const [hintFor, setHintFor] = useState<string>();
  const hint = useWork(context, hintFor === key ? { ask: "hint", ...match } : null, 0);
  // A typed move is tried before it is made.
  const [[typed, setTyped], [sent, setSent]] = [useState(""), useState<{ key: string; line: string }>()];
  const trial = useWork(context, sent?.key === key ? { ask: "play", ...match, moves: [...moves, sent.line] } : null, 0);
  const [isGuessing, setGuessing] = useState(false);
  const board = useRef<HTMLDivElement>(null);

  const scene = work.answer;
  const isMachines = (at: number) => at % 2 === (machineStarts ? 0 : 1);
  const isOpen = scene && !scene.winner;
  const isYours = isOpen && !isMachines(moves.length);
  const thought = useWork(context, isOpen && !isYours ? { ask: "reply", ...match } : null, 0);
  useEffect(() => {
    const reply = thought.answer;
    if (!moves.length) setGuessing(false);
    if (!reply) return;
    if (reply.status === "conjectured") setGuessing(true);
    const timer = setTimeout(() => update({ moves: [...moves, reply.typed] }), PAUSE);
    return () => clearTimeout(timer);
  }, [scene, thought.answer]);
  useEffect(() => {
    if (!trial.answer || !sent) return;
    setTyped("");
    setSent(undefined);
    update({ moves: [...moves, sent.line] });
  }, [trial.answer]);

  const play = (line: string) => {
    // The button that was pressed may go, and the keyboard should stay at the board.
    board.current?.focus({ preventScroll: true });
    update({ moves: [...moves, line] });
  };
  const lastOwn = moves.findLastIndex((_, at) => !isMachines(at));
  const fields = (
    <div class="fields">
      <Positions {...props} />
      <Toggle
        label="The machine starts"
        value={machineStarts}
        onChange={(machineStarts) => update({ machineStarts })}
      />
      <span class="buttons">
        <button aria-disabled={!isYours} onClick={() => isYours && setHintFor(key)}>
          Hint
        </button>
        <button aria-disabled={lastOwn < 0} onClick={() => lastOwn >= 0 && update({ moves: moves.slice(0, lastOwn) })}>
          Undo
        </button>
        <button aria-disabled={!moves.length} onClick={() => update({ moves: [] })}>
          New game
        </button>
      </span>
    </div>
  );
  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (isYours && typed.trim()) setSent({ key, line: typed });
  };

  return (
    <Card
      title="Play"
      work={thought.phase === "none" ? work : { ...thought, answer: scene, stale: undefined }}
      fields={fields}
      idle="Type the positions to start from, with spaces between them."
    >
      {(shown) => (
        <>
          <div role="status">
            <p class="headline">
              {shown.winner
                ? shown.winner === "you"
                  ? "You win."
                  : "The machine wins."
                : isMachines(shown.said.length)
                  ? "The machine’s move."
                  : "Your move."}
            </p>
            <p class="quiet">
              {shown.said.length > 0 &&
                isMachines(shown.said.length - 1) &&
                `The machine played: ${shown.said.at(-1) ?? ""}. `}
              {!shown.winner && !isMachines(shown.said.length) && instruction(shown)}
            </p>
            {hint.phase === "working" && <p class="note">Looking for a hint…</p>}
            {hint.answer && (
              <p class="note hint">
                <Badge status={hint.answer.status} /> {hint.answer.verdict}
                {hint.answer.said ? `: ${hint.answer.said}.` : "."}
              </p>
            )}
          </div>
          {hint.fault && <Trouble of={hint.fault} />}
          {isGuessing && (
            <p class="note">The machine’s moves rest on a conjectured pattern, so they may not be perfect.</p>
          )}
          <div class="board" ref={board} tabIndex={-1} data-turn={isYours ? "yours" : "other"}>
            <Boards scene={shown} hint={hint.answer?.typed} play={isYours ? play : undefined} />
          </div>
          {!shown.winner && (
            <form class="fields" onSubmit={onSubmit}>
              <Field
                label="Or type a move"
                hint={shown.parts.flatMap((part) => part.moves)[0]?.typed}
                value={typed}
                onChange={(line) => {
                  setTyped(line);
                  setSent(undefined);
                }}
              />
              <button>Move</button>
            </form>
          )}
          {trial.fault && <Trouble of={trial.fault} />}
          {shown.said.length > 0 && (
            <details>
              <summary>The moves so far</summary>
              <ol>
                {shown.said.map((said, at) => (
                  <li key={at}>{`${isMachines(at) ? "The machine" : "You"}: ${said}`}</li>
                ))}
              </ol>
            </details>
          )}
        </>
      )}
    </Card>
  );
}
