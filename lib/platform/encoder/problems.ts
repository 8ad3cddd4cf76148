import { type ErrorKind, SortroomError } from "#platform/base/errors.ts";
import { fillIn } from "#platform/base/text.ts";

const PROBLEMS = {
  "encoder-unusable": [
    "invalid",
    "{name} cannot serve as the encoder ({reason}).",
    "Choose a BERT sentence model with config.json, tokenizer.json and 32-bit weights in model.safetensors.",
  ],
  "encoder-not-found": [
    "missing",
    "{name} is no folder, and {host} does not offer such a model (status {status}).",
    "Check the name in SORTROOM_ENCODER, and that your network lets the download through.",
  ],
  "encoder-download-failed": [
    "unavailable",
    "The encoder could not be downloaded from {host} ({reason}).",
    "Try again. On a closed network, copy the model into a folder and name that in SORTROOM_ENCODER.",
  ],
  "encoder-download-cut": [
    "unavailable",
    "The encoder's download from {host} was cut off.",
    "Check the connection, and try again.",
  ],
  "encoder-not-saved": [
    "unavailable",
    "The encoder could not be saved in {folder} ({reason}).",
    "Make room there, check that Sortroom may write to it, and try again.",
  ],
  "encoder-stopped": ["unavailable", "The encoder was switched off.", "Switch it on in Settings, under Model."],
  "encoder-from-environment": [
    "conflict",
    "The encoder is set by SORTROOM_ENCODER.",
    "Change or unset that variable, and restart.",
  ],
} satisfies Record<string, [ErrorKind, message: string, remedy: string]>;

export function encoderError(code: keyof typeof PROBLEMS, values: Record<string, string>): SortroomError {
  const [kind, template, remedy] = PROBLEMS[code];
  return new SortroomError(kind, { code, message: fillIn(template, values), remedy, values });
}
