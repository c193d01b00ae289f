/** @import { HookApi } from "./api.js" */
/** @import { Approval, Financials, HookEvent, KeptWork, Ticket, Track, TrackList, Usage, Worker } from "./shapes.js" */
import { showApprovals } from "./approvals.js";
import { button, byId, element, field, fill, handler, showProblem, table, warning } from "./dom.js";
import { drawGraph } from "./graph.js";

const LEAST_REFRESH_GAP_MS = 100;

/**
 * However often it is called, one `load` runs at a time, and one more follows the last call.
 * @param {() => Promise<unknown>} load
 */
function coalesced(load) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    for (running = true; wanted; await new Promise((resolve) => setTimeout(resolve, LEAST_REFRESH_GAP_MS))) {
      wanted = false;
      await load().catch(showProblem);
    }
    running = false;
  };
}

/** @param {HTMLInputElement} input */
function listIn(input) {
  return input.value
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** @param {Usage} usage */
function usageCells(usage) {
  const tokens = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens + usage.output_tokens;
  return [tokens.toLocaleString(), usage.cost_usd === undefined ? "no price" : `$${usage.cost_usd.toFixed(4)}`];
}

/** Each panel fetches its own query again when an event says that it changed. */
export class Dashboard {
  #api;
  #mayDecide;
  #paused = false;
  /** @type {{ track?: string, ticket?: string, worker?: string }} */
  #selected = {};
  #refresh = {
    tracks: coalesced(() => this.#loadTracks()),
    workers: coalesced(() => this.#loadWorkers()),
    trace: coalesced(() => this.#loadTrace()),
    kept: coalesced(() => this.#loadKept()),
    costs: coalesced(() => this.#loadCosts()),
    approvals: coalesced(() => this.#loadApprovals()),
  };

  /**
   * @param {HookApi} api
   * @param {boolean} mayDecide
   */
  constructor(api, mayDecide) {
    this.#api = api;
    this.#mayDecide = mayDecide;
    byId("pause").onclick = handler(() => api.call(`/api/mma/pipeline/${this.#paused ? "resume" : "pause"}`, {}));
    byId("run").onsubmit = handler(() =>
      api.call(`${this.#trackPath()}/run`, { review: field("run", "review").value }),
    );
    byId("stop").onclick = handler(() => api.call(`${this.#trackPath()}/stop`, {}));
    byId("spawn").onsubmit = handler(() => this.#spawn());
    byId("dependencies").onsubmit = handler(() => {
      const { track, ticket } = this.#selected;
      return api.call("/api/mma/dag/mutate", {
        op: "set",
        track,
        ticket,
        depends_on: listIn(field("dependencies", "depends_on")),
      });
    });
    api.subscribe(
      (event) => this.#onEvent(event),
      (live) => {
        fill(byId("link"), [live ? `Live, as ${mayDecide ? "approver" : "ordinary client"}` : "Reconnecting…"]);
        if (live) this.#refreshAll();
      },
    );
  }

  #refreshAll() {
    for (const refresh of Object.values(this.#refresh)) refresh();
  }

  /** @param {HookEvent} event */
  #onEvent({ type, data }) {
    if (type === "project.opened") {
      this.#selected = {};
      this.#refreshAll();
    }
    if (/^(tracks?|pipeline)\./.test(type)) this.#refresh.tracks();
    if (type === "worker.updated") this.#refresh.workers();
    if (type.startsWith("worker.") && (data.uid ?? data.worker?.uid) === this.#selected.worker) this.#refresh.trace();
    if (type === "kept.changed") this.#refresh.kept();
    if (type === "usage.counted") this.#refresh.costs();
    if (type.startsWith("approval.")) this.#refresh.approvals();
  }

  /** @param {{ track?: string, ticket?: string, worker?: string }} choice */
  #select(choice) {
    Object.assign(this.#selected, choice);
    for (const refresh of [this.#refresh.tracks, this.#refresh.workers, this.#refresh.trace]) refresh();
  }

  #trackPath() {
    return `/api/mma/tracks/${encodeURIComponent(this.#selected.track ?? "")}`;
  }

  async #spawn() {
    const prompt = field("spawn", "prompt");
    /** @type {{ uid: string }} */
    const { uid } = await this.#api.call("/api/mma/workers/spawn", {
      prompt: prompt.value,
      context: listIn(field("spawn", "context")),
    });
    prompt.value = "";
    this.#select({ worker: uid });
  }

  async #loadTracks() {
    /** @type {TrackList} */
    const { tracks, warnings, active, paused } = await this.#api.call("/api/mma/tracks");
    this.#paused = paused;
    fill(byId("pause"), [paused ? "Resume" : "Pause"]).hidden = false;
    if (!tracks.some(({ id }) => id === this.#selected.track)) this.#selected.track = active ?? tracks[0]?.id;
    const rows = tracks.map(({ id, title, state, tasks }) => [
      button(title, () => this.#select({ track: id, ticket: undefined }), id === this.#selected.track),
      state,
      `${tasks.done}/${tasks.done + tasks.active + tasks.todo}`,
    ]);
    fill(byId("tracks"), [table(["Track", "State", "Done"], rows), ...warnings.map(warning)]);
    this.#showTrack(this.#selected.track ? await this.#api.call(this.#trackPath()) : undefined);
  }

  /** @param {Track | undefined} track */
  #showTrack(track) {
    const ticket = track?.tickets.find(({ id }) => id === this.#selected.ticket);
    /** @param {Ticket} chosen */
    const select = (chosen) => {
      field("dependencies", "depends_on").value = chosen.depends_on.join(", ");
      this.#select({ ticket: chosen.id });
    };
    fill(byId("track-title"), [track ? `${track.title}: ${track.state}` : "No track"]);
    fill(byId("graph"), [
      track?.problem && warning(track.problem),
      track && drawGraph(track.tickets, ticket?.id, select),
    ]);
    fill(byId("ticket"), ticket ? this.#describeTicket(ticket) : []);
    byId("run").hidden = !track;
    byId("dependencies").hidden = !ticket;
  }

  /** @param {Ticket} ticket */
  #describeTicket(ticket) {
    /** @type {(label: string, verb: string) => Node} */
    const action = (label, verb) =>
      button(label, () => this.#api.call(`${this.#trackPath()}/tickets/${encodeURIComponent(ticket.id)}/${verb}`, {}));
    return [
      element("h3", [`${ticket.id}: ${ticket.title}`]),
      element("pre", [ticket.prompt]),
      ticket.target_files.length > 0 && element("p", [`Files: ${ticket.target_files.join(", ")}`]),
      ticket.verify && element("pre", [`Check: ${ticket.verify}`]),
      ticket.reason && warning(ticket.reason),
      ticket.status === "blocked" && action("Retry", "retry"),
      this.#mayDecide && ticket.status !== "completed" && action("Mark as done", "complete"),
    ];
  }

  async #loadWorkers() {
    /** @type {{ workers: Worker[] }} */
    const { workers } = await this.#api.call("/api/mma/workers?brief=true");
    const rows = workers
      .reverse()
      .map(({ uid, label, tier, state, activity, usage }) => [
        button(label || uid, () => this.#select({ worker: uid }), uid === this.#selected.worker),
        `${tier}`,
        state === "running" ? activity : state,
        ...usageCells(usage),
        state === "running" && button("Kill", () => this.#api.call("/api/mma/workers/kill", { uid })),
      ]);
    fill(byId("workers"), [table(["Worker", "Tier", "State", "Tokens", "Cost", ""], rows)]);
  }

  async #loadTrace() {
    if (!this.#selected.worker) return fill(byId("trace"), ["Choose a worker."]);
    /** @type {Worker} */
    const { uid, trace, error, activity } = await this.#api.call(`/api/mma/workers/${this.#selected.worker}`);
    const entries = trace.map((entry) =>
      element("article", [
        element("h3", [`${entry.tool ?? entry.role} (${entry.state})`]),
        ...[entry.reasoning, entry.arguments, entry.text].map((text) => text && element("pre", [text])),
      ]),
    );
    const start =
      activity === "awaiting start" && button("Start", () => this.#api.call(`/api/mma/workers/${uid}/start`, {}));
    return fill(byId("trace"), [...entries, error && warning(error), start]);
  }

  async #loadKept() {
    /** @type {{ kept: KeptWork[] }} */
    const { kept } = await this.#api.call("/api/mma/kept");
    const rows = kept.map(({ id, label, paths }) => [
      label,
      paths.join(", "),
      button("Review", () => this.#api.call(`/api/mma/kept/${encodeURIComponent(id)}/review`, {})),
    ]);
    fill(byId("kept"), [rows.length > 0 && table(["Unmerged work", "Files", ""], rows)]);
  }

  async #loadCosts() {
    /** @type {Financials} */
    const costs = await this.#api.call("/api/metrics/financial?limit=1");
    const rows = Object.entries({ Track: costs.by_track, Tier: costs.by_tier, Model: costs.by_model }).flatMap(
      ([kind, totals]) => Object.entries(totals).map(([name, usage]) => [`${kind} ${name}`, ...usageCells(usage)]),
    );
    fill(byId("costs"), [table(["", "Tokens", "Cost"], [["Total", ...usageCells(costs.total)], ...rows])]);
  }

  async #loadApprovals() {
    /** @type {{ approvals: Approval[] }} */
    const { approvals } = await this.#api.call("/api/approvals");
    showApprovals(this.#api, approvals, this.#mayDecide);
  }
}
