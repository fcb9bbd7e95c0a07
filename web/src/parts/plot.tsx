// The picture of a table, to zoom, to move and to pick a position from.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Picture } from "../protocol";
import type { State, Update } from "../state";
import { Frame, WHOLE, type Window, draw } from "./drawing";

/** The closest zoom shows so many cells. */
const FEWEST = 4;
/** A pointer that moves fewer pixels than this has clicked. */
const SLIP = 4;

/** The position of a cell, as it is typed. */
function positionOf({ from, sides }: Picture, cell: number): string[] {
  const offsets = sides[1] ? [Math.floor(cell / sides[1]), cell % sides[1]] : [cell];
  return from.map((first, axis) => String(BigInt(first) + BigInt(offsets[axis] ?? 0)));
}

export function cellOf({ from, sides }: Picture, point: string): number | undefined {
  const numbers = point.split(",");
  if (numbers.length !== from.length || !numbers.every((own) => /^\d+$/.test(own))) return undefined;
  const offsets = numbers.map((own, axis) => Number(BigInt(own) - BigInt(from[axis] ?? 0)));
  const isInside = offsets.every((offset, axis) => offset >= 0 && offset < (sides[axis] ?? 0));
  return isInside ? offsets.reduce((cell, offset) => cell * (sides[1] ?? 1) + offset) : undefined;
}

function caption(picture: Picture, cell: number): string {
  const value = picture.cells[cell] ?? null;
  const place = positionOf(picture, cell)
    .map((own, axis) => `${picture.names[axis] ?? ""} = ${own}`)
    .join(", ");
  if (value === null) return `${place}: not legal`;
  if (value < 0) return `${place}: a move wins at once`;
  return `${place}: value ${Number.isSafeInteger(value) ? value : `about ${value.toPrecision(6)}`}`;
}

/** An axis of a window, scaled around the fraction `at` of it and then shifted by `by` of it. */
function moved([low, high]: [number, number], cells: number, scale: number, at: number, by: number): [number, number] {
  const length = Math.min(1, Math.max(FEWEST / cells, (high - low) * scale));
  const start = Math.min(1 - length, Math.max(0, low + (high - low - length) * at + by * length));
  return [start, Math.min(1, start + length)];
}

