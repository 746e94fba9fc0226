// What page.cc embeds. Messages of the API are in Protobuf's JSON, and the protos explain them.

/** @import {Box, LevelData, Point, RasterData, ReplayData, TroupeData} from "../kit/types.js" */

/**
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} levelName
 * @property {Record<string, string>} levelLabels
 * @property {Record<string, string>} labels
 * @property {string[]} notes What was thinned.
 * @property {LevelData} level
 * @property {ReplayData} replay
 * @property {MapData[]} maps
 * @property {Record<string, TroupeData>} troupes By strategy or crowd rule.
 * @property {Result} result
 * @property {Findings} findings
 * @property {Spec} spec
 */

/** @typedef {{kind: string, strategy?: string, raster: RasterData}} MapData */

/**
 * @typedef {object} Outcome
 * @property {string} strategy
 * @property {number[]} survivors By frame.
 * @property {number} finalSurvivors
 * @property {number} meanSurvival
 * @property {number} [rescueShare]
 * @property {number} [meanDistance]
 */

/**
 * @typedef {{hiders: number, firstStep: number, lastStep: number, area: Box}} Bottleneck
 * @typedef {object} Capacity
 * @property {number} lowerBound
 * @property {number} upperBound
 * @property {Bottleneck[]} bottlenecks
 * @property {number} [spaced]
 */

/**
 * @typedef {object} Result
 * @property {string} levelId
 * @property {string} engineVersion
 * @property {number} cells
 * @property {number} steps
 * @property {number} starts
 * @property {number} stepSeconds
 * @property {number} reach
 * @property {{cellSize: number, columns: number, rows: number}} grid
 * @property {{message: string}[]} warnings
 * @property {Outcome[]} outcomes
 * @property {number[]} hiddenArea By frame.
 * @property {{rule: string, survivors: number[], finalSurvivors: number}[]} crowds
 * @property {Capacity} [capacity]
 */

/**
 * @typedef {{area: number, bounds: Box, place: Point}} Patch
 * @typedef {{patch: Patch, time: number, distance: number, patrol: number}} Ambush
 * @typedef {object} Spot
 * @property {Patch} patch
 * @property {number} seconds
 * @property {boolean} lastsToEnd
 * @property {number} leastWalk
 * @property {number} stillSeconds
 */

/**
 * @typedef {object} HiddenPath
 * @property {string} name
 * @property {string} kind
 * @property {string} end
 * @property {{position: Point, time: number}[]} waypoints
 * @property {number} seconds
 * @property {number} walked
 * @property {number} [secondsToSpare]
 * @property {number} [distanceLeft]
 * @property {number} [seenBetweenSteps]
 * @property {boolean} cutShort
 */

/**
 * @typedef {object} ComparedCase
 * @property {string} scenario
 * @property {number} speed
 * @property {number} radius
 * @property {number} starts
 * @property {number} steps
 * @property {number} stride
 * @property {number} stepSeconds
 * @property {Outcome[]} outcomes
 */

/**
 * @typedef {{strategy: string, meanShare: number, startsByRunsSurvived: number[]}} UncertainOutcome
 * @typedef {object} Findings
 * @property {{spots: Spot[], count: number, area: number}} [spots]
 * @property {{patches: Patch[], count: number, area: number, floorArea: number}} [neverSeen]
 * @property {{ambushes: Ambush[], count: number, area: number}} [ambushes]
 * @property {HiddenPath[]} paths
 * @property {{rungs: {speed: number, survivors: number}[], maxSpeed: number}} [leastSpeeds]
 * @property {ComparedCase[]} cases
 * @property {{runs: number, starts: number, outcomes: UncertainOutcome[]}} [uncertainty]
 */

/**
 * @typedef {object} Patrol
 * @property {string} [routeName]
 * @property {number} [speed]
 * @property {object[]} [pauses]
 * @property {string} [loop]
 * @property {number} [delay]
 */

/**
 * Only what the page puts into words; the rest is shown as JSON.
 * @typedef {object} Spec
 * @property {{patrols: Patrol[]}} scenario
 * @property {{speed: number, radius?: number, stance?: string}} hider
 * @property {{region?: object, regionName?: string, reachableFrom?: Partial<Point>,
 *     reachableFromName?: string}} [starts]
 * @property {string} [seed]
 */
