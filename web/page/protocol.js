// The shapes of what the server sends. Only `tsc` reads this file.

/** @typedef {[number, number]} Place In pixels from the top left. */
/** @typedef {[number, number, number, number]} Box Left, top, width and height, in pixels. */
/** @typedef {[number, number, number]} Colour */

/**
 * @typedef {object} Picture What goes with the dots, of which each is a cell or a square of cells.
 * @property {number} dot The pixels along the side of a dot.
 * @property {Place} overhang The pixels of the first column and row that are out of view.
 * @property {number} level A cell is two to this power pixels wide.
 * @property {Place} size In dots.
 * @property {Colour[]} colours The first is the background.
 * @property {{angle: number, text: string} | null} bearing The way to the cells, if none are in view.
 */

/**
 * @typedef {object} Status Numbers that can be of any size are text.
 * @property {string} generation
 * @property {string} first The first generation, abridged.
 * @property {string} last The present one, abridged.
 * @property {boolean} isAtFirst
 * @property {string} population
 * @property {string | null} box
 * @property {string} scale
 * @property {boolean} isPlaying
 * @property {number} fps
 * @property {string} step
 * @property {number} exponent Of the step, in base 2.
 * @property {boolean} isFitted
 * @property {boolean} isFollowing
 * @property {string | null} activity
 * @property {{x: string, y: string, state: number | null, box: Box | null} | null} cell
 * @property {{box: Box | null, size: string} | null} selection
 * @property {boolean} isPasting
 * @property {number} pen
 * @property {boolean} isSaved
 * @property {{points: number[], most: string}} graph Pairs of x and y, in thousandths.
 * @property {{box: Box | null, name: string | null}[]} outlines An active part has no name.
 * @property {{name: string | null, apgcode: string, lines: string[], moves: boolean, box: Box | null} | null} picked
 */

/**
 * @typedef {object} About
 * @property {string} name
 * @property {string | null} author
 * @property {string[]} comments
 * @property {string} rule
 * @property {{colour: Colour, name: string | null}[]} states From state 1 on.
 */

/** @typedef {{apgcode: string, name: string | null, count: string, kind: string}} CensusLine */
/** @typedef {{generation: string, lines: CensusLine[], unlisted: number, active: string, isOutlined: boolean}} Census */
/** @typedef {{verdict: string[], census: Census | null}} Findings */
/** @typedef {{key: string, name: string, kind: string, behavior: string, description: string, author: string}} Entry */

/**
 * A part that is null has not changed. `heard` is the number of the latest command that it reflects.
 * @typedef {{kind: "frame", heard: number, status: Status, picture: Picture | null, about: About | null, findings: Findings | null}} Frame
 */

/**
 * @typedef {Frame
 *   | {kind: "hello", gallery: Entry[], rules: [string, string | null][], largestUpload: number}
 *   | {kind: "notice" | "error" | "clipboard", text: string}
 *   | {kind: "file", name: string}
 *   | {kind: "replaced"}} Header
 */

export {};