export function Plot({ picture, state, update }: { picture: Picture; state: State; update: Update }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState<[number, number]>([600, 300]);
  const [hovered, setHovered] = useState<number>();
  const drag = useRef<{ x: number; y: number; window: Window; hasMoved: boolean }>();
  const [left = 0, right = 0, bottom = 0, top = 0] = state.zoom;
  const window: Window = left < right && bottom < top ? [left, right, bottom, top] : WHOLE;
  const frame = useMemo(() => new Frame(picture, size, window), [picture, size, ...window]);
  const [[columns = 1, rows], chosen] = [picture.sides, cellOf(picture, state.point)];

  useEffect(() => {
    const measure = () => canvas.current && setSize([canvas.current.clientWidth, canvas.current.clientHeight]);
    const [observer, scheme] = [new ResizeObserver(measure), matchMedia("(prefers-color-scheme: dark)")];
    if (canvas.current) observer.observe(canvas.current);
    scheme.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      scheme.removeEventListener("change", measure);
    };
  }, []);
  useLayoutEffect(() => {
    if (canvas.current) draw(canvas.current, frame);
  }, [frame]);

  const through = (from: Window, scale: number, at: [number, number], by: [number, number] = [0, 0]): Window => [
    ...moved([from[0], from[1]], columns, scale, at[0], by[0]),
    ...(rows ? moved([from[2], from[3]], rows, scale, at[1], by[1]) : ([0, 1] as const)),
  ];
  const fractionsOf = (cell: number) => frame.fractions(frame.x(frame.place(cell)[0]), frame.y(frame.place(cell)[1]));
  const zoom = (scale: number, at?: [number, number]) => {
    const centre = chosen === undefined ? undefined : fractionsOf(chosen);
    const isSeen = centre?.every((own) => own >= 0 && own <= 1);
    update({ zoom: through(window, scale, at ?? (centre && isSeen ? centre : [0.5, 0.5])) });
  };
  const choose = (cell: number) => {
    const [x, y] = fractionsOf(cell).map((own) => (own < 0 || own > 1 ? own - 0.5 : 0));
    update({
      point: positionOf(picture, cell).join(","),
      ...((x || y) && { zoom: through(window, 1, [0, 0], [x ?? 0, y ?? 0]) }),
    });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const steps: Record<string, [number, number]> = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
    };
    const [step, scale] = [steps[event.key], { "+": 0.5, "=": 0.5, "-": 2, "0": Infinity }[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || (!step && !scale)) return;
    event.preventDefault();
    setHovered(undefined);
    if (!step) {
      zoom(scale ?? 1);
      return;
    }
    const [x, y] = chosen === undefined ? [-step[0], -step[1]] : frame.place(chosen);
    const within = (own: number, count: number) => Math.min(count - 1, Math.max(0, own));
    choose(
      rows
        ? within(x + step[0], columns) * rows + within(y + step[1], rows)
        : within(x + step[0] + 10 * step[1], columns),
    );
  };
  const onPointerMove = (event: PointerEvent) => {
    const own = drag.current;
    const [across, down] = own ? [event.offsetX - own.x, event.offsetY - own.y] : [0, 0];
    setHovered(frame.cellAt(event.offsetX, event.offsetY));
    if (!own || (!own.hasMoved && Math.hypot(across, down) < SLIP)) return;
    own.hasMoved = true;
    update({ zoom: through(own.window, 1, [0, 0], [-across / frame.box.width, down / frame.box.height]) });
  };
  const onPointerUp = (event: PointerEvent) => {
    const cell = drag.current?.hasMoved === false ? frame.cellAt(event.offsetX, event.offsetY) : undefined;
    drag.current = undefined;
    if (cell !== undefined) choose(cell);
  };
  // The wheel scrolls the page, unless the picture has been chosen.
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && document.activeElement !== canvas.current) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 0.8 : 1.25, frame.fractions(event.offsetX, event.offsetY));
  };

  const [shown, isZoomed] = [hovered ?? chosen, window.some((end, at) => end !== WHOLE[at])];
  const ring = chosen !== undefined && fractionsOf(chosen).every((own) => own >= 0 && own <= 1) && frame.place(chosen);
  return (
    <figure class="plot">
      <div class="canvas">
        <canvas
          ref={canvas}
          class={[rows && "tall", isZoomed && "zoomed"].filter(Boolean).join(" ")}
          tabIndex={0}
          role="application"
          aria-label="The values as a picture. Arrows choose a position, plus and minus zoom, and 0 shows all."
          {...{ onKeyDown, onPointerMove, onPointerUp, onWheel }}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            drag.current = { x: event.offsetX, y: event.offsetY, window, hasMoved: false };
          }}
          onPointerCancel={() => (drag.current = undefined)}
          onPointerLeave={() => setHovered(undefined)}
        />
        {ring && <span class="ring" style={{ left: `${frame.x(ring[0])}px`, top: `${frame.y(ring[1])}px` }} />}
      </div>
      <figcaption class="heading">
        <span class="legend">
          <i class="swatch losing" /> the mover loses <i class={rows ? "swatch ramp" : "swatch value"} /> wins
          {rows && `, 1 to ${frame.largest}`}
        </span>
        <output>
          {shown === undefined || shown >= picture.cells.length
            ? "Click a point for its options"
            : caption(picture, shown)}
        </output>
        <span class="buttons">
          <button aria-label="Zoom in" onClick={() => zoom(0.5)}>
            +
          </button>
          <button aria-label="Zoom out" onClick={() => zoom(2)}>
            −
          </button>
          <button onClick={() => update({ zoom: [] })}>All</button>
        </span>
      </figcaption>
    </figure>
  );
}
