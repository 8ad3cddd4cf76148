import type { ProblemTexts } from "../messages.ts";

export default {} satisfies ProblemTexts;
