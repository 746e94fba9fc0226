// What match_page.cc embeds. Agents are numbered by their place in `agents`, and a frame is one of
// the ticks that are drawn. Places and lengths in a trace are on the lattice.

/** @import {BeliefData} from "../episode/types.js" */
/** @import {DrawingData, LevelData, Part, Point} from "../kit/types.js" */

/**
 * One thing's rows of numbers through the frames, or null if it has none. recording.js reads them.
 * @typedef {{spans: Part, rows: Part} | null} TraceData
 */

/**
 * @typedef {object} AgentData
 * @property {string} name
 * @property {"npc" | "observer" | "target"} role
 * @property {TraceData} body
 * @property {TraceData} move
 * @property {TraceData} mind
 * @property {TraceData} view
 * @property {TraceData} difference
 */

/**
 * Protobuf's JSON of a ReplayResult, as far as the page needs it.
 * @typedef {object} ReplayResult
 * @property {boolean} same
 * @property {number} ticks
 * @property {number} differingTicks
 * @property {{tick: string}} [firstDifference]
 * @property {{agent: AgentSummary, seen: number, sightings: number}[]} npcs
 * @property {{agent: AgentSummary}[]} seekers
 * @typedef {{id: string, ticks: number, walked: number, reversals: number}} AgentSummary
 */

/**
 * @typedef {object} MatchData
 * @property {string} title
 * @property {string[]} notes
 * @property {LevelData} level
 * @property {ReplayResult} result
 * @property {string[]} ticks By frame, as is the next.
 * @property {number[]} times
 * @property {TraceData} scene
 * @property {AgentData[]} agents
 * @property {{observer: number, target: number, notice: TraceData}[]} pairs
 * @property {{key: string, startsOn: boolean, flips: number[]}[]} switches The flips are frames.
 * @property {{frame: number, place: Point, radius: number}[]} evidence In the plane.
 * @property {DrawingData} views
 * @property {DrawingData} barriers The temporary ones.
 * @property {DrawingData} regions The requests' own.
 * @property {BeliefData} [beliefs]
 * @property {string[]} texts That rows name by number, as they do the next.
 * @property {number[][]} lists Of agents.
 */
