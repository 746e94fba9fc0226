// The findings that have a place, each as a row of a table and a highlight on the map.

import { amount, counted, percentage, seconds } from "../kit/numbers.js";
import { boxAround, middleOf } from "../kit/plane.js";
import { CAPACITY_CROWD } from "./cast.js";
import { capacityText } from "./headline.js";

/** @import {Highlight, Report} from "./report.js" */
/** @import {HiddenPath} from "./types.js" */

/**
 * @typedef {object} FindingList
 * @property {string} id
 * @property {string} heading
 * @property {string} lead
 * @property {string[]} columns
 * @property {{cells: string[], highlight?: Highlight}[]} rows
 */

/** @type {(listed: number, count: number) => string} */
const listedOf = (listed, count) =>
  listed < count ? ` The first ${amount(listed)} are here.` : "";

/** @type {(report: Report) => FindingList | undefined} */
function spotList({ data, plane }) {
  if (!data.findings.spots) return undefined;
  const { spots, count } = data.findings.spots;
  return {
    id: "spots",
    heading: "Hiding spots",
    lead: `${counted(count, "place")} to start from, best first.${listedOf(spots.length, count)}`,
    columns: ["Spot", "Lasts", "Can wait", `Walk, ${plane.units}`, `Area, ${plane.units}²`],
    rows: spots.map(({ patch, ...spot }, i) => ({
      cells: [
        `${i + 1}`,
        spot.lastsToEnd ? "to the end" : seconds(spot.seconds),
        seconds(spot.stillSeconds),
        amount(spot.leastWalk),
        amount(patch.area),
      ],
      highlight: {
        ...patch,
        name: `Spot ${i + 1}`,
        time: spot.stillSeconds,
        mapKind: "MAP_KIND_SPOTS",
      },
    })),
  };
}

/** @type {(report: Report) => FindingList | undefined} */
function ambushList({ data, plane }) {
  if (!data.findings.ambushes) return undefined;
  const { ambushes, count } = data.findings.ambushes;
  const places = counted(count, "place");
  return {
    id: "ambushes",
    heading: "Ambushes",
    lead: `${places} to wait unseen until a guard is near.${listedOf(ambushes.length, count)}`,
    columns: ["Ambush", "Guard", "When", `Within, ${plane.units}`, `Area, ${plane.units}²`],
    rows: ambushes.map(({ patch, time, distance, patrol }, i) => ({
      cells: [`${i + 1}`, `${patrol}`, seconds(time), amount(distance), amount(patch.area)],
      highlight: { ...patch, name: `Ambush ${i + 1}`, time, patrol, mapKind: "MAP_KIND_AMBUSHES" },
    })),
  };
}

/** @type {(report: Report) => FindingList | undefined} */
function neverSeenList({ data, plane }) {
  if (!data.findings.neverSeen) return undefined;
  const { patches, count, floorArea } = data.findings.neverSeen;
  const found = counted(count, "patch", "patches");
  return {
    id: "never-seen",
    heading: "Never-seen floor",
    lead: `${found} that no guard ever sees.${listedOf(patches.length, count)}`,
    columns: ["Patch", "Where", "Of the floor", `Area, ${plane.units}²`],
    rows: patches.map((patch, i) => ({
      cells: [
        `${i + 1}`,
        plane.place(patch.place),
        percentage(patch.area, floorArea),
        amount(patch.area),
      ],
      highlight: { ...patch, name: `Patch ${i + 1}`, mapKind: "MAP_KIND_NEVER_SEEN" },
    })),
  };
}

/** @type {Record<string, string>} */
const PATH_KINDS = {
  PATH_KIND_LONGEST_LIVED: "Longest lived",
  PATH_KIND_LEAST_WALKING: "Least walking",
  PATH_KIND_EARLIEST_ARRIVAL: "Earliest arrival",
};

/**
 * @param {Report} report
 * @param {HiddenPath} path
 */
function fateOf({ plane }, path) {
  const { secondsToSpare, distanceLeft, seenBetweenSteps } = path;
  const end = {
    PATH_END_NO_ROOM: "The hider does not fit at its start",
    PATH_END_SEEN_AT_START: "Its start is not hidden",
    PATH_END_LASTS: "Stays hidden",
    PATH_END_FOUND: "Is found",
    PATH_END_ARRIVES: "Arrives",
    PATH_END_FALLS_SHORT: "Falls short",
  }[path.end];
  return [
    end,
    secondsToSpare !== undefined && ` with ${seconds(secondsToSpare)} to spare`,
    distanceLeft !== undefined && ` by ${plane.length(distanceLeft)}`,
    seenBetweenSteps !== undefined && `; glimpsed between steps at ${seconds(seenBetweenSteps)}`,
    path.cutShort && "; the strict search ran out of budget",
  ]
    .filter(Boolean)
    .join("");
}

/** @type {(report: Report) => FindingList | undefined} */
function pathList(report) {
  const { paths } = report.data.findings;
  if (paths.length === 0) return undefined;
  return {
    id: "paths",
    heading: "Hidden paths",
    lead: "Each is shown where it ends. Move the slider back to follow it.",
    columns: ["Path", "Outcome", "Time", `Walk, ${report.plane.units}`],
    rows: paths.map((path) => {
      const name = path.name || PATH_KINDS[path.kind];
      const cells = [name, fateOf(report, path), seconds(path.seconds), amount(path.walked)];
      if (path.waypoints.length === 0) return { cells };
      const bounds = boxAround(path.waypoints.map(({ position }) => position));
      const toBeFound = path.end === "PATH_END_FOUND" ? report.data.result.stepSeconds : 0;
      return { cells, highlight: { name, bounds, path, time: path.seconds + toBeFound } };
    }),
  };
}

/** @type {(report: Report) => FindingList | undefined} */
function bottleneckList({ data, plane }) {
  const { capacity, stepSeconds } = data.result;
  if (!capacity) return undefined;
  /** @type {(first: number, last: number) => string} */
  const when = (first, last) => {
    if (last === 0) return "at the start";
    const end = seconds(last * stepSeconds);
    return first === last ? end : `${amount(first * stepSeconds)} to ${end}`;
  };
  return {
    id: "bottlenecks",
    heading: "Bottlenecks",
    lead: `${capacityText(capacity)} can hide at once. Widen these to let more through.`,
    columns: ["Bottleneck", "Where", "When", "Hiders"],
    rows: capacity.bottlenecks.map(({ hiders, firstStep, lastStep, area }, i) => ({
      cells: [`${i + 1}`, plane.place(middleOf(area)), when(firstStep, lastStep), amount(hiders)],
      highlight: {
        name: `Bottleneck ${i + 1}: ${counted(hiders, "hider")}`,
        bounds: area,
        time: firstStep * stepSeconds,
        mapKind: "MAP_KIND_BOTTLENECKS",
        troupe: CAPACITY_CROWD,
      },
    })),
  };
}

/** @param {Report} report */
export function findingLists(report) {
  const lists = [spotList, bottleneckList, ambushList, neverSeenList, pathList];
  return lists.flatMap((list) => list(report) ?? []);
}
