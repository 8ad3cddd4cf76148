import type { Problem } from "#platform/base/errors.ts";
import { isObject } from "#platform/base/json.ts";
import type { FieldType } from "./answer.ts";
import type { Origin } from "./step.ts";

/** What a webhook's draft holds beside its address and text, if it does more than tell of the mail. */
export interface Change {
  method: "POST" | "PUT" | "PATCH" | "DELETE";
  /** It is never sent again by itself once it may have arrived. */
  once: boolean;
  /** A hash of the values that say what it is about. The words of the mail and a day counted from today do not. */
  about: string;
  /** One of them names a thing such as an order, which they may ask about again in another conversation. */
  namesThing?: true;
  /** The variable for its answer, and the part of the answer that goes into it. */
  as?: string;
  resultField?: string;
  /** The fields of that variable which the flow reads. */
  needs?: Record<string, FieldType>;
  /** It might be about something of another customer's. */
  doubt?: Problem;
  /** An earlier draft that did, or may have done, the same. */
  repeats?: string;
  /** All that the server answered, with its files taken out. */
  answer?: unknown;
  /** What somebody who confirmed the outcome gave in the answer's place. */
  told?: { value: unknown; origin: Origin };
}

/** Stands in an answer for a file that came in base64. */
export type StoredFile = { storedFile: string };

export const isStoredFile = (value: unknown): value is StoredFile =>
  isObject(value) && typeof value.storedFile === "string";
