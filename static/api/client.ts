import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import { withKeptData } from "./kept";
import type { paths } from "./schema";
import type { Problem, Schemas } from "./types";

const RETRY_MS = 500;
/** Attempts count only while the server says that it is up. */
const MOST_ATTEMPTS = 40;
const LATE_MS = 1000;
const EXAM_RETRY_MS = 4000;
const SHORT_CALL_MS = 15_000;
const WAITED_OUT = ["server_is_busy", "share_is_spent"];
/** Uneven, so that a whole class does not come back at the same instant. */
export const rest = (ms = RETRY_MS) => new Promise((resume) => setTimeout(resume, ms * (1 + Math.random())));
/** For a call that takes no time, and would wait for minutes on a connection that has died quietly. */
export const inTime = () => ({ signal: AbortSignal.timeout(SHORT_CALL_MS) });

const client = createClient<paths>({ baseUrl: new URL(".", document.baseURI).href });
/** A teacher's key or a seat's token. In a classroom it says whose share a call comes out of. */
export const pass = signal<string | null>(null);
/** Where links for other people lead. */
export const sharedRoot = signal(new URL(".", document.baseURI).href);
/** How many calls are late because their rule is still being compiled. */
export const heldByCompiling = signal(0);
export const isClassroom = signal(false);
/** How many calls wait for an exam to end. */
export const heldByExam = signal(0);
const examNews = new EventTarget();
/** Those calls then try again soon. Only a page in the exam's own room hears of its end. */
export const announceEndOfExam = () => examNews.dispatchEvent(new Event("end"));
const endOfExam = () => new Promise((resume) => examNews.addEventListener("end", resume, { once: true }));
client.use({
  onRequest({ request }) {
    const own = request.headers.get("Neurode-Pass") ?? pass.peek();
    if (own) request.headers.set("Neurode-Pass", own);
  },
});
export const api = { ...client, POST: withKeptData(client.POST) };
export const serverState = signal<Schemas["Health"]["kernels"] | "away">("ready");

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

let isCompiling = false;
let watching: Promise<void> | null = null;

/** Follow the server's state until it can compute. */
export function untilReady(): Promise<void> {
  watching ??= (async () => {
    for (;;) {
      const health = await api.GET("/healthz", inTime()).catch(() => null);
      serverState.value = health?.data?.kernels ?? "away";
      if (health?.data)
        [isClassroom.value, isCompiling] = [health.data.is_classroom, health.data.is_compiling];
      if (health?.data?.address) sharedRoot.value = health.data.address;
      if (serverState.peek() === "ready") break;
      await rest();
    }
    watching = null;
  })();
  return watching;
}

const isProblem = (error: unknown): error is Problem =>
  typeof error === "object" && !!error && "code" in error;

function failure(code: string): Refusal {
  const blank = { type: "", title: "", status: 0, detail: code, params: {} };
  return new Refusal({ ...blank, code, cells: [], synapses: [], rows: [] });
}

type Reply<Value> = { data?: Value; error?: unknown; response: Response };

async function sayingWhyItIsLate<Value>(reply: Promise<Value>): Promise<Value> {
  const isLate =
    isCompiling && (await Promise.race([reply.then(() => false), rest(LATE_MS).then(() => true)]));
  if (isLate) await untilReady();
  if (!isLate || !isCompiling) return reply;
  heldByCompiling.value++;
  return reply.finally(() => heldByCompiling.value--);
}

/** A call that is cut off is sent again when the server is back. A save carries its version, so it cannot land twice. */
export async function call<Value>(send: () => Promise<Reply<Value>>): Promise<Value> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const reply = await sayingWhyItIsLate(send()).catch(() => null);
    if (reply?.data !== undefined) return reply.data;
    if (isProblem(reply?.error) && reply.error.code === "exam_is_on") {
      heldByExam.value++;
      await Promise.race([rest(EXAM_RETRY_MS), endOfExam().then(() => rest())]);
      heldByExam.value--;
      attempt--;
      continue;
    }
    if (isProblem(reply?.error) && WAITED_OUT.includes(reply.error.code)) {
      await rest(1000 * Number(reply.error.params.seconds));
      continue;
    }
    if (isProblem(reply?.error)) throw new Refusal(reply.error);
    if (reply?.response.status === 500) break;
    await untilReady();
    if (attempt) await rest();
  }
  throw failure("server_failed");
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  throw error;
}

/** For a call whose reply is empty. A refusal with this code means that it was done already. */
export const callFor = (send: () => Promise<Reply<unknown>>, harmless = ""): Promise<unknown> =>
  call(async () => {
    const reply = await send();
    const isDone = reply.response.ok || (isProblem(reply.error) && reply.error.code === harmless);
    return { ...reply, data: isDone || undefined };
  });
