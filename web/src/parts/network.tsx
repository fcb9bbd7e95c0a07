// A graph whose vertices are buttons.
import {
  type SimulationNodeDatum,
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
} from "d3-force";
import { useId, useMemo } from "preact/hooks";

import type { Network } from "../protocol";

const RADIUS = 19;
/** Steps of the layout. It has settled by then, and 300 vertices take a tenth of a second. */
const STEPS = 200;
/** A longer name is written under its vertex. */
const SHORT_NAME = 4;

export interface Vertex {
  /** Its classes. */
  look: string;
  /** What it holds, in words. */
  remark?: string;
  count?: string;
  isPressed?: boolean;
  onPick?: () => void;
}

/** It has no randomness, so a graph always looks the same. */
function layout({ vertices, edges }: Network): [number, number][] {
  const nodes = vertices.map((): SimulationNodeDatum => ({}));
  const links = edges.filter(([tail, head]) => tail !== head).map(([source, target]) => ({ source, target }));
  forceSimulation(nodes)
    .force(
      "edges",
      forceLink(links)
        .distance(4.5 * RADIUS)
        .strength(0.4),
    )
    .force("apart", forceManyBody().strength(-700))
    .force("room", forceCollide(2 * RADIUS))
    .force("x", forceX().strength(0.04))
    .force("y", forceY().strength(0.1))
    .stop()
    .tick(STEPS);
  return nodes.map(({ x = 0, y = 0 }) => [x, y]);
}

export function NetworkBoard({
  graph,
  of,
  isThere,
}: {
  graph: Network;
  of: (name: string) => Vertex;
  isThere: (name: string) => boolean;
}) {
  const [places, arrow] = [useMemo(() => layout(graph), [JSON.stringify(graph)]), useId()];
  const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs) - 2.5 * RADIUS, Math.min(...ys) - 2.5 * RADIUS];
  const [width, height] = [Math.max(...xs) + 2.5 * RADIUS - left, Math.max(...ys) + 2.5 * RADIUS - top];
  const arcs = new Set(graph.edges.map(String));

  const edge = ([tail, head]: [number, number]) => {
    const [[x, y] = [0, 0], [toX, toY] = [0, 0]] = [places[tail], places[head]];
    const isBothWays = tail !== head && arcs.has(String([head, tail]));
    const share = (RADIUS + 2) / Math.hypot(toX - x, toY - y);
    const path =
      tail === head
        ? `M${x - 8} ${y - RADIUS}c-14 -30 30 -30 16 0`
        : `M${x} ${y}L${toX - (toX - x) * share} ${toY - (toY - y) * share}`;
    const look = [tail, head].every((own) => isThere(graph.vertices[own] ?? "")) ? "edge" : "edge gone";
    return isBothWays && tail > head ? null : (
      <path key={String([tail, head])} class={look} d={path} marker-end={isBothWays ? undefined : `url(#${arrow})`} />
    );
  };
  const vertex = (name: string, at: number) => {
    const { look, remark, count, isPressed, onPick } = of(name);
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onPick?.();
    };
    return (
      <g
        key={name}
        class={`vertex ${look}`}
        transform={`translate(${String(places[at])})`}
        role="button"
        tabindex={onPick ? 0 : undefined}
        aria-label={remark ? `${name}, ${remark}` : name}
        aria-disabled={!onPick}
        aria-pressed={isPressed}
        onClick={onPick}
        onKeyDown={onKeyDown}
      >
        <circle r={RADIUS} />
        <text class={name.length > SHORT_NAME ? "below" : ""} y={name.length > SHORT_NAME ? RADIUS + 11 : 0}>
          {name.length > 14 ? `${name.slice(0, 13)}…` : name}
        </text>
        {count && <text class="below" x={RADIUS + 8} y={-RADIUS}>{`×${count}`}</text>}
      </g>
    );
  };
  return (
    <div class="network" tabIndex={0} role="group" aria-label="The graph">
      <svg
        viewBox={`${left} ${top} ${width} ${height}`}
        style={{ maxWidth: `${1.2 * width}px`, minWidth: `${0.6 * width}px` }}
      >
        <marker id={arrow} viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0L10 5L0 10z" />
        </marker>
        {graph.edges.map(edge)}
        {graph.vertices.map(vertex)}
      </svg>
    </div>
  );
}
