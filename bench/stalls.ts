// A page waits for as long as the main thread goes without a turn of its event loop.
import { setTimeout as sleep } from "node:timers/promises";

const milliseconds = ({ user, system }: NodeJS.CpuUsage) => (user + system) / 1000;

/** The stall in CPU time holds on a busy machine too. The one by the clock also has the waits for the disk. */
export async function measure(work: () => Promise<unknown>) {
  const now = () => ({ clock: performance.now(), cpu: milliseconds(process.threadCpuUsage()) });
  const [began, cpuBefore] = [now(), process.cpuUsage()];
  const longest = { clock: 0, cpu: 0 };
  let last = began;
  const turns = setInterval(() => {
    const turn = now();
    longest.clock = Math.max(longest.clock, turn.clock - last.clock);
    longest.cpu = Math.max(longest.cpu, turn.cpu - last.cpu);
    last = turn;
  }, 1);
  await work();
  await sleep(2);
  clearInterval(turns);
  return {
    ms: Math.round(last.clock - began.clock),
    "CPU ms": Math.round(milliseconds(process.cpuUsage(cpuBefore))),
    "stall ms": Math.round(longest.clock),
    "stall, CPU ms": Math.round(longest.cpu),
  };
}
