// These mirror internal/course/picture.

export interface Pictures {
  plan?: Plan;
  graph?: Graph;
  timeline?: Timeline;
  traffic?: Traffic;
  pipeline?: Pipeline;
}

export type PictureKind = keyof Pictures;

interface Origin {
  command?: string;
}

export interface Plan extends Origin {
  changes: { address: string; action: string; cause?: string }[];
  diff: string;
  /** Why planning failed. */
  errors?: string[];
}

export interface GraphNode {
  id: string;
  label: string;
  status?: string;
}

export interface Graph extends Origin {
  nodes: GraphNode[];
  edges: { from: string; to: string; label?: string }[] | null;
  text: string[];
}

export interface Span {
  kind: string;
  detail?: string;
  start: number;
  end: number;
  failed?: boolean;
}

export interface Timeline extends Origin {
  seconds: number;
  lanes: { subject: string; spans: Span[] }[];
  text: string[];
}

export interface Period {
  start: number;
  end: number;
  served: number[];
  failed: number;
}

export interface Traffic extends Origin {
  versions: string[];
  periods: Period[];
  text: string[];
}

export interface Decision {
  label: string;
  command: string;
}

export interface Stage {
  title: string;
  status: string;
  note?: string;
  log?: string;
  parts?: Stage[];
  summary?: string;
  decisions?: Decision[];
}

export interface Pipeline extends Origin {
  runs?: (Stage & { graph: Graph })[];
  workspaces?: { name: string; runs: Stage[] }[];
  text: string[];
}
