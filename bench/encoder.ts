// The time and memory of the encoder that SORTROOM_ENCODER names, or of the default one, which it downloads if need be.
import { encodeMail } from "#features/learning/encoding.ts";
import { sentencesOf } from "#features/learning/reading.ts";
import { offlineEncoder } from "#platform/encoder/choice.ts";
import { about, pick, randomFrom, SHOP_TOPICS } from "../test/ladder/shop-mail.ts";

const MAILS = 40;

const encoder = await offlineEncoder({ ...process.env, SORTROOM_ENCODER: process.env.SORTROOM_ENCODER || "on" });
if (!encoder) throw new Error("SORTROOM_ENCODER is off.");
const random = randomFrom(1);
const memoryBefore = process.memoryUsage.rss();
let serial = 0;
/** No two are the same, or the encoder would remember them. */
const sentence = () => `${++serial} ${about(pick(SHOP_TOPICS, random), random)}`;

console.log(`Loading: ${await cpuTimeOf(() => encoder.encode([sentence()]))} ms of CPU`);
await encoder.encode(Array.from({ length: MAILS }, sentence));
for (const length of [1, 4, 8]) {
  const mails = Array.from({ length: MAILS }, () => Array.from({ length }, sentence).flatMap(sentencesOf));
  const time = await cpuTimeOf(() => Promise.all(mails.map((mail) => encodeMail(encoder, mail))));
  console.log(`A mail of ${length} sentences: ${Math.round(time / MAILS)} ms of CPU`);
}
const megabytes = () => Math.round((process.memoryUsage.rss() - memoryBefore) / 1e6);
console.log(`Memory: ${megabytes()} MB while loaded`);
await encoder.close();
console.log(`Memory: ${megabytes()} MB once unloaded`);

async function cpuTimeOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}
