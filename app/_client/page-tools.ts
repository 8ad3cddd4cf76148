"use client";

import { useEffect, useEffectEvent } from "react";
import { messageOf } from "#platform/base/errors.ts";
import type { ListedTool } from "#server/mcp/toolbox.ts";
import { post, problemOf } from "./call.ts";

type Input = Record<string, unknown>;

interface PageTool extends Omit<ListedTool, "annotations" | "inputSchema"> {
  inputSchema: object;
  annotations: { readOnlyHint: boolean; untrustedContentHint: boolean };
  execute(input: Input | undefined, options?: { signal?: AbortSignal }): Promise<unknown>;
}

declare global {
  interface Document {
    /** The part of WebMCP that is used here. */
    modelContext?: { registerTool(tool: PageTool, options: { signal: AbortSignal }): Promise<void> };
  }
}

/** A tool that fails throws, so that it cannot pass for a success. But Chromium tells the caller only that it threw. */
const WHY_IT_FAILED = {
  name: "why_it_failed",
  description: "Call this when another tool of this page fails without a reason. It gives the reason and the remedy.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true, untrustedContentHint: true },
};

export interface PageTools {
  /** The server's tools that make sense on this page. Keep the list constant. */
  names: string[];
  /** The argument that may be left out here, because it is then whatever the page has open. */
  subject: "conversation" | "flow";
  open: string | undefined;
  /** Runs around a call about the open thing, to save the person's typing first and to show the result after. */
  around(send: () => Promise<unknown>, tool: string): Promise<unknown>;
}

/** Offers tools to the browser's assistant for as long as the page is shown. Without WebMCP it does nothing. */
export function usePageTools({ names, subject, open, around }: PageTools): void {
  const execute = useEffectEvent(async ({ name, inputSchema }: ListedTool, given: Input = {}, signal?: AbortSignal) => {
    const input = subject in inputSchema.properties ? { [subject]: open, ...given } : given;
    const send = () => post(`/api/page-tools/${name}`, input, signal).catch(explain);
    return open && input[subject] === open ? around(send, name) : send();
  });

  useEffect(() => {
    const { modelContext } = document;
    if (!modelContext) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    let lastFailure = "No tool has failed on this page.";
    const offered = (tool: ListedTool): PageTool => ({
      ...forPage(tool, subject),
      execute: (input, options) =>
        execute(tool, input, options?.signal).catch((error) => {
          lastFailure = `${tool.name} failed. ${messageOf(error)}`;
          throw error;
        }),
    });
    post<ListedTool[]>("/api/page-tools", {}, signal)
      .then((listed) => {
        const tools = listed.filter(({ name }) => names.includes(name)).map(offered);
        tools.push({ ...WHY_IT_FAILED, execute: async () => ({ lastFailure }) });
        return Promise.all(tools.map((tool) => modelContext.registerTool(tool, { signal })));
      })
      // The page works without them.
      .catch((error) => signal.aborted || console.warn("WebMCP tools were not registered.", error));
    return () => leaving.abort();
  }, [names, subject]);
}

export function typingUnsaved(): Error {
  return new Error("The person has typed something that is not saved yet, so nothing was done. Try again later.");
}

function forPage({ name, description, inputSchema, annotations }: ListedTool, subject: string) {
  const bound = subject in inputSchema.properties;
  return {
    name,
    description: bound ? `${description} On this page, \`${subject}\` is the open one if left out.` : description,
    inputSchema: { ...inputSchema, required: inputSchema.required?.filter((argument) => argument !== subject) },
    annotations: { readOnlyHint: annotations.readOnlyHint ?? false, untrustedContentHint: true },
  };
}

/** The server's own English, whatever the language of the page. */
function explain(error: unknown): never {
  const { code, message, remedy } = problemOf(error);
  const unknown = code === "sortroom-unreachable" && "A save may or may not have been stored; repeating it is safe.";
  throw new Error(`${code}: ${message} ${unknown || remedy}`);
}
