import type { Analysis, Job } from "../api/messages";
import { html } from "../kit";
import { button, introduction, primary } from "../ui/controls";
import { JobRow } from "./job_row";
import type { Mode, Workbench } from "./mode";

const POLL_MS = 1000;
const PAGE_SIZE = 50;

type Page = { jobs: (Job | Analysis)[]; next: string };

export class JobsMode implements Mode {
  readonly panel: HTMLElement;
  readonly fillsPage = true;
  readonly #bench: Workbench;
  readonly #list = html("ul", { id: "jobs" });
  readonly #empty: HTMLElement;
  readonly #more = button("Show older jobs", () => this.#showMore());
  readonly #rows = new Map<string, JobRow>();
  readonly #levelNames = new Map<string, string>();
  #pages = 1;
  #due = 0;

  constructor(bench: Workbench) {
    this.#bench = bench;
    const analyse = primary(button("Run an analysis", () => bench.enter("analyse"), "chart"));
    this.#empty = html("div", { class: "empty" }, html("p", {}, "There are no jobs yet."), analyse);
    this.#empty.hidden = this.#more.hidden = true;
    const about = "Everyone's analyses and trainings on this server.";
    this.panel = html("div", {}, introduction("Jobs", about), this.#list, this.#empty, this.#more);
  }

  async advance(): Promise<void> {
    if (performance.now() < this.#due) return;
    const { gateway } = this.#bench;
    const lists = await Promise.all([
      this.#read(async (page) => {
        const reply = await gateway.call("AnalysisService/ListAnalyses", page);
        return { jobs: reply.analyses, next: reply.nextPageToken };
      }),
      this.#read(async (page) => {
        const reply = await gateway.call("PerceptionService/ListTrainings", page);
        return { jobs: reply.trainings, next: reply.nextPageToken };
      }),
    ]);
    const jobs = lists.flatMap((list) => list.jobs);
    await this.#show(jobs.sort((a, b) => Date.parse(b.createTime) - Date.parse(a.createTime)));
    this.#due = performance.now() + POLL_MS;
    this.#empty.hidden = jobs.length > 0;
    this.#more.hidden = lists.every(({ next }) => !next);
  }

  async #read(list: (page: { pageSize: number; pageToken: string }) => Promise<Page>) {
    const all: Page = { jobs: [], next: "" };
    for (let i = 0; i < this.#pages && (i === 0 || all.next); i++) {
      const { jobs, next } = await list({ pageSize: PAGE_SIZE, pageToken: all.next });
      all.jobs.push(...jobs);
      all.next = next;
    }
    return all;
  }

  async #show(jobs: Page["jobs"]): Promise<void> {
    const ids = new Set(jobs.map(({ id }) => id));
    for (const [id, { element }] of this.#rows) {
      if (ids.has(id)) continue;
      element.remove();
      this.#rows.delete(id);
    }
    const changed = () => this.#refresh();
    for (const [i, job] of jobs.entries()) {
      const row =
        this.#rows.get(job.id) ?? new JobRow(this.#bench, job, await this.#nameOf(job), changed);
      this.#rows.set(job.id, row);
      row.show(job);
      const occupant = this.#list.children.item(i);
      if (occupant !== row.element) this.#list.insertBefore(row.element, occupant);
    }
  }

  async #nameOf(job: Job | Analysis): Promise<string> {
    if (!("levelId" in job)) return "Training a perception model";
    const known = this.#levelNames.get(job.levelId);
    if (known) return known;
    const request = { idPrefix: job.levelId };
    const { levels } = await this.#bench.gateway.call("LevelService/ListLevels", request);
    const name = levels[0]?.name || `Level ${job.levelId.slice(0, 8)}`;
    this.#levelNames.set(job.levelId, name);
    return name;
  }

  #refresh(): void {
    this.#due = 0;
  }

  #showMore(): void {
    this.#pages++;
    this.#refresh();
  }
}
