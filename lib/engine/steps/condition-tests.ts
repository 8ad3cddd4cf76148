/** The tests of a condition, by what they compare. */
export const TEXT_TESTS = {
  contains: "contains",
  "does-not-contain": "does not contain",
  is: "is",
  "is-not": "is not",
  "starts-with": "starts with",
  "ends-with": "ends with",
  matches: "matches the pattern",
};

export const BARE_TESTS = { present: "is present", absent: "is absent" };

export const AMOUNT_TESTS = {
  "more-than": "is more than",
  "less-than": "is less than",
  "at-least": "is at least",
  "at-most": "is at most",
};

export const SPAN_TESTS = {
  "within-last-days": "is within the last … days",
  "more-than-days-ago": "is more than … days ago",
  "within-next-days": "is within the next … days",
};

export const DATE_TESTS = {
  before: "is before",
  after: "is after",
  "on-or-before": "is on or before",
  "on-or-after": "is on or after",
};

const EMPTY_TESTS = { empty: "is an empty list", "not-empty": "is a list with something in it" };

export const COUNT_TESTS = {
  "count-is": "has exactly … items",
  "count-more-than": "has more than … items",
  "count-less-than": "has fewer than … items",
};

/** Those that need a `value`. */
export const COMPARING = { ...TEXT_TESTS, ...AMOUNT_TESTS, ...SPAN_TESTS, ...DATE_TESTS, ...COUNT_TESTS };

/** Those that judge a list as a whole, and so never one of its rows. */
export const LIST_TESTS = { ...EMPTY_TESTS, ...COUNT_TESTS };

export const TESTS = {
  ...TEXT_TESTS,
  ...BARE_TESTS,
  ...AMOUNT_TESTS,
  ...SPAN_TESTS,
  ...DATE_TESTS,
  ...LIST_TESTS,
  yes: "yes",
  no: "no",
};

export type Test = keyof typeof TESTS;
