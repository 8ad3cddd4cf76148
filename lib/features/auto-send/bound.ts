/** One-sided 95% confidence. */
const Z_SQUARED = 1.645 ** 2;

/** Wilson's lower bound on a rate. */
export function lowerBound(successes: number, trials: number): number {
  if (trials === 0) return 0;
  const spread = Math.sqrt(Z_SQUARED * ((successes * (trials - successes)) / trials + Z_SQUARED / 4));
  return Math.max(0, (successes + Z_SQUARED / 2 - spread) / (trials + Z_SQUARED));
}

/** How many more successes in a row would lift the bound to the threshold. */
export function successesNeeded(successes: number, trials: number, threshold: number): number {
  let more = 0;
  while (lowerBound(successes + more, trials + more) < threshold) more++;
  return more;
}
