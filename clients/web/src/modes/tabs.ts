import type { IconName } from "../ui/icons";
import { AnalyseMode } from "./analyse";
import { DrawMode } from "./draw";
import { GuardMode } from "./guard";
import { JobsMode } from "./jobs";
import type { Mode, ModeId, Workbench } from "./mode";
import { SightMode } from "./sight";
import { ThiefMode } from "./thief";

export type Tab = { id: ModeId; name: string; picture: IconName; mode: new (b: Workbench) => Mode };

export const TABS: Tab[] = [
  { id: "guard", name: "Guard", picture: "guard", mode: GuardMode },
  { id: "thief", name: "Thief", picture: "thief", mode: ThiefMode },
  { id: "sight", name: "Sight", picture: "eye", mode: SightMode },
  { id: "draw", name: "Draw", picture: "pencil", mode: DrawMode },
  { id: "analyse", name: "Analyse", picture: "chart", mode: AnalyseMode },
  { id: "jobs", name: "Jobs", picture: "list", mode: JobsMode },
];
