import { MINUTE } from "../../base/time.ts";
import { sendDueNotices } from "../../notices/notify.ts";
import type { Service } from "../service.ts";

export const noticesService: Service = { chores: [{ name: "notices", every: MINUTE, run: sendDueNotices }] };
