// The answers of the HTTP API, as far as the page reads them. docs/api.md describes each field.

interface Info {
  store: string;
  kind: "video" | "colours" | "points";
  items: number;
  points: number;
  seconds: number;
  pending: number;
  size_bytes: number;
  space: { dimension: number; metric: string };
  measures: string[];
  max_upload_bytes: number;
  clusters: ClusterCounts | null;
}

interface ClusterCounts {
  count: number;
  items: number;
  sizes: { size: number; count: number }[];
  largest?: { id: string; name: string; size: number; locations: number }[];
}

interface Tally {
  label: string | null;
  items: number;
}

interface Statistics
  extends Record<
    "sites" | "years" | "lengths" | "resolutions" | "codecs" | "file_sizes" | "point_counts",
    Tally[]
  > {
  size_bytes: number;
  clusters: ClusterCounts | null;
}

interface VideoFacts {
  seconds: number;
  width: number;
  height: number;
  frame_rate: number;
  codec: string;
  has_sound: boolean;
  partial: boolean;
  size_bytes: number;
}

interface Item extends Partial<VideoFacts> {
  name: string;
  key: string;
  hash: string;
  points: number;
  metadata: Record<string, string | number | boolean>;
  origin: Record<"title" | "url" | "site" | "date" | "uploader", string | null>;
  presence?: "present" | "changed" | "missing" | "offline" | "unreadable" | "untracked";
  cluster?: string | null;
}

interface Member extends Item {
  role: string;
  remarks: string[];
  selected: boolean;
}

interface Cluster {
  id: string;
  size: number;
  density: number;
  reason: string;
  gain_bytes: number;
  earliest_date: string | null;
  sites: string[];
  items: [Member, ...Member[]];
  tree?: Branch[];
}

interface Branch {
  a: number;
  b: number;
  distance: number | null;
  kind: "match" | "identical" | "verdict" | "excerpt";
}

interface Group {
  items: [Item, ...Item[]];
  cluster: Cluster | null;
}

interface Footage {
  seconds: number;
  videos: number;
  places: number;
  items: { name: string; key: string; start: number; end: number }[];
}

type Side = "item" | "query";
type Sides<T> = Record<Side, T>;
type Region = [left: number, top: number, width: number, height: number];
type Verdict = "same" | "different";

interface Segment extends Record<`${Side}_${"start" | "end"}`, number> {
  score: number;
  changes: string[];
  transform: { mirrored: boolean; degrees: number; speed: number } & Record<`${Side}_region`, Region>;
}

interface Comparison {
  distance: number;
  score?: number;
  match?: boolean;
  common?: boolean;
  identical?: boolean;
  relation?: "same" | "part-of" | "contains" | "overlaps" | null;
  query_coverage?: number;
  item_coverage?: number;
  segments?: Segment[];
  p_value?: number | null;
}

interface Pair extends Comparison, Sides<Item> {
  measure: string;
  verdict: Verdict | null;
  plane?: Plane | null;
}

interface Hit extends Comparison {
  details: Item;
  cluster: string | null;
}

interface Hits {
  hits: Hit[];
  seconds?: number | null;
}

interface Plane extends Sides<[number, number][]> {
  shares: [number, number];
  links: [number, number][];
}

interface StorePlane {
  shares: [number, number];
  items: { name: string; key: string; x: number; y: number }[];
}

interface Mark {
  mark: Verdict | "unmark" | "keep" | "unkeep";
  items: string[];
  hashes: string[];
}

interface Redundant {
  files: { name: string; keep: string; size_bytes: number }[];
  size_bytes: number;
  withheld: { name: string; key: string; reason: string; failed: boolean }[];
  export: string;
}

interface Progress {
  stage: "uploading" | "waiting" | "decoding" | "searching" | "checking";
  done: number;
  total: number;
}

interface Media {
  seconds: number;
  original: string | null;
  streams: { format: string; type: string }[];
  thumbnails: Sheets | null;
  reason: string | null;
}

type Sheets = Record<"count" | "per_second" | "side" | "columns" | "per_sheet", number>;

type Paged<Field extends string, T> = Record<Field, T[]> & { next: string | number | null };
