// Puts the page of a replayed match together.

import { Clock } from "../kit/clock.js";
import { html } from "../kit/dom.js";
import { readData } from "../kit/embedded.js";
import { keyList } from "../kit/legend.js";
import { figure, masthead, notesSection, openPage } from "../kit/masthead.js";
import { amount, counted, percentage, seconds } from "../kit/numbers.js";
import { timeline } from "../kit/timeline.js";
import { Field } from "./field.js";
import { readRecording } from "./recording.js";
import { DIFFERS } from "./states.js";
import { stripsSection } from "./strips.js";
import { WhyCard } from "./why.js";

/** @import {Agent, Recording} from "./recording.js" */
/** @import {MatchData, ReplayResult} from "./types.js" */

const RATES = [0.1, 0.25, 0.5, 1, 2, 5, 20];

/** @param {ReplayResult} result */
function figuresOf({ same, ticks, differingTicks, firstDifference, npcs, seekers }) {
  /** @type {(numbers: number[]) => number} */
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
  const movers = [...npcs, ...seekers].map(({ agent }) => agent);
  const [shakiest] = movers.toSorted((a, b) => b.reversals - a.reversals);
  return [
    same
      ? figure("Answers", "The same", "as were recorded")
      : figure(
          "Answers that differ",
          `${amount(differingTicks)} of ${amount(ticks)}`,
          `from tick ${firstDifference?.tick}`,
        ),
    npcs.length === 0
      ? undefined
      : figure(
          "NPCs are seen in",
          percentage(sum(npcs.map(({ seen }) => seen)), sum(npcs.map(({ agent }) => agent.ticks))),
          `of their ticks, in ${counted(sum(npcs.map(({ sightings }) => sightings)), "sighting")}`,
        ),
    shakiest?.reversals
      ? figure("Most reversals", amount(shakiest.reversals), `by ${shakiest.id}`)
      : undefined,
  ];
}

/** @param {Recording} recording */
function castOf({ agents, frames }) {
  const drawn = agents.filter(({ body }) => body.size > 0);
  const kinds = drawn.map(({ role, isSeeker }) => (isSeeker ? "seeker" : role));
  const counts = ["npc", "seeker", "observer", "target"].flatMap((kind) => {
    const count = kinds.filter((each) => each === kind).length;
    return count > 0 ? [counted(count, kind.replace("npc", "NPC"))] : [];
  });
  return [`${counted(frames.count, "tick")} in ${seconds(frames.duration)}`, ...counts].join(", ");
}

/** @param {Recording} recording */
function switchEvents({ data, isSwitchOn }) {
  return data.switches.flatMap(({ key, flips }) =>
    flips.map((frame) => ({ frame, name: `${key}: ${isSwitchOn(key, frame) ? "on" : "off"}` })),
  );
}

openPage(async () => {
  const data = /** @type {MatchData} */ (await readData());
  const recording = await readRecording(data);
  const clock = new Clock(recording.frames);
  /** @param {Agent} agent */
  const choose = (agent) => {
    for (const part of [field, why, strips]) part.stress(agent);
  };
  const field = await Field.read(recording, clock, choose);
  const why = new WhyCard(recording, clock);
  const strips = stripsSection(recording, clock, choose);

  // It opens on the first difference, if there is one.
  clock.seek(recording.history.indexOf(DIFFERS));
  const present = recording.agents.filter(({ body }) => body.at(clock.frame));
  const first = present.find(({ difference }) => difference.at(clock.frame)) ?? present.at(0);
  if (first) choose(first);

  const legend = html(
    "div",
    { class: "legend" },
    keyList(field.keys()),
    html(
      "div",
      { class: "of-chosen" },
      html("h3", {}, "The chosen one"),
      keyList(field.keysOfChosen()),
    ),
  );
  const stage = html(
    "section",
    { id: "stage", class: "card", "aria-label": "The level" },
    field.view.element,
    timeline(clock, switchEvents(recording), RATES),
    legend,
  );
  const workbench = html(
    "div",
    { class: "workbench" },
    html("div", { class: "pinned" }, stage, notesSection(data.notes)),
    html("div", { class: "beside" }, why.element, strips.element),
  );
  const names = { kicker: "Skulk replay", title: data.title, synopsis: castOf(recording) };
  return [masthead(names, figuresOf(data.result)), html("main", {}, workbench)];
});
