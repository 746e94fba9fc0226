// The chosen agent at the tick that is shown, and the ways to another tick of interest.

import { html } from "../kit/dom.js";
import { Reasons } from "./reasons.js";

/** @import {Clock} from "../kit/clock.js" */
/** @import {Agent, Recording} from "./recording.js" */

/**
 * Buttons to the nearest frame on each side that passes a test.
 * @param {string} name
 * @param {Clock} clock
 * @param {(frame: number) => boolean} passes
 */
function stepper(name, clock, passes) {
  const [back, on] = [-1, 1].map((way) => {
    const label = `${way < 0 ? "Previous" : "Next"} ${name}`;
    const id = label.toLowerCase().replace(" ", "-");
    const attributes = { id, type: "button", title: label, "aria-label": label };
    const button = html("button", attributes, way < 0 ? "‹" : "›");
    button.addEventListener("click", () => {
      for (let at = clock.frame + way; at >= 0 && at < clock.frames.count; at += way) {
        if (passes(at)) return clock.seek(at);
      }
    });
    return button;
  });
  return html("div", { class: "stepper" }, back, name, on);
}

export class WhyCard {
  #recording;
  #clock;
  #heading = html("div", { class: "why-heading" });
  #body = html("div", { class: "why-body" });
  /** @type {Agent | undefined} */
  #agent;

  /**
   * @param {Recording} recording
   * @param {Clock} clock
   */
  constructor(recording, clock) {
    this.#recording = recording;
    this.#clock = clock;
    const { scene, data } = recording;
    /** @param {number} frame */
    const doing = (frame) =>
      `${this.#agent?.history[frame]?.name} ${this.#agent?.npcMind.at(frame)?.motive}`;
    const steppers = html(
      "div",
      { class: "steppers" },
      stepper("tick", clock, () => true),
      stepper("change", clock, (frame) => frame === 0 || doing(frame) !== doing(frame - 1)),
      !data.result.same && stepper("difference", clock, (frame) => !!scene.at(frame)?.difference),
    );
    const attributes = { id: "why", class: "card" };
    this.element = html("section", attributes, this.#heading, this.#body, steppers);
    clock.watch(() => this.#write());
  }

  /** @param {Agent} agent */
  stress(agent) {
    this.#agent = agent;
    this.#write();
  }

  #write() {
    const { frame } = this.#clock;
    const { scene, frames, data } = this.#recording;
    const agent = this.#agent;
    const state = agent?.history[frame];
    const badge = html("span", { id: "status" }, state?.name ?? "Absent");
    badge.style.setProperty("--colour", state?.colour ?? "transparent");
    const when = `${frames.nameOf(frame)}, at ${data.times[frame].toFixed(2)} s`;
    this.#heading.replaceChildren(
      html("h2", {}, agent?.name ?? "Nobody"),
      badge,
      html("span", { class: "when" }, when),
    );

    const reasons = agent && new Reasons(this.#recording, agent, frame);
    const { warnings = [], difference = "" } = scene.at(frame) ?? {};
    const traits = agent?.body.at(frame)?.traits;
    const own = agent?.difference.at(frame)?.how;
    const differs = own ? `Not as recorded: ${own}.` : `Elsewhere in this answer, ${difference}.`;
    this.#body.replaceChildren(
      html("p", { id: "gist" }, reasons?.gist()),
      html(
        "ul",
        { id: "details" },
        ...(reasons?.details() ?? []).map((line) => html("li", {}, line)),
        difference && html("li", { class: "differs" }, differs),
        ...warnings.map((line) => html("li", { class: "warned" }, `Warning: ${line}.`)),
      ),
      html("p", { class: "aside" }, reasons?.course()),
      html("p", { class: "aside" }, traits && `Given as: ${traits}.`),
    );
  }
}
