// A table on a canvas: dots for a game of one number, and a heat map for two.
import type { Picture } from "../protocol";

/** Left, right, bottom and top, as fractions of the whole picture. */
export type Window = [number, number, number, number];
export const WHOLE: Window = [0, 1, 0, 1];

const MARGIN = { left: 52, right: 12, top: 22, bottom: 40 };
/** Labels of larger numbers would collide, so an axis that starts further out counts from its start. */
const FAR = 1_000_000n;
/** A cell of this many pixels has room for its value. */
const LEGIBLE = 22;
/** A dot of fewer pixels is hard to see. */
const VISIBLE = 1.6;

/** A picture in a box of some size, seen through a window. A place is a pair of coordinates in cells or values. */
export class Frame {
  readonly isFlat: boolean;
  readonly largest: number;
  readonly box: { left: number; top: number; width: number; height: number };
  /** The ends of each axis. */
  readonly ends: Window;

  constructor(
    readonly picture: Picture,
    [width, height]: [number, number],
    window: Window,
  ) {
    const [columns = 1, rows] = picture.sides;
    const values = picture.cells.filter((own): own is number => own !== null && own >= 0);
    this.isFlat = rows === undefined;
    this.largest = values.reduce((a, b) => Math.max(a, b), 1);
    const least = values.reduce((a, b) => Math.min(a, b), this.largest);
    const floor = this.isFlat && least > this.largest / 2 ? least : 0;
    const spare = this.isFlat ? Math.max(1, this.largest - floor) / 20 : 0.5;
    const [bottom, top] = [floor - spare, (rows === undefined ? this.largest : rows - 1) + spare];
    const [x, y] = [(own: number) => own * columns - 0.5, (own: number) => bottom + own * (top - bottom)];
    this.ends = [x(window[0]), x(window[1]), y(window[2]), y(window[3])];
    const room = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom] as const;
    const side = Math.min(room[0] / columns, room[1] / (rows ?? 1));
    const isSquare = rows !== undefined && Math.max(rows, columns) <= 3 * Math.min(rows, columns);
    const [across, down] = isSquare ? [side * columns, side * rows] : room;
    this.box = { left: MARGIN.left + (room[0] - across) / 2, top: MARGIN.top, width: across, height: down };
  }

  x(place: number) {
    return this.box.left + ((place - this.ends[0]) / (this.ends[1] - this.ends[0])) * this.box.width;
  }

  y(place: number) {
    return this.box.top + ((this.ends[3] - place) / (this.ends[3] - this.ends[2])) * this.box.height;
  }

  /** A point of the canvas as fractions of the box, from its bottom left. */
  fractions(x: number, y: number): [number, number] {
    return [(x - this.box.left) / this.box.width, 1 - (y - this.box.top) / this.box.height];
  }

  place(cell: number): [number, number] {
    const rows = this.picture.sides[1];
    return rows ? [Math.floor(cell / rows), cell % rows] : [cell, Math.max(0, this.picture.cells[cell] ?? 0)];
  }

  /** The cell under a point, or among dots the nearest. */
  cellAt(x: number, y: number): number | undefined {
    const [[across, up], [left, right, bottom, top]] = [this.fractions(x, y), this.ends];
    if (Math.min(across, up) < 0 || Math.max(across, up) >= 1) return undefined;
    const [[columns = 1, rows], column] = [this.picture.sides, Math.round(left + across * (right - left))];
    if (rows) return column * rows + Math.round(bottom + up * (top - bottom));
    const reach = Math.floor((6 * (right - left)) / this.box.width);
    const distance = (cell: number) => Math.hypot(this.x(cell) - x, this.y(this.place(cell)[1]) - y);
    let best = column;
    for (let cell = Math.max(0, column - reach); cell <= Math.min(columns - 1, column + reach); cell++) {
      if (distance(cell) < distance(best)) best = cell;
    }
    return best;
  }
}

