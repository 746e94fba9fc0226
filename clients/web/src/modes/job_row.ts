import type { Analysis, Job } from "../api/messages";
import { html, percentage } from "../kit";
import { Level } from "../level/level";
import { strategyName } from "../play/strategies";
import { button, row, setText } from "../ui/controls";
import { Meter } from "../ui/readouts";
import { openReport } from "../ui/report_dialog";
import { hasEnded, stateOf } from "./job_states";
import type { Workbench } from "./mode";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const ANALYSIS_CALLS = {
  cancel: "AnalysisService/CancelAnalysis",
  delete: "AnalysisService/DeleteAnalysis",
} as const;
const TRAINING_CALLS = {
  cancel: "PerceptionService/CancelTraining",
  delete: "PerceptionService/DeleteTraining",
} as const;

/** One job. It changes in place, so that the keyboard's focus stays where it is. */
export class JobRow {
  readonly element: HTMLElement;
  readonly #state = html("span");
  readonly #progress = new Meter("Progress", "progressbar");
  readonly #outcome = html("p", { class: "note" });
  readonly #cancel: HTMLElement;
  readonly #report: HTMLElement;

  constructor(bench: Workbench, job: Job | Analysis, name: string, changed: () => void) {
    const { gateway, toasts } = bench;
    const { id } = job;
    const levelId = "levelId" in job ? job.levelId : "";
    const calls = levelId ? ANALYSIS_CALLS : TRAINING_CALLS;
    const act = (verb: keyof typeof calls) =>
      toasts.attempt(`Cannot ${verb} the job.`, () =>
        gateway.call(calls[verb], { id }).then(changed),
      );
    const open = () => toasts.attempt("Cannot open the job.", () => show(bench, id, levelId));
    this.#cancel = button("Cancel", () => act("cancel"));
    this.#report = button("Report", () => openReport(gateway, id, name));
    const when = `${WHEN.format(new Date(job.createTime))} · `;
    this.element = html(
      "li",
      { class: "job", "data-id": id },
      html(
        "div",
        {},
        html("h3", {}, name),
        html("p", { class: "note" }, when, html("code", {}, id)),
      ),
      html("div", {}, this.#state, this.#progress.element, this.#outcome),
      row(
        this.#cancel,
        this.#report,
        levelId && button("Open", open),
        carefulButton("Delete", () => act("delete")),
      ),
    );
  }

  show(job: Job | Analysis): void {
    const result = "summary" in job ? job.summary : undefined;
    const shares = result?.outcomes.map(
      ({ strategy, finalSurvivors }) =>
        `${strategyName(strategy).toLowerCase()} ${percentage(finalSurvivors, result.starts)}`,
    );
    setText(this.#state, stateOf(job));
    this.#state.className = `state ${job.state.replace("JOB_STATE_", "").toLowerCase()}`;
    setText(
      this.#outcome,
      shares ? `Never seen: ${shares.join(", ")}` : (job.failure?.message ?? ""),
    );
    this.#progress.show(job.progress);
    this.#progress.element.hidden = this.#cancel.hidden = hasEnded(job);
    this.#report.hidden = !result;
  }
}

/** It acts at the second press. */
function carefulButton(name: string, act: () => void): HTMLElement {
  const arm = (isArmed: boolean) => {
    element.classList.toggle("danger", isArmed);
    element.textContent = isArmed ? "Really?" : name;
  };
  const element = button(name, () => (element.matches(".danger") ? act() : arm(true)));
  element.addEventListener("blur", () => arm(false));
  return element;
}

async function show(bench: Workbench, id: string, levelId: string): Promise<void> {
  const { level, definition } = await bench.gateway.call("LevelService/GetLevel", { id: levelId });
  if (!definition)
    throw new Error("Its level is too large to fetch here. Open its report instead.");
  const opened = new Level(level.name || "Unnamed level", definition);
  bench.analyses.set(opened, id);
  bench.open(opened, "analyse");
}
