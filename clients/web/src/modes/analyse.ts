import { randomId } from "../api/bytes";
import { hasCode, unreachable } from "../api/errors";
import type { Analysis, AnalysisResult, AnalysisSpec, Point } from "../api/messages";
import { counted, html, percentage } from "../kit";
import { strategyName } from "../play/strategies";
import { bodySize, paintBody, paintRoute } from "../stage/figures";
import type { Painter } from "../stage/painter";
import { bind, button, choice, introduction, primary, row, section } from "../ui/controls";
import { Meter } from "../ui/readouts";
import { openReport } from "../ui/report_dialog";
import { AnalysisForm } from "./analysis_form";
import { hasEnded, stateOf } from "./job_states";
import type { Mode, Workbench } from "./mode";
import { SurvivalMap, survivalLegend } from "./survival_map";

export class AnalyseMode implements Mode {
  readonly panel: HTMLElement;
  readonly showsProgress = true;
  /** Whose survival the map shows. */
  strategy = "";
  readonly #bench: Workbench;
  readonly #id?: string;
  readonly #form: AnalysisForm;
  readonly #outcome = html("div", { id: "outcome" });
  readonly #state = html("p", { role: "status" }, "Waiting");
  readonly #progress = new Meter("Progress", "progressbar");
  readonly #closing = new AbortController();
  #isWatching = false;
  #result?: AnalysisResult;
  #routes?: Point[][];
  #map?: SurvivalMap;
  #start?: Point;
  #path: Point[] = [];

  constructor(bench: Workbench) {
    const id = bench.analyses.get(bench.level);
    this.#bench = bench;
    this.#id = id;
    this.#form = new AnalysisForm(bench, (spec) => this.#run(spec));
    const heading = introduction("Analyse", "How long can a hider last, from every place at once?");
    this.panel = html("div", {}, heading, this.#outcome, this.#form.element);
    if (!id) return;
    const cancel = () => bench.gateway.call("AnalysisService/CancelAnalysis", { id });
    const stop = button("Cancel", () => bench.toasts.attempt("Cannot cancel it.", cancel));
    this.#outcome.append(section("Progress", row(this.#state, stop), this.#progress.element));
    this.#isWatching = true;
  }

  async advance(): Promise<void> {
    const { gateway, level, analyses } = this.#bench;
    const id = this.#id;
    if (!id) return;
    try {
      if (this.#isWatching) await this.#watch(id);
      if (!this.#result || this.#map?.strategy === this.strategy) return;
      this.#map = await SurvivalMap.read(gateway, id, this.strategy, this.#result);
    } catch (error) {
      if (!hasCode(error, "NOT_FOUND")) throw error;
      analyses.delete(level);
      this.#showEnd("That analysis has been deleted.");
    }
    this.#showPath();
  }

  tap(start: Point): void {
    this.#start = start;
    this.#showPath();
  }

  cursorAt(place: Point): string | undefined {
    return this.#map?.stepsFrom(place) ? "pointer" : undefined;
  }

  describe(place: Point): string | undefined {
    return this.#map?.describe(place);
  }

  paintUnder(painter: Painter): void {
    this.#map?.paint(painter);
  }

  paintOver(painter: Painter): void {
    const { hider, paper } = painter.colours;
    const { routes } = this.#bench.level.definition;
    for (const points of this.#routes ??
      [...this.#form.walked].map((name) => routes[name].points)) {
      painter.stroke(painter.path([points]), paper, 5);
      paintRoute(painter, points);
    }
    if (this.#path.length === 0) return;
    painter.stroke(painter.path([this.#path]), paper, 6);
    painter.stroke(painter.path([this.#path]), hider, 3);
    paintBody(painter, this.#path[0], bodySize(painter, 0), hider);
  }

  close(): void {
    this.#closing.abort();
  }

  #run(spec: AnalysisSpec): void {
    const bench = this.#bench;
    const { gateway, level } = bench;
    this.#form.element.inert = true;
    bench.toasts.attempt("Cannot run the analysis.", async () => {
      const create = (levelId: string) =>
        gateway.call("AnalysisService/CreateAnalysis", { levelId, spec, requestId: randomId() });
      const { analysis } = await level.using(gateway, create).finally(() => {
        this.#form.element.inert = false;
      });
      bench.analyses.set(level, analysis.id);
      if (!this.#closing.signal.aborted) bench.enter("analyse");
    });
  }

  async #watch(id: string): Promise<void> {
    const { gateway, level } = this.#bench;
    const { spec } = await gateway.call("AnalysisService/GetAnalysis", { id });
    this.#routes = spec?.scenario.patrols.map(
      ({ route, routeName = "" }) => (route ?? level.definition.routes[routeName]).points,
    );
    let latest: Analysis | undefined;
    const replies = gateway.stream("AnalysisService/WatchAnalysis", { id }, this.#closing.signal);
    for await (const { analysis } of replies) {
      latest = analysis;
      this.#state.textContent = stateOf(analysis);
      this.#progress.show(analysis.progress);
    }
    if (!latest || !hasEnded(latest)) throw unreachable();
    if (latest.summary) this.#showResult(id, latest.summary);
    else this.#showEnd(latest.failure?.message ?? "The analysis was cancelled.");
  }

  #showPath(): void {
    const { gateway, toasts, stage } = this.#bench;
    const [id, map, start] = [this.#id, this.#map, this.#start];
    const path: Point[] = [];
    this.#path = path;
    stage.repaint();
    if (!id || !start || !map?.stepsFrom(start)) return;
    path.push(start);
    toasts.attempt(
      "Cannot find that hider's path.",
      async () => {
        const request = { id, strategy: map.strategy, start };
        for await (const { waypoints } of gateway.stream("AnalysisService/ReadPath", request)) {
          for (const { position } of waypoints) path.push(position);
        }
        stage.repaint();
      },
      "Finding the path…",
    );
  }

  #showEnd(message: string): void {
    this.#isWatching = false;
    this.#result = this.#map = this.#routes = undefined;
    this.#outcome.replaceChildren(html("p", { class: "problem", role: "alert" }, message));
  }

  #showResult(id: string, result: AnalysisResult): void {
    const { gateway, level } = this.#bench;
    const outcomes = [...result.outcomes].sort((a, b) => b.finalSurvivors - a.finalSurvivors);
    this.#isWatching = false;
    this.#result = result;
    this.strategy = outcomes[0].strategy;
    const options = outcomes.map(({ strategy, finalSurvivors }) => {
      const meter = new Meter(strategyName(strategy));
      meter.show(finalSurvivors / (result.starts || 1));
      const share = html("b", {}, percentage(finalSurvivors, result.starts));
      const mark = html("span", { class: "share" }, meter.element, share);
      return { value: strategy, name: strategyName(strategy), mark };
    });
    const warnings = result.warnings.map(({ message }) => html("li", {}, message));
    this.#outcome.replaceChildren(
      section(
        `Never seen, of ${counted(result.starts, "start")}`,
        choice("Map of", bind(this, "strategy"), options),
        survivalLegend(result),
        html("p", { class: "note" }, "Click the map for the path of a hider that starts there."),
        warnings.length > 0 && html("ul", { class: "notes" }, ...warnings),
        row(primary(button("Open the report", () => openReport(gateway, id, level.name), "page"))),
      ),
    );
  }
}
