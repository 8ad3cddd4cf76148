import { z } from "zod";
import { defineStep } from "./step.ts";

export const close = defineStep({
  kind: "close",
  title: { en: "No reply needed", cs: "Není třeba odpovídat" },
  description: {
    en: "Closes the mail without a reply, so nobody has to look at it.",
    cs: "Uzavře zprávu bez odpovědi, takže se jí nikdo nemusí zabývat.",
  },
  settings: z.strictObject({}),
  starting: () => ({}),
  exits: () => [],
  summary: () => ({ en: "Closes the mail without a reply.", cs: "Uzavře zprávu bez odpovědi." }),
  rungs: () => ["rule"],
  run: () => ({ end: true }),
});
