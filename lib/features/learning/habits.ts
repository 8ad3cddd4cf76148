/** What a mail turned out to be, once it was read. */
interface Finding {
  several: boolean;
  soundedHurried: boolean;
  pressing: boolean;
}

const REMEMBERED = 200;
/** Where mail never asks for two things, doubt is mostly unfounded, and weighs only this much. */
const LEAST_CONCERN = 0.04;
const FULL_CONCERN_SHARE = 0.1;
const CALM_MAILS = 4;

/** What the mail that was read lately says of a mailbox as a whole. With little to go by, it fears the worst. */
export class Habits {
  /** Oldest first. */
  private readonly findings = new Map<string, Finding>();

  add(id: string, finding: Finding): void {
    this.findings.set(id, finding);
    const [oldest = ""] = this.findings.keys();
    if (this.findings.size > REMEMBERED) this.findings.delete(oldest);
  }

  forget(id: string): void {
    this.findings.delete(id);
  }

  /** How much doubt weighs, from 0 to 1, by how often mail asks for several things. */
  concern(): number {
    const share = (this.count(({ several }) => several) + 0.5) / (this.findings.size + 1);
    return Math.max(LEAST_CONCERN, Math.min(1, share / FULL_CONCERN_SHARE));
  }

  /** Whether words of haste have proved to be a manner of speaking here. */
  hasteMeansNothing(): boolean {
    const calm = this.count(({ soundedHurried, pressing }) => soundedHurried && !pressing);
    return calm >= CALM_MAILS * (1 + this.count(({ soundedHurried, pressing }) => soundedHurried && pressing));
  }

  private count(holds: (finding: Finding) => boolean): number {
    let count = 0;
    for (const finding of this.findings.values()) if (holds(finding)) count++;
    return count;
  }
}
