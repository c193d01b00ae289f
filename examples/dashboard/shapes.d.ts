// The fields that this page uses. /api/openapi.json has them all.

export interface TrackSummary {
  id: string;
  title: string;
  state: string;
  started: boolean;
  tasks: { done: number; active: number; todo: number };
  problem?: string;
}

export interface Ticket {
  id: string;
  title: string;
  prompt: string;
  status: string;
  depends_on: string[];
  target_files: string[];
  verify?: string;
  reason?: string;
}

export interface Track extends TrackSummary {
  tickets: Ticket[];
}

export interface TrackList {
  tracks: TrackSummary[];
  warnings: string[];
  active?: string;
  paused: boolean;
}

export interface Usage {
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
  cost_usd?: number;
}

export interface Financials {
  total: Usage;
  by_track: Record<string, Usage>;
  by_tier: Record<string, Usage>;
  by_model: Record<string, Usage>;
}

export interface Worker {
  uid: string;
  tier: number;
  label: string;
  state: string;
  activity: string;
  error?: string;
  usage: Usage;
  trace: { role: string; text: string; state: string; tool?: string; arguments?: string; reasoning?: string }[];
}

export interface KeptWork {
  id: string;
  label: string;
  paths: string[];
}

export interface Approval {
  id: string;
  digest: string;
  title: string;
  why: string;
  origin: { label: string };
  changes: { path: string; status: string; moved_from?: string; diff: string; flags: { text: string }[] }[];
  script?: string;
  url?: string;
  arguments?: string;
  command?: { directory: string; confinement: string; network: boolean; caveats: string[]; not_undoable: string[] };
}

export interface HookEvent {
  type: string;
  data: { uid?: string; worker?: { uid: string } };
}
