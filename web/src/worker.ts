// Runs the library, off the page's thread.
import type { Job, Message, Progress, Reply } from "./protocol";
import init, { ask, decode } from "./wasm/grundy_wasm";

/** Milliseconds between two reports of progress. */
const PACE = 100;
/** WebAssembly's memory never shrinks, so a worker that has grown beyond this is not kept. */
const KEPT_BYTES = 200e6;

const send = (message: Message) => postMessage(message);
let reportedAt = 0;

Object.assign(globalThis, {
  onProgress(unit: Progress["unit"], done: number, total?: number) {
    if (performance.now() - reportedAt > PACE) {
      reportedAt = performance.now();
      send({ progress: { unit, done, total } });
    }
  },
});

onmessage = async ({ data: { module, task } }: MessageEvent<Job>) => {
  try {
    const { memory } = await init({ module_or_path: module });
    const reply = typeof task === "string" ? (JSON.parse(ask(task)) as Reply<unknown>) : { answer: decode(task) };
    send({ reply, isSpent: memory.buffer.byteLength > KEPT_BYTES });
  } catch (error) {
    const message = `the browser stopped this work, most likely for lack of memory (${String(error)})`;
    send({ reply: { fault: { kind: "crash", message, help: "ask about a smaller position" } }, isSpent: true });
  }
};
