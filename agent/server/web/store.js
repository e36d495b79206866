// The page's state, and everything that changes it.
import { closeProof } from "./answer.js";
import { api, download, events, request } from "./api.js";
import { t } from "./words.js";

const REJOIN_MS = 1000;
const NO_RUN = { running: false, runId: null, draft: "" };
const NO_THREAD = { ...NO_RUN, id: null, messages: [], outcome: null, traceUrl: null, steps: [], files: null };

// `steps` is the thinking chain of the turn in progress; `chains` keeps those of answers, by message.
export const state = { ...NO_THREAD, setup: null, team: null, threads: [], chains: {}, error: "", locked: false };
let visit = new AbortController(); // aborted on leaving a thread, so that its late replies go nowhere
let filesReady = Promise.resolve();
let listings = 0; // only the latest list of files counts
let draw;
let frame;

export const onChange = (listener) => (draw = listener);

// However fast events come, the page is drawn once a frame.
export function set(changes) {
  Object.assign(state, changes);
  frame ??= requestAnimationFrame(() => {
    frame = null;
    draw();
  });
}

// An action shows its failure, and resolves to whether it worked.
const action = (work) => async (...args) => {
  try {
    await work(...args);
    return true;
  } catch (error) {
    if (error.status === 401) set({ locked: true });
    else if (error.name !== "AbortError") set({ error: error.message });
    return false;
  }
};

export const start = action(async () => {
  const address = new URLSearchParams(location.hash.slice(1));
  if (address.has("token")) {
    localStorage.token = address.get("token");
    history.replaceState(null, "", location.pathname);
  }
  if (!state.setup || state.locked) {
    const [setup] = await Promise.all([api("teams"), listThreads()]);
    set({ setup, team: setup.default, locked: false });
  }
  await show(address.get("thread"));
});

async function show(id) {
  visit.abort();
  visit = new AbortController();
  closeProof();
  set({ ...NO_THREAD, id, error: "", menu: false, reading: false });
  if (id) {
    await refresh().catch((error) => {
      if (error.status === 404) {
        history.replaceState(null, "", location.pathname);
        show(null);
      }
      throw error;
    });
  }
  listFiles();
  await rejoin(visit.signal);
}

export const open = action((id) => {
  if (id !== state.id) history.pushState(null, "", id ? `#thread=${id}` : location.pathname);
  return show(id);
});

export const chooseTeam = action(async (team) => {
  // A thread belongs to one team, so files that were dropped in move to a new one.
  const [old, uploads] = [state.id, [...dropped.values()]];
  const canMove = (state.files ?? []).every((file) => !file.upload || dropped.has(file.upload));
  set({ team });
  await open(null);
  if (old && canMove && (await upload(uploads))) await request(`threads/${old}`, { method: "DELETE" });
  await listThreads();
});

async function listThreads() {
  set(await api("threads"));
}

const listFiles = action(async () => {
  const path = state.id ? `threads/${state.id}/files` : `files?team=${encodeURIComponent(state.team)}`;
  const own = ++listings;
  const { files } = await api(path, { signal: visit.signal });
  if (own === listings) set({ files });
});

async function refresh() {
  const view = await api(`threads/${state.id}/rendered`, { signal: visit.signal });
  const { messages, outcome, team, run_id: runId, trace_url: traceUrl } = view;
  const last = messages.at(-1);
  if (!runId && last?.html && outcome.status !== "waiting" && state.steps.length) {
    set({ chains: { [last.id]: state.steps, ...state.chains }, steps: [] });
  }
  set({ ...NO_RUN, messages, outcome, team, runId, traceUrl, running: Boolean(runId) });
}

async function ownThread() {
  if (!state.id) {
    const { thread_id: id } = await api("threads", { json: { team: state.team }, signal: visit.signal });
    history.pushState(null, "", `#thread=${id}`);
    dropped.clear();
    set({ id });
  }
  return state.id;
}

export const deleteThread = action(async ({ thread_id: id, title }) => {
  if (!confirm(t("confirmDelete", title || t("newThread")))) return;
  if (id === state.id) await open(null);
  await request(`threads/${id}`, { method: "DELETE" });
  await listThreads();
});

const dropped = new Map();
const filePath = (id, name) => `threads/${id}/files/${encodeURIComponent(name)}`;

