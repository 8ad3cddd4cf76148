import { subscribe } from "node:diagnostics_channel";

const underWay = new Set();
const listeners = new Set();

subscribe("sortroom:pump", (pass) => {
  underWay.add(pass);
  void pass.ended.then(() => underWay.delete(pass));
  for (const listener of listeners) listener(pass.name);
});

/** Waits until none of the chosen pumps of this process is in a pass, nor began one while `check` ran. */
export async function pumpsAtRest(isChosen, check = async () => {}) {
  const busy = () => [...underWay].filter(({ name }) => isChosen(name));
  let stirred = true;
  const listener = (name) => (stirred ||= isChosen(name));
  listeners.add(listener);
  try {
    while (stirred) {
      while (busy().length > 0) await Promise.all(busy().map(({ ended }) => ended));
      stirred = false;
      await check();
    }
  } finally {
    listeners.delete(listener);
  }
}
