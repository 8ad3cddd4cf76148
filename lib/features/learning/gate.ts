import type { Limits } from "./care.ts";
import { BAND_WIDTH, BANDS, bandOf, type Expectation, expectationFrom } from "./curves.ts";
import { agreed, hasNewTopic, RECENT, RECHECKS, rechecksOwed, SURPRISING, sinceDrift, type Trial } from "./drift.ts";

export type Trust = "sure" | "recheck" | "unsure";

export interface Candidate {
  label: number;
  margin: number;
  /** It means much the same as an example of its label, so a thin margin is no sign of a new topic. */
  familiar: boolean;
}

/** Unfamiliar mail gathers below this margin, so less risk is taken there than the trials alone would allow. */
const THIN_MARGIN = 0.3;
/** What is asked for when a mail may well be about something new. */
const WARY_MARGIN = 0.55;
const MIN_TRIALS = 20;
/** The model's slips are rare, so a short memory of them makes the gate swing. */
const MEMORY = { byWords: { trials: 1200, halfLife: 800 }, encoded: { trials: 3000, halfLife: 2400 } };
/**
 * A model that is seen to slip errs most on the mail that the classifier finds hard too. So on familiar mail, each point
 * that is excused anyway puts a tenth of the remaining disagreement down to the model, up to a limit.
 */
const SHARED_BLAME = { perExcused: 10, atMost: 0.3 };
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
    if (oldest !== undefined && this.trials.size > memoryAt(trial).trials) this.trials.delete(oldest);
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

  trust({ label, margin, familiar }: Candidate, expectNewTopics: boolean, limits: Limits): Trust {
    if (this.trials.size < MIN_TRIALS) return "unsure";
    this.assessment ??= assess([...this.trials.values()]);
    this.warnings ??= warningsFrom([...this.trials.values()], this.assessment);
    if (bandOf(margin) < this.lowestTrustedBand(this.assessment, this.warnings, limits, familiar)) return "unsure";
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
    { sureMiss }: Warnings,
    { budget, worstRisk, unusualShare }: Limits,
    familiar: boolean,
  ): number {
    const all = this.traffic.reduce((sum, count) => sum + count);
    const mostBlame = familiar && !sureMiss ? SHARED_BLAME.atMost : 0;
    let left = budget * all;
    let remaining = all;
    for (let band = BANDS - 1; band > 0; band--) {
      const unexcused = (disagreement[band] ?? 1) - (excused[band] ?? 0);
      const blame = Math.min(mostBlame, SHARED_BLAME.perExcused * (excused[band] ?? 0));
      const risk = unexcused - blame * Math.max(0, unexcused);
      const boldness = familiar ? 1 : Math.min(1, (band * BAND_WIDTH) / THIN_MARGIN) ** 2;
      const bearable = worstRisk * boldness + 2 * (excused[band] ?? 0);
      left -= (this.traffic[band] ?? 0) * risk;
      const unusual = !familiar && band * BAND_WIDTH < WARY_MARGIN && remaining <= unusualShare * all;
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

const memoryAt = (latest?: Trial) => (latest?.encoded ? MEMORY.encoded : MEMORY.byWords);

function assess(all: Trial[]): Assessment {
  const { halfLife } = memoryAt(all.at(-1));
  const trials = all.map((trial, at) => ({
    ...trial,
    weight: trial.weight * 0.5 ** ((all.length - at) / halfLife),
  }));
  const usual = expectationFrom(trials);
  const drifted = sinceDrift(trials, usual.disagreement);
  // Whatever went wrong so suddenly is not put down to the model.
  if (drifted) return { ...expectationFrom(drifted), excused: new Float64Array(BANDS), age: 0 };
  const believed = all.at(-1)?.encoded ? beliefInSlips(all) : 1;
  return { ...usual, excused: usual.excused.map((share) => share * believed), age: 0 };
}

/**
 * Only a miss that could be placed, near or far, shows whether the model slips. Familiar mail would spend an unfounded
 * excuse at once, so it counts in full only when half of the misses are such.
 */
function beliefInSlips(trials: Trial[]): number {
  const placed = trials.filter(({ result }) => result === "near" || result === "far").length;
  const unplaced = trials.filter(({ result }) => result === "miss").length;
  // With none, as among two or three categories, the curves have already excused less.
  return placed === 0 ? 1 : Math.min(1, (2 * placed) / (placed + unplaced));
}

interface Warnings {
  newTopic: boolean;
  /** Of late, a guess was overruled by a person or by "none of these", so familiar mail may not be what it seems. */
  sureMiss: boolean;
  /** By label: how many more guesses must be confirmed before it is trusted again. */
  rechecks: Map<number, number>;
}

function warningsFrom(trials: Trial[], { disagreement }: Expectation): Warnings {
  const sureMiss = trials.slice(-RECENT).some(({ result }) => result === "sure-miss");
  return { newTopic: hasNewTopic(trials), sureMiss, rechecks: rechecksOwed(trials, disagreement) };
}
