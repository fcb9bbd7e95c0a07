// A state as the fragment of an address: its version, a dot, and zlib-compressed JSON in base64url.
// The checksum of zlib tells a link that has been cut short or changed.
import { type State, restored, stored } from "./state";

/** A new field is a new version, so that an older page says so and does not call the link damaged. */
const VERSION = 1;
/** A short link could otherwise unpack to gigabytes. */
const MAX_BYTES = 16 << 20;

export async function linkTo(state: State): Promise<string> {
  const packed = new Blob([JSON.stringify(stored(state))]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${VERSION}.${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpacked(text: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (own) => own.charCodeAt(0));
  let length = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      if ((length += chunk.length) > MAX_BYTES) throw new Error("it is too long");
      out.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(bounded)).json();
}

/** The state of a link, or a sentence on why it has none. */
export async function follow(fragment: string): Promise<State | string> {
  const [, version, text = ""] = /^#(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) return "This link is from a later version of the playground.";
  try {
    if (Number(version) === VERSION) return restored(await unpacked(text));
  } catch {
    // Every fault means the same to the user.
  }
  return "This link is damaged: it may have been cut short when it was copied.";
}