function ticks(low: number, high: number, most: number): number[] {
  const rough = Math.max(1, (high - low) / most);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((own) => own * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const count = Math.min(most + 1, Math.max(0, Math.floor(high / step) - first + 1));
  return Array.from({ length: count }, (_, at) => (first + at) * step + 0);
}

type Pen = CanvasRenderingContext2D;
type Colours = (name: string) => string;

function axes(pen: Pen, frame: Frame, colour: Colours) {
  const { box, ends, picture } = frame;
  const axis = (index: number) => {
    const [name = "value", from = "0"] = [picture.names[index], picture.from[index]];
    return BigInt(from) > FAR ? { name: `${name} − ${from}`, first: 0 } : { name, first: Number(from) };
  };
  const [across, up, label] = [
    axis(0),
    axis(1),
    (own: number) => (own < 1e6 ? String(own) : own.toPrecision(2).replace("+", "")),
  ];
  pen.fillStyle = colour("quiet");
  pen.strokeStyle = colour("line");
  pen.textAlign = "right";
  for (const tick of ticks(ends[2] + up.first, ends[3] + up.first, Math.ceil(box.height / 45))) {
    const y = Math.round(frame.y(tick - up.first)) + 0.5;
    pen.fillText(label(tick), box.left - 7, y);
    if (frame.isFlat) pen.strokeRect(box.left, y, box.width, 0);
  }
  pen.textAlign = "center";
  for (const tick of ticks(ends[0] + across.first, ends[1] + across.first, Math.ceil(box.width / 80))) {
    const furthest = pen.canvas.clientWidth - pen.measureText(String(tick)).width / 2;
    pen.fillText(String(tick), Math.min(furthest, frame.x(tick - across.first)), box.top + box.height + 13);
  }
  pen.fillText(across.name, box.left + box.width / 2, box.top + box.height + 31, box.width);
  pen.textAlign = "left";
  pen.fillText(up.name, Math.max(4, box.left - 40), 9);
}

function dots(pen: Pen, frame: Frame, colour: Colours) {
  const { ends, box, picture } = frame;
  const radius = Math.min(5, Math.max(0.8, (0.9 * box.width) / (ends[1] - ends[0])));
  const [first, last] = [Math.max(0, Math.floor(ends[0])), Math.min(picture.cells.length - 1, Math.ceil(ends[1]))];
  for (const [name, sign] of [
    ["value", 1],
    ["hot", -1],
    ["losing", 0],
  ] as const) {
    // Many dots share a pixel, which is drawn once.
    const drawn = new Set<number>();
    pen.fillStyle = colour(name);
    for (let cell = first; cell <= last; cell++) {
      const value = picture.cells[cell] ?? NaN;
      const [x, y] = [frame.x(cell), frame.y(value < 0 ? ends[3] : value) + (value < 0 ? radius + 1 : 0)];
      const pixel = Math.round(x) * 4096 + Math.round(y);
      if (Math.sign(value) !== sign || drawn.has(pixel)) continue;
      drawn.add(pixel);
      pen.beginPath();
      if (radius < 1.5) pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      else pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

const channels = (hex: string) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

function heat(pen: Pen, frame: Frame, colour: Colours) {
  const { picture, ends, largest } = frame;
  const [columns = 1, rows = 1] = picture.sides;
  const [low = [], high = [], losing = [], hot = []] = ["low", "high", "losing", "hot"].map(colour).map(channels);
  const image = new ImageData(columns, rows);
  picture.cells.forEach((value, cell) => {
    if (value === null) return;
    const start = 4 * ((rows - 1 - (cell % rows)) * columns + Math.floor(cell / rows));
    for (let at = 0; at < 3; at++) {
      const [from, to] = [low[at] ?? 0, high[at] ?? 0];
      image.data[start + at] = value > 0 ? from + ((to - from) * value) / largest : ((value ? hot : losing)[at] ?? 0);
    }
    image.data[start + 3] = 255;
  });
  const cells = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  cells.getContext("2d")?.putImageData(image, 0, 0);
  const [width, height] = [frame.x(1) - frame.x(0), frame.y(0) - frame.y(1)];
  pen.imageSmoothingEnabled = width < 1;
  pen.drawImage(cells, frame.x(-0.5), frame.y(rows - 0.5), width * columns, height * rows);
  if (Math.min(width, height) < VISIBLE) {
    // Smoothing would fade the few losing cells away.
    const [across, down] = [Math.max(width, VISIBLE), Math.max(height, VISIBLE)];
    const isRare =
      picture.cells.filter((own) => own === 0).length * across * down < (frame.box.width * frame.box.height) / 4;
    pen.fillStyle = colour("losing");
    picture.cells.forEach((value, cell) => {
      if (value === 0 && isRare)
        pen.fillRect(frame.x(Math.floor(cell / rows)) - across / 2, frame.y(cell % rows) - down / 2, across, down);
    });
  }
  if (Math.min(width, height) < LEGIBLE) return;
  pen.textAlign = "center";
  for (let x = Math.max(0, Math.floor(ends[0])); x < Math.min(columns, ends[1] + 1); x++) {
    for (let y = Math.max(0, Math.floor(ends[2])); y < Math.min(rows, ends[3] + 1); y++) {
      const value = picture.cells[x * rows + y] ?? null;
      if (value === null || !Number.isSafeInteger(value)) continue;
      pen.fillStyle = colour(value > 0 && value < 0.6 * largest ? "ink" : "paper");
      pen.fillText(value < 0 ? "win" : String(value), frame.x(x), frame.y(y), width - 2);
    }
  }
}

export function draw(canvas: HTMLCanvasElement, frame: Frame) {
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  const colour = (name: string) =>
    style
      .getPropertyValue(`--${name}`)
      .trim()
      .replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  if (!pen) return;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  axes(pen, frame, colour);
  pen.beginPath();
  const spare = frame.isFlat ? 3 : 0;
  pen.rect(frame.box.left - spare, frame.box.top, frame.box.width + 2 * spare, frame.box.height);
  pen.clip();
  (frame.isFlat ? dots : heat)(pen, frame, colour);
}
