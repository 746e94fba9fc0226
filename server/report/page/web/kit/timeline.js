import { chooser, html, icon, iconButton } from "./dom.js";
import { amount, roundDownToNice } from "./numbers.js";

/** @import {Clock} from "./clock.js" */

const PLAY_ICON = "M4 2l10 6-10 6z";
const PAUSE_ICON = "M3 2h4v12H3zM9 2h4v12H9z";
// A replay at the rate that is chosen at first takes at least so long.
const PLAY_SECONDS = 12;
const MOST_EVENTS = 200;

/** @param {Clock} clock */
function playButton(clock) {
  const button = iconButton("Play", PLAY_ICON, () => clock.toggle());
  button.id = "play";
  clock.watch(() => {
    const label = clock.isPlaying ? "Pause" : "Play";
    if (button.title === label) return;
    button.title = label;
    button.ariaLabel = label;
    button.replaceChildren(icon(clock.isPlaying ? PAUSE_ICON : PLAY_ICON));
  });
  // Anything else that has the focus has its own use for the key.
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key !== " " || !button.isConnected || !(target instanceof Element)) return;
    if (!target.matches("body, .surface, #time-slider")) return;
    event.preventDefault();
    clock.toggle();
  });
  return button;
}

/** @param {Clock} clock */
function suitRates(clock) {
  clock.rate = roundDownToNice(Math.max(clock.frames.duration / PLAY_SECONDS, 1));
  const around = [0.25, 0.5, 1, 2, 4].map((factor) => factor * clock.rate);
  return [...new Set([1, ...around])].sort((a, b) => a - b);
}

/**
 * @param {Clock} clock
 * @param {number[]} rates
 */
function rateChooser(clock, rates) {
  const names = rates.map((rate) => `${amount(rate)}×`);
  const select = chooser("rate", names, (index) => {
    clock.rate = rates[index];
  });
  select.selectedIndex = rates.indexOf(clock.rate);
  select.title = "Speed of the replay";
  select.ariaLabel = select.title;
  return select;
}

/**
 * Play and pause, a slider, the time, and the speed of the replay.
 * @param {Clock} clock
 * @param {{frame: number, name: string}[]} events Each is marked on the slider.
 * @param {number[]} [rates] To choose from, with the clock's own. Otherwise they suit its length.
 */
export function timeline(clock, events, rates = suitRates(clock)) {
  const { frames } = clock;
  const last = frames.count - 1;
  const slider = html("input", { id: "time-slider", type: "range", max: last, value: 0 });
  slider.ariaLabel = "Time";
  slider.addEventListener("input", () => clock.seek(slider.valueAsNumber));
  const marks = events.slice(0, MOST_EVENTS).map(({ frame, name }) => {
    const mark = html("span", { class: "event", title: name });
    mark.style.left = `${(100 * frame) / last}%`;
    mark.addEventListener("click", () => clock.seek(frame));
    return mark;
  });

  const decimals = Math.min(`${frames.stepSeconds}`.split(".")[1]?.length ?? 0, 3);
  const duration = frames.duration.toFixed(decimals);
  const time = html("strong", { id: "time" });
  const step = html("span", { id: "step" });
  const readout = html("div", { class: "now" }, time, step);
  readout.style.width = `${2 * duration.length + 6}ch`;
  clock.watch(() => {
    slider.valueAsNumber = clock.frame;
    slider.ariaValueText = `${clock.time.toFixed(decimals)} seconds`;
    slider.style.setProperty("--played", `${(100 * clock.frame) / Math.max(last, 1)}%`);
    time.textContent = `${clock.time.toFixed(decimals)} / ${duration} s`;
    step.textContent = frames.nameOf(clock.frame);
  });

  const rail = html("div", { class: "rail" }, slider, html("div", { class: "events" }, ...marks));
  return html(
    "div",
    { class: "timeline" },
    playButton(clock),
    rail,
    readout,
    rateChooser(clock, rates),
  );
}
