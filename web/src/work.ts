// The answer to a question, for as long as that question stands.
import { useEffect, useRef, useState } from "preact/hooks";

import type { Answer, Ask, Fault, Progress, Question, Reply, Source } from "./protocol";
import { start } from "./workers";

/** Milliseconds for which an edit waits for the next key. */
const TYPING = 150;

export interface Work<T> {
  phase: "none" | "working" | "stopped" | "ended";
  /** These two are always those of the question as it stands. */
  answer?: T;
  fault?: Fault;
  /** While it works, the answer to the question before, which may only be shown as out of date. */
  stale?: T;
  progress?: Progress;
  stop: () => void;
  again: () => void;
}

export interface Context {
  source: Source;
  seconds: number;
}

export function useWork<A extends Ask>(
  { source, seconds }: Context,
  question: Question<A> | null,
  delay = TYPING,
): Work<Answer<A>> {
  const request = question && JSON.stringify({ source, seconds, question: { [question.ask]: question } });
  const [tries, setTries] = useState(0);
  const [ended, setEnded] = useState<{ run: object; reply?: Reply<Answer<A>> }>();
  const [progress, setProgress] = useState<{ run: object; progress: Progress }>();
  // A run is one try at one request. A reply counts only for the run that asked for it.
  const latest = useRef({ request, tries, isFirst: true, cancel: () => {} });
  if (latest.current.request !== request || latest.current.tries !== tries) {
    latest.current = { request, tries, isFirst: latest.current.request === request, cancel: () => {} };
  }
  const run = latest.current;

  useEffect(() => {
    if (!request) return;
    let cancel = () => {};
    const begin = () => {
      cancel = start<Answer<A>>(
        request,
        (reply) => setEnded({ run, reply }),
        (progress) => setProgress({ run, progress }),
      );
    };
    const timer = setTimeout(begin, run.isFirst ? 0 : delay);
    run.cancel = () => {
      clearTimeout(timer);
      cancel();
    };
    return run.cancel;
  }, [run]);

  const controls = {
    stop: () => {
      run.cancel();
      setEnded({ run });
    },
    again: () => setTries(tries + 1),
  };
  if (!request) return { phase: "none", ...controls };
  if (ended?.run === run) return { phase: ended.reply ? "ended" : "stopped", ...ended.reply, ...controls };
  return {
    phase: "working",
    stale: ended?.reply && "answer" in ended.reply ? ended.reply.answer : undefined,
    progress: progress?.run === run ? progress.progress : undefined,
    ...controls,
  };
}
