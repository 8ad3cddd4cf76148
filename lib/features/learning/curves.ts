/**
 * How often the classifier disagrees with its teacher, by margin. Two things cause that: the classifier's own error,
 * which falls as the margin grows, and the model's slips, which do not. Neither is seen alone, so a grid of candidate
 * curves is weighed by how well each explains the trials.
 */
export interface Expectation {
  /** By band: the chance that the model disagrees. */
  disagreement: Float64Array;
  /** By band: how much of that the model's own mistakes excuse. */
  excused: Float64Array;
}

/**
 * When the classifier errs, the right label is usually among its next best, while a slip can land anywhere. So a miss is
 * `near` or `far` by the half of the ranking that the answer was in, or a plain `miss` if it cannot be placed.
 * A `sure-miss` is one that is never put down to a slip.
 */
const RESULTS = ["agreed", "confirmed", "miss", "near", "far", "sure-miss"] as const;
export type Result = (typeof RESULTS)[number];

export interface Outcome {
  band: number;
  result: Result;
  weight: number;
}

export const BANDS = 48;
export const BAND_WIDTH = 0.025;

export const bandOf = (margin: number) => Math.min(BANDS - 1, Math.floor(margin / BAND_WIDTH));

/** The classifier's own error. It thins out ever more slowly; a plain logistic would blame that tail on the model. */
export function errorAt(margin: number, logOddsAtZero = 0.6, slope = USUAL_SLOPE): number {
  return 1 / (1 + Math.exp((slope * margin) / (1 + margin) - logOddsAtZero));
}

const USUAL_SLOPE = 11;
/** With two or three categories, the same margin means less. */
const SLOPE_AMONG_FEW = 5;
const SLOPES = Array.from({ length: 14 }, (_, step) => 2.5 * 1.18 ** step);
const LOG_ODDS_AT_ZERO = [-1, -0.5, 0, 0.4, 0.8, 1.3, 2, 3];
const NOISES = [0.002, 0.01, 0.02, 0.035, 0.05, 0.07, 0.1, 0.14];
/** The share of the classifier's own errors that land far. Only while it is small do far misses point to slips. */
const FAR_SHARES = [0.03, 0.1, 0.22, 0.4];
const TELLING_FAR_SHARE = 0.1;
const PERSON_NOISE = 0.005;
const CELLS = BANDS * RESULTS.length;

export function expectationFrom(outcomes: Outcome[]): Expectation {
  const counts = new Float64Array(CELLS);
  for (const outcome of outcomes) counts[cellOf(outcome)] = (counts[cellOf(outcome)] ?? 0) + outcome.weight;
  const filled = [...counts.keys()].filter((cell) => counts[cell] !== 0);
  const placed = outcomes.some(({ result }) => result === "near" || result === "far");
  const usualSlope = placed ? USUAL_SLOPE : SLOPE_AMONG_FEW;
  const fits = candidates().map(({ slope, noise, logChances }) => {
    // Until shown otherwise, the curve is an ordinary one, and disagreement is the classifier's fault.
    let fit = -2 * Math.log(slope / usualSlope) ** 2 - 15 * noise;
    for (const cell of filled) fit += (counts[cell] ?? 0) * (logChances[cell] ?? 0);
    return fit;
  });

  const best = Math.max(...fits);
  const disagreement = new Float64Array(BANDS);
  const excused = new Float64Array(BANDS);
  let total = 0;
  for (const [at, { noise, farShare, errors }] of candidates().entries()) {
    const likelihood = Math.exp((fits[at] ?? 0) - best);
    if (likelihood < 0.005) continue;
    total += likelihood;
    const telling = placed && farShare <= TELLING_FAR_SHARE;
    for (let band = 0; band < BANDS; band++) {
      const error = errors[band] ?? 1;
      disagreement[band] = (disagreement[band] ?? 0) + likelihood * (noise + (1 - noise) * error);
      excused[band] = (excused[band] ?? 0) + likelihood * excusedBy(noise, error, telling);
    }
  }
  return { disagreement: disagreement.map((sum) => sum / total), excused: excused.map((sum) => sum / total) };
}

/**
 * A slip counts twice: it is a disagreement that is no error of ours, and an error that answering locally avoids.
 * A model that is seen to slip also makes plausible mistakes, which cannot be seen; one that hardly slips is excused
 * next to nothing. Without far misses to tell, a floor
 * may just as well be the classifier's own, and is believed only where it towers over the rest.
 */
function excusedBy(noise: number, error: number, telling: boolean): number {
  if (telling) return Math.min(130 * noise ** 2, 0.025 + 1.2 * noise);
  return (1.8 * noise * noise) / (noise + 2.5 * error);
}

function cellOf({ band, result }: Omit<Outcome, "weight">): number {
  return band * RESULTS.length + RESULTS.indexOf(result);
}

let grid: ReturnType<typeof candidate>[] | undefined;

function candidates() {
  grid ??= SLOPES.flatMap((slope) =>
    LOG_ODDS_AT_ZERO.flatMap((start) => {
      const errors = new Float32Array(BANDS).map((_, band) => errorAt((band + 0.5) * BAND_WIDTH, start, slope));
      return NOISES.flatMap((noise) => FAR_SHARES.map((farShare) => candidate(errors, slope, noise, farShare)));
    }),
  );
  return grid;
}

function candidate(errors: Float32Array, slope: number, noise: number, farShare: number) {
  const logChances = new Float32Array(CELLS);
  for (const [band, error] of errors.entries()) {
    const miss = noise + (1 - noise) * error;
    const far = noise / 2 + (1 - noise) * error * farShare;
    const sureMiss = PERSON_NOISE + (1 - PERSON_NOISE) * error;
    // In the order of RESULTS.
    logChances.set([1 - miss, 1 - sureMiss, miss, miss - far, far, sureMiss].map(Math.log), band * RESULTS.length);
  }
  return { slope, noise, farShare, errors, logChances };
}
