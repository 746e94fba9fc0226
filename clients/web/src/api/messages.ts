// The parts of proto/skulk/v1 that the playground uses, in protobuf's JSON.

export type Point = { x: number; y: number };
export type Box = { min: Point; max: Point };
export type Polyline = { points: Point[] };
export type Polygon = { outline: Polyline; holes: Polyline[] };
export type Chunk = { data: string; last: boolean };
export type Switches = Record<string, boolean>;

export type BarrierKind =
  `BARRIER_KIND_${"UNSPECIFIED" | "WALL" | "MOVEMENT_ONLY" | "SIGHT_ONLY" | "LOW_COVER"}`;
export type Barrier = {
  polygon?: Polygon;
  line?: Polyline;
  kind: BarrierKind;
  switchKey: string;
  startsOff: boolean;
};
export type Frame = {
  yDown?: boolean;
  units?: string;
  axes?: string;
  height?: number;
  scale?: number;
  originDegrees?: Point;
};
export type LevelDefinition = {
  floors: Polygon[];
  barriers: Barrier[];
  routes: Record<string, Polyline>;
  points: Record<string, Point>;
  regions: Record<string, { polygons: Polygon[] }>;
  frame?: Frame;
};
export type StoredLevel = { id: string; name: string };
export type Note = { place?: Point; message: string };

export type SourceFile = { path: string; content: string };
export type Part = {
  kind: string;
  name: string;
  contents: Record<string, number>;
  role: string;
  reason: string;
};
export type ImportOptions = Record<string, string | number | string[] | Record<string, string>>;
export type Inspection = {
  format: string;
  parts: Part[];
  picks: { value: string; description: string }[];
  remarks: string[];
  missingFiles: string[];
  problem: string;
  details?: { warnings: Note[] };
  definition?: LevelDefinition;
};

export type Stance = "STANCE_STANDING" | "STANCE_CROUCHING";
export type Cone = { fieldOfView: number; range?: number };
export type Pose = { position: Point; heading: number };
export type Observer = Pose & { cone: Cone };
export type Patrol = {
  route?: Polyline;
  routeName?: string;
  speed?: number;
  headings?: number[];
  cone?: Cone;
  loop?: string;
};
export type Scenario = { patrols: Patrol[]; switches: Switches; stepSeconds?: number };
export type View = { area: number; polygons: Polygon[] };
export type Waypoint = { position: Point; time: number };

export type TickObserver = Observer & {
  id: string;
  team: string;
  velocity?: Point;
  next?: Pose;
  pace?: number;
  seeker?: {
    speed: number;
    radius: number;
    turnRate: number;
    tactic: string;
    knowsMap: boolean;
    noticesGradually: boolean;
  };
};
export type Npc = {
  id: string;
  team?: string;
  position: Point;
  speed: number;
  radius: number;
  stance?: Stance;
  strategy?: string;
  goal?: Point;
  leash?: { anchor: Point; length: number };
  knownObservers?: { ids: string[] };
  keepApart?: number;
};
export type WarmSample = { observers: Partial<TickObserver>[]; npcs: Partial<Npc>[] };
export type Evidence = { position: Point; radius: number; targetId: string };
export type Tick = {
  observers: TickObserver[];
  npcs: Npc[];
  targets?: { id: string; position: Point; radius: number; stance: Stance; speed: number }[];
  perception?: { maxDistance: number; gain: number; decay: number };
  search?: { evidence: Evidence[]; withMaps: boolean };
};
export type NpcMove = {
  status: `NPC_STATUS_${"HIDDEN" | "MOVING" | "WILL_BE_SEEN" | "SEEN" | "INVALID"}`;
  position?: Point;
  waypoints: Waypoint[];
  endsHidden: boolean;
  error: string;
};
export type SeekerState = `SEEKER_STATE_${"EXPLORING" | "PURSUING" | "TRACKING" | "INVALID"}`;
export type SeekerMove = {
  state: SeekerState;
  position?: Point;
  heading: number;
  waypoints: Waypoint[];
  error: string;
};
export type SearchMap = {
  origin: Point;
  cellSize: number;
  width: number;
  height: number;
  unknown: boolean[];
  beliefs: { lastPosition?: Point; probabilities: number[] }[];
};
export type TickResponse = {
  moves: NpcMove[];
  token: string;
  closing: boolean;
  notices: { observerId: string; sight: number; awareness: number }[];
  seekers: SeekerMove[];
  searchMaps: SearchMap[];
};
export type CoverSpot = { position: Point; reachable: boolean; seconds: number };

