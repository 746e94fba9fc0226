// What the server embeds for any page. Places are in the level's plane unless they are said to be
// on the lattice (lattice.h), which is what a map draws in. A Part is the number of a packed list.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{min: Point, max: Point}} Box
 * @typedef {number} Part
 * @typedef {{heads: Part, points: Part}} DrawingData
 * @typedef {"wall" | "movementOnly" | "sightOnly" | "lowCover"} BarrierKind
 */

/**
 * @typedef {object} LevelData
 * @property {Box} bounds
 * @property {Point} origin Of the lattice.
 * @property {number} spacing Of the lattice.
 * @property {boolean} yDown
 * @property {string} units
 * @property {DrawingData} floor
 * @property {DrawingData} barriers
 * @property {{kind: BarrierKind, key: string}[]} barrierGroups The key is empty for fixed ones.
 * @property {DrawingData} regions
 * @property {string[]} regionNames
 * @property {{name: string, place: Point}[]} points
 */

/**
 * Every `stride`th step from the first, and the last.
 * @typedef {{steps: number, stride: number, stepSeconds: number}} FramesData
 */

/**
 * @typedef {object} PatrolsData
 * @property {{fieldOfView: number, range?: number}[]} cones
 * @property {{key: string, startsOn: boolean, flips: number[]}[]} switches The flips are frames.
 * @property {DrawingData} views A group for each frame.
 * @property {DrawingData} tracks A group for each patrol.
 * @property {Part} poses By frame, then patrol: x and y on the lattice, and hundredths of a degree.
 * @typedef {FramesData & PatrolsData} ReplayData
 */

/**
 * @typedef {object} RasterData
 * @property {Point} corner
 * @property {number} blockSize
 * @property {number} width
 * @property {number} height
 * @property {number} quantum
 * @property {Part} codes Row by row: 0 for nothing, 1 for infinity, or 2 + the value in quanta.
 */

/**
 * @typedef {object} TroupeData
 * @property {number} size
 * @property {Part} lives By hider: its first and last hidden steps.
 * @property {Part} places By hider, then frame: x and y on the lattice.
 */

/**
 * @typedef {object} Pen
 * @property {string} colour
 * @property {number} width In pixels, as is the dash.
 * @property {number} [dash]
 * @property {boolean} [halo] A pale edge, to stand out on any colour.
 */

/**
 * One entry of a legend: a swatch if it has a fill, and otherwise a line or a mark.
 * @typedef {object} LegendKey
 * @property {string} name
 * @property {string} [fill]
 * @property {string} [stripe]
 * @property {Pen} [pen]
 * @property {"dot" | "cross"} [mark]
 */
