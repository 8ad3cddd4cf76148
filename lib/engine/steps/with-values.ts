import { isObject } from "#platform/base/json.ts";
import type { StepContext, Variable } from "./step.ts";

/** Values by their paths, such as `items.0.name`, as one nested value. A number in a path makes a list. */
export function nested(values: [path: string[], value: unknown][], onto?: unknown): unknown {
  function put(outer: unknown, [key, ...rest]: string[], value: unknown): unknown {
    if (key === undefined) return value;
    if (/^\d{1,2}$/.test(key) && !isObject(outer)) {
      const list = Array.isArray(outer) ? outer : [];
      return Object.assign([...list], { [key]: put(list[Number(key)], rest, value) });
    }
    const fields = isObject(outer) ? outer : {};
    return { ...fields, [key]: put(Object.hasOwn(fields, key) ? fields[key] : undefined, rest, value) };
  }
  return values.reduce((outer, [path, value]) => put(outer, path, value), onto);
}

/** The context with other values at these paths, as if the mail had held them. */
export function withValues(context: StepContext, values: Record<string, unknown>): StepContext {
  const variables = { ...context.variables };
  for (const [path, given] of Object.entries(values)) {
    const [name = "", ...fields] = path.split(".");
    const value = nested([[fields, given]], variables[name]?.value) as Variable["value"];
    variables[name] = { value, origin: "mail" };
  }
  const { mail } = context;
  const text = (path: string, own = "") => String(values[path] ?? own);
  const sender = {
    name: text("sender.name", mail.replyTo?.name),
    address: text("sender.address", mail.replyTo?.address),
  };
  const { sender: _sender, mail: _mail, ...own } = variables;
  return {
    ...context,
    variables: own,
    mail: {
      ...mail,
      replyTo: sender,
      subject: text("mail.subject", mail.subject),
      newText: text("mail.text", mail.newText),
    },
  };
}