export type JobState = `JOB_STATE_${"QUEUED" | "RUNNING" | "SUCCEEDED" | "FAILED" | "CANCELLED"}`;
export type Job = {
  id: string;
  state: JobState;
  progress: number;
  createTime: string;
  failure?: { message: string };
};
export type Grid = {
  cellSize: number;
  firstColumn: string;
  firstRow: string;
  columns: number;
  rows: number;
  shift?: Point;
};
export type AnalysisResult = {
  steps: number;
  starts: number;
  stepSeconds: number;
  warnings: { message: string }[];
  outcomes: { strategy: string; finalSurvivors: number }[];
};
export type Analysis = Job & { levelId: string; summary?: AnalysisResult };
export type AnalysisSpec = {
  scenario: Scenario;
  hider: { speed: number; radius: number; stance: Stance };
  cellSize: number;
  strategies: string[];
  questions: { spots: object; neverSeen: object };
};

type ById = { id: string };
type Page = { pageSize: number; pageToken: string };

/** The request and the reply of each call that answers once. */
export interface Calls {
  "LevelService/SubmitLevel": [
    { definition: LevelDefinition; name: string },
    { level: StoredLevel },
  ];
  "LevelService/GetLevel": [ById, { level: StoredLevel; definition?: LevelDefinition }];
  "LevelService/ListLevels": [{ idPrefix: string }, { levels: StoredLevel[] }];
  "ImportService/InspectFiles": [
    { files: SourceFile[]; options: ImportOptions; withDefinition: boolean },
    Inspection,
  ];
  "MatchService/WarmLevel": [{ levelId: string } & WarmSample, unknown];
  "MatchService/FindCover": [
    {
      levelId: string;
      switches: Switches;
      npc: Npc;
      candidates: Point[];
      maxSeconds: number;
    },
    { spots: CoverSpot[] },
  ];
  "AnalysisService/CreateAnalysis": [
    { levelId: string; spec: AnalysisSpec; requestId: string },
    { analysis: Analysis },
  ];
  "AnalysisService/GetAnalysis": [ById, { analysis: Analysis; spec?: AnalysisSpec }];
  "AnalysisService/ListAnalyses": [Page, { analyses: Analysis[]; nextPageToken: string }];
  "AnalysisService/CancelAnalysis": [ById, unknown];
  "AnalysisService/DeleteAnalysis": [ById, unknown];
  "PerceptionService/ListTrainings": [Page, { trainings: Job[]; nextPageToken: string }];
  "PerceptionService/CancelTraining": [ById, unknown];
  "PerceptionService/DeleteTraining": [ById, unknown];
}

/** The same, of each call whose replies stream. */
export interface Streams {
  "VisibilityService/StreamViews": [
    { levelId: string; scenario: Scenario; stance?: Stance },
    { view?: View },
  ];
  "AnalysisService/WatchAnalysis": [ById, { analysis: Analysis }];
  "AnalysisService/ReadSurvival": [
    ById & { strategy: string },
    { grid: Grid; firstIndex: number; survival: number[] },
  ];
  "AnalysisService/ReadPath": [
    ById & { strategy: string; start: Point },
    { waypoints: Waypoint[] },
  ];
  "ReportService/RenderReport": [ById, { chunk: Chunk }];
}