const putFile = action(async (file, id) => {
  const limit = state.setup.upload_bytes;
  if (file.size > limit) throw new Error(t("tooLarge", file.name, Math.round(limit / 2 ** 20)));
  await api(filePath(id, file.name), { method: "PUT", body: file });
  dropped.set(file.name, file);
});

const putFiles = action(async (files) => {
  set({ reading: true, error: "" });
  try {
    const id = await ownThread();
    for (const file of files) await putFile(file, id);
    await Promise.all([listFiles(), listThreads()]);
  } finally {
    set({ reading: false });
  }
});

export const upload = (files) => (filesReady = filesReady.then(() => !files.length || putFiles(files)));

export const removeFile = action(async (name) => {
  await request(`api/v1/${filePath(state.id, name)}`, { method: "DELETE" });
  dropped.delete(name);
  await listFiles();
});

export const ask = action((content) => {
  const steps = state.outcome?.status === "waiting" ? state.steps : [];
  const shown = { steps, messages: [...state.messages, { role: "user", content }] };
  return run({ input: { messages: [{ role: "user", content }] } }, shown);
});
export const decide = action((verdict, edits) => run({ command: { update: { ...edits, [verdict]: state.outcome.pause_id } } }));
export const resume = action(() => run({ input: null }));

export const stop = action(() => request(`threads/${state.id}/runs/${state.runId}/cancel?wait=1`, { method: "POST" }));

async function run(body, shown) {
  if (state.running) return;
  const [{ signal }, { messages }] = [visit, state];
  closeProof();
  set({ ...shown, running: true, error: "", asked: performance.now() });
  let response;
  try {
    await filesReady;
    signal.throwIfAborted();
    const context = { timezone: Intl.DateTimeFormat().resolvedOptions().timeZone };
    const options = { assistant_id: state.team, stream_mode: ["custom"], stream_resumable: true, on_disconnect: "continue" };
    response = await request(`threads/${await ownThread()}/runs/stream`, { json: { ...body, ...options, context }, signal });
  } catch (error) {
    if (!signal.aborted) set({ ...NO_RUN, messages });
    if (error.status === 409) refresh().then(() => action(rejoin)(signal)); // another tab got there first
    throw error;
  }
  // The run can be stopped while it is still queued, before its first event names it.
  set({ runId: response.headers.get("content-location")?.split("/").at(-1) ?? null });
  listThreads();
  action(() => follow(response, signal).then(() => rejoin(signal)))();
}

// Follows the run in progress, again after a broken connection, until it is over.
async function rejoin(signal) {
  while (state.runId && !signal.aborted) {
    try {
      const headers = { "Last-Event-ID": "-1" };
      const response = await request(`threads/${state.id}/runs/${state.runId}/stream`, { headers, signal });
      set({ error: "" });
      await follow(response, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status) await refresh();
      else set({ error: error.message });
    }
    if (state.runId) await new Promise((resolve) => setTimeout(resolve, REJOIN_MS));
  }
}

async function follow(response, signal) {
  set({ draft: "" });
  try {
    for await (const [name, data] of events(response)) {
      if (name === "metadata") set({ runId: data.run_id });
      else if (name === "custom" && data.type === "draft") set({ draft: (data.restart ? "" : state.draft) + data.delta });
      else if (name === "custom" && data.type === "step") addStep(data);
      else if (name === "error" && data.error !== "UserInterrupt") set({ error: data.message });
    }
  } catch {
    signal.throwIfAborted();
    if (state.runId) return; // the connection broke, and the run goes on without it
  }
  await refresh();
  await listThreads();
}

// The clock counts working time: it stands still during a pause.
function addStep(step) {
  if (state.steps.some(({ at, task }) => at === step.at && task === step.task)) return; // replayed
  const last = state.steps.at(-1);
  const elapsed = (last?.elapsed ?? 0) + (last?.run === state.runId ? Math.max(0, step.at - last.at) : 0);
  set({ steps: [...state.steps, { ...step, elapsed, run: state.runId }] });
}

export const save = action(({ id, question }, format) => {
  const name = question.replace(/[^\p{L}\p{N}]+/gu, " ").slice(0, 60).trim() || "report";
  set({ error: "" });
  return download(`threads/${state.id}/answers/${id}/report.${format}`, `${name}.${format}`);
});
