// Retakes the guide's pictures and the README's from the real app. It needs Chromium, and reaches no other machine.
import { LOCALES } from "#platform/base/languages.ts";
import { withCamera } from "./camera.ts";
import { earnedSending } from "./earned-sending.ts";
import { buildFlow, decisions, history, inbox, setUp } from "./sample-scenes.ts";

for (const locale of LOCALES) {
  await withCamera(locale, {}, async (camera) => {
    for (const scene of [setUp, inbox, decisions, history, buildFlow]) await scene(camera);
  });
  await earnedSending(locale);
}
