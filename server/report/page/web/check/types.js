// What clients/cli/pipeline/summary_html.cc embeds. Text that does not apply is empty.

/** @typedef {"pass" | "undecided" | "fail" | "error"} Verdict */

/**
 * @typedef {object} BudgetData
 * @property {string} name
 * @property {Verdict} verdict
 * @property {string} value
 * @property {string} limits
 * @property {string} reason
 */

/**
 * One scenario on one level.
 * @typedef {object} VerdictData
 * @property {string} title
 * @property {Verdict} verdict
 * @property {string} error
 * @property {BudgetData[]} budgets
 * @property {string} change Since the baseline.
 * @property {string[]} warnings
 * @property {{purpose: string, command: string}[]} nextSteps
 * @property {string} [report] The path of its own page from this one.
 */

/**
 * @typedef {object} CheckData
 * @property {string} title
 * @property {string} error
 * @property {VerdictData[]} verdicts
 */

export {};
