import { existsSync, rmSync } from "node:fs";
import { z } from "zod";
import { isSortroomError, messageOf, type Problem } from "#platform/base/errors.ts";
import { log } from "#platform/base/log.ts";
import { defineSetting } from "#platform/db/settings.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import { untilNotice } from "#platform/db/until-notice.ts";
import { choiceOf, DEFAULT_ENCODER, type EncoderChoice } from "./choice.ts";
import { downloadModel } from "./download.ts";
import { type Encoder, encoderIn } from "./encoder.ts";
import { encoderError } from "./problems.ts";

export const encoderIsOn = defineSetting("encoder", z.boolean().default(false));

export type EncoderState =
  | { status: "off" }
  | { status: "downloading"; done: number; total: number }
  | { status: "ready"; encoder: Encoder }
  | { status: "failed"; problem: Problem };

/** Undefined while it is off, on its way or broken: whatever uses it must work without. It is cheap to ask. */
export async function encoderOf(store: Store): Promise<Encoder | undefined> {
  const state = await installed(store).current();
  return state.status === "ready" ? state.encoder : undefined;
}

export const installed = perWorker((store) => new InstalledEncoder(store));

/** This process's copy of the installation's encoder. Changes are published as `progress`, with the key `encoder`. */
class InstalledEncoder {
  private readonly store: Store;
  private state: EncoderState = { status: "off" };
  private value = "off";
  private download: { stop: AbortController; ended: Promise<void> } | undefined;
  private ending: Promise<unknown> = Promise.resolve();
  private readonly followSetting: () => Promise<unknown>;

  constructor(store: Store) {
    this.store = store;
    this.followSetting = untilNotice(store, "settings", () => this.follow());
  }

  /** Every mail asks, so the setting is read again only once some setting has changed. */
  async current(): Promise<EncoderState> {
    await this.followSetting();
    return this.state;
  }

  /** Starts or stops it, as the environment or the setting now says. `again` repeats what has failed. */
  async follow({ again = false } = {}): Promise<EncoderState> {
    const { env, dataDir } = this.store.config;
    const value = env.SORTROOM_ENCODER?.trim() || ((await encoderIsOn.get(this.store)) ? "on" : "off");
    const repeating = again && value === this.value && this.state.status === "failed";
    if (value === this.value && !repeating) return this.state;
    const choice = choiceOf(value, dataDir);
    // Our own copy ran when it was downloaded, so it has been damaged since.
    if (repeating && choice?.fromHub) rmSync(choice.folder, { recursive: true, force: true });
    void this.stop();
    this.value = value;
    if (choice && existsSync(choice.folder)) this.open(choice);
    else if (choice) this.fetch(choice);
    return this.state;
  }

  async stop(): Promise<void> {
    this.download?.stop.abort();
    const closing = this.state.status === "ready" && this.state.encoder.close();
    this.ending = Promise.all([this.ending, this.download?.ended, closing]);
    [this.state, this.value, this.download] = [{ status: "off" }, "off", undefined];
    await this.ending;
  }

  private open({ folder, name }: EncoderChoice): void {
    try {
      const opened = encoderIn(folder, name);
      // Damage shows only once the model is loaded.
      const encode: Encoder["encode"] = (texts) =>
        opened.encode(texts).catch(async (error) => {
          if (this.state === ready) this.fail(error);
          await opened.close();
          throw error;
        });
      const ready: EncoderState = { status: "ready", encoder: { ...opened, encode } };
      this.become(ready);
    } catch (error) {
      this.fail(error);
    }
  }

  private fetch(choice: EncoderChoice): void {
    const stop = new AbortController();
    const { signal } = stop;
    let percent = 0;
    const onProgress = (done: number, total: number) => {
      const now = Math.floor((100 * done) / total);
      if (now > percent && !signal.aborted) this.become({ status: "downloading", done, total });
      percent = now;
    };
    this.become({ status: "downloading", done: 0, total: DEFAULT_ENCODER.bytes });
    const ended = downloadModel(choice.name, choice.folder, { env: this.store.config.env, signal, onProgress }).then(
      () => (signal.aborted ? undefined : this.open(choice)),
      (error) => (signal.aborted ? undefined : this.fail(error)),
    );
    this.download = { stop, ended };
  }

  private fail(error: unknown): void {
    const { problem } = isSortroomError(error)
      ? error
      : encoderError("encoder-unusable", { name: this.value, reason: messageOf(error) });
    log.warn({ code: problem.code }, `${problem.message} ${problem.remedy} Until then, words alone are used.`);
    this.become({ status: "failed", problem });
  }

  private become(state: EncoderState): void {
    this.state = state;
    // A hint only, which a database that is away may lose.
    this.store.publish("progress", "encoder").catch(() => {});
  }
}
