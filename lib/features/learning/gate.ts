import type { Limits } from "./care.ts";
import { BAND_WIDTH, BANDS, bandOf, type Expectation, expectationFrom } from "./curves.ts";
import { agreed, hasNewTopic, RECHECKS, rechecksOwed, SURPRISING, sinceDrift, type Trial } from "./drift.ts";

export type Trust = "sure" | "recheck" | "unsure";

/** Unfamiliar mail gathers below this margin, so less risk is taken there than the trials alone would allow. */
const THIN_MARGIN = 0.3;
/** What is asked for when a mail may well be about something new. */
const WARY_MARGIN = 0.55;
const MIN_TRIALS = 20;
const MAX_TRIALS = 1200;
const TRIAL_HALF_LIFE = 800;
const TRAFFIC_HALF_LIFE = 400;
const REASSESS_EVERY = 10;

/** Decides, from recent trials and traffic, how large a margin is enough. */
export class Gate {
  /** By example, oldest first. */
  private readonly trials = new Map<string, Trial>();
  /** Recent mail by band of margin. */
  private traffic = new Float64Array(BANDS);
  private assessment: Assessment | undefined;
  private warnings: Warnings | undefined;

  record(id: string, trial: Trial): void {
    this.trials.set(id, trial);
    // The first mails all have thin margins, and say nothing about the traffic to come.
    if (this.trials.size > MIN_TRIALS / 2) this.countMail(trial.band);
    const [oldest] = this.trials.keys();
    if (oldest !== undefined && this.trials.size > MAX_TRIALS) this.trials.delete(oldest);
    this.changed(!agreed(trial) && (this.assessment?.disagreement[trial.band] ?? 0) < SURPRISING);
  }

  forget(id: string): void {
    if (this.trials.delete(id)) this.changed(false);
  }

  /** A trial counts by itself; this is for the mail that was settled. */
  countMail(own: number): void {
    const kept = 0.5 ** (1 / TRAFFIC_HALF_LIFE);
    this.traffic = this.traffic.map((mails, band) => mails * kept + (band === own ? 1 : 0));
  }

  trust(label: number, margin: number, expectNewTopics: boolean, limits: Limits): Trust {
    if (this.trials.size < MIN_TRIALS) return "unsure";
    this.assessment ??= assess([...this.trials.values()]);
    if (bandOf(margin) < this.lowestTrustedBand(this.assessment, limits)) return "unsure";
    this.warnings ??= warningsFrom([...this.trials.values()], this.assessment);
    const owed = this.warnings.rechecks.get(label) ?? 0;
    const wary = expectNewTopics || this.warnings.newTopic;
    if (owed > RECHECKS || (wary && margin < WARY_MARGIN)) return "unsure";
    return owed > 0 ? "recheck" : "sure";
  }

  /** Fitting the curves costs more than learning a mail, and one ordinary trial hardly moves them. */
  private changed(urgently: boolean): void {
    this.warnings = undefined;
    if (urgently || (this.assessment && ++this.assessment.age >= REASSESS_EVERY)) this.assessment = undefined;
  }

  /** Spends the budget on the safest mail first. */
  private lowestTrustedBand(
    { disagreement, excused }: Assessment,
    { budget, worstRisk, unusualShare }: Limits,
  ): number {
    const all = this.traffic.reduce((sum, count) => sum + count);
    let left = budget * all;
    let remaining = all;
    for (let band = BANDS - 1; band > 0; band--) {
      const risk = (disagreement[band] ?? 1) - (excused[band] ?? 0);
      const bearable = worstRisk * Math.min(1, (band * BAND_WIDTH) / THIN_MARGIN) ** 2 + 2 * (excused[band] ?? 0);
      left -= (this.traffic[band] ?? 0) * risk;
      const unusual = band * BAND_WIDTH < WARY_MARGIN && remaining <= unusualShare * all;
      if (left < 0 || risk > bearable || unusual) return band + 1;
      remaining -= this.traffic[band] ?? 0;
    }
    return 1;
  }
}

interface Assessment extends Expectation {
  /** How many trials have come or gone since. */
  age: number;
}

function assess(all: Trial[]): Assessment {
  const trials = all.map((trial, at) => ({
    ...trial,
    weight: trial.weight * 0.5 ** ((all.length - at) / TRIAL_HALF_LIFE),
  }));
  const usual = expectationFrom(trials);
  const drifted = sinceDrift(trials, usual.disagreement);
  // Whatever went wrong so suddenly is not put down to the model.
  const expectation = drifted ? { ...expectationFrom(drifted), excused: new Float64Array(BANDS) } : usual;
  return { ...expectation, age: 0 };
}

interface Warnings {
  newTopic: boolean;
  /** By label: how many more guesses must be confirmed before it is trusted again. */
  rechecks: Map<number, number>;
}

function warningsFrom(trials: Trial[], { disagreement }: Expectation): Warnings {
  return { newTopic: hasNewTopic(trials), rechecks: rechecksOwed(trials, disagreement) };
}
