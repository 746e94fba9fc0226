import type { AnalysisSpec } from "../api/messages";
import { counted, html } from "../kit";
import { coneOf, stanceOf } from "../play/settings";
import { coneSliders, speedSlider } from "../play/sliders";
import { STRATEGIES } from "../play/strategies";
import { bind, button, menu, primary, row, section, toggle } from "../ui/controls";
import type { Workbench } from "./mode";

const STEP_SECONDS = 0.4;
const MOST_ROUTES = 16;

/** Asks what to analyse. */
export class AnalysisForm {
  readonly element: HTMLElement;
  /** The names of the routes on which a guard walks. */
  readonly walked: Set<string>;
  readonly #bench: Workbench;
  readonly #run: HTMLButtonElement;

  constructor(bench: Workbench, run: (spec: AnalysisSpec) => void) {
    const { level } = bench;
    const settings = bench.settings.analysis;
    const routes = Object.keys(level.definition.routes).slice(0, MOST_ROUTES);
    this.#bench = bench;
    this.walked = new Set(routes);
    this.#run = primary(button("Run the analysis", () => run(this.#spec()), "play"));
    if (routes.length === 0) {
      const drawPatrol = () => {
        bench.settings.drawing.tool = "patrol";
        bench.enter("draw");
      };
      this.element = section(
        "The guards",
        html("p", { class: "note" }, "This level has no patrol for a guard to walk."),
        row(primary(button("Draw a patrol", drawPatrol, "patrol"))),
      );
      return;
    }
    const rivals = STRATEGIES.filter(({ value }) => value !== "STRATEGY_STAND_STILL");
    const options = [...rivals, { value: "", name: "None" }];
    const rival = menu("Also play", bind(settings, "strategy"), options);
    this.element = html(
      "div",
      {},
      section(
        `The guards, on ${counted(routes.length, "patrol")}`,
        ...routes.map((name) => this.#routeToggle(name)),
        speedSlider("Speed", bind(settings, "speed"), level),
        ...coneSliders(settings, level),
      ),
      section(
        "The hider",
        speedSlider("Its speed", bind(settings, "hiderSpeed"), level),
        toggle("Crouch", bind(settings, "crouches")),
        html("label", { class: "field" }, "Also play", rival),
        row(this.#run),
      ),
    );
  }

  #routeToggle(name: string): HTMLElement {
    return toggle(name, {
      get: () => this.walked.has(name),
      set: (isWalked) => {
        this.walked[isWalked ? "add" : "delete"](name);
        this.#run.disabled = this.walked.size === 0;
        this.#bench.stage.repaint();
      },
    });
  }

  #spec(): AnalysisSpec {
    const { level } = this.#bench;
    const settings = this.#bench.settings.analysis;
    const patrol = { speed: settings.speed * level.pace, cone: coneOf(settings, level) };
    const patrols = [...this.walked].map((routeName) => ({ routeName, ...patrol }));
    const speed = settings.hiderSpeed * level.pace;
    return {
      scenario: { patrols, switches: level.switches, stepSeconds: STEP_SECONDS },
      hider: { speed, radius: level.radius, stance: stanceOf(settings) },
      cellSize: Math.min((speed * STEP_SECONDS) / 3, level.pace / 4),
      strategies: ["STRATEGY_OPTIMAL", settings.strategy, "STRATEGY_STAND_STILL"].filter(Boolean),
      questions: { spots: {}, neverSeen: {} },
    };
  }
}
