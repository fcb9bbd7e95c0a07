// Each job has a worker to itself, so cancelling one is ending that worker.
import type { Job, Message, Progress, Reply } from "./protocol";
import address from "./wasm/grundy_wasm_bg.wasm?url";

/** A view asks about so many things at once. */
const KEPT = 3;
const idle: Worker[] = [];
let compiled: Promise<WebAssembly.Module> | undefined;

function library(): Promise<WebAssembly.Module> {
  // Streaming would need the right media type, which not every static host sends.
  compiled ??= fetch(address).then(async (response) => {
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  });
  return compiled;
}

/** Starts a job, and gives a function that cancels it. After that, neither callback is called. */
export function start<T>(
  task: Job["task"],
  onReply: (reply: Reply<T>) => void,
  onProgress?: (progress: Progress) => void,
): () => void {
  const worker = idle.pop() ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  let isOver = false;
  const end = (isSpent: boolean, reply?: Reply<T>) => {
    if (isOver) return;
    isOver = true;
    if (isSpent || idle.length >= KEPT) worker.terminate();
    else idle.push(worker);
    if (reply) onReply(reply);
  };
  const fail = (cause: string) => {
    compiled = undefined;
    const help = "check the connection, or reload the page";
    end(true, { fault: { kind: "crash", message: `the solver could not be loaded (${cause})`, help } });
  };
  worker.onerror = (event) => fail(event.message || "no worker");
  worker.onmessage = ({ data }: MessageEvent<Message>) => {
    if ("reply" in data) end(data.isSpent, data.reply as Reply<T>);
    else if (!isOver) onProgress?.(data.progress);
  };
  library().then(
    (module) => worker.postMessage({ module, task } satisfies Job),
    (error: unknown) => fail(String(error)),
  );
  return () => end(true);
}

/** A file's text, read as the command reads it. */
export async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const reply = await new Promise<Reply<string>>((resolve) => start(bytes, resolve));
  if ("fault" in reply) throw new Error(reply.fault.message);
  return reply.answer;
}
