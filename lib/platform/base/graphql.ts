/** A block string, a string or a comment. */
const LITERAL = /"""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"|#.*/g;

/** The document without its strings and comments. */
const codeOf = (query: string) => query.replace(LITERAL, " ");

/** Tells a GraphQL document from the words of a search, which many APIs also call `query`. */
export function isGraphQl(query: unknown): query is string {
  if (typeof query !== "string") return false;
  return /^(?:query|mutation|subscription|fragment)\b.*?(?<!\{)\{(?![{%])|^\{(?![{%])/s.test(codeOf(query).trim());
}

/** Whether any of its operations is a mutation. A field of that name is not. */
export function mutates(query: string): boolean {
  let depth = 0;
  for (const [token] of codeOf(query).matchAll(/[{}()]|\w+/g)) {
    if (token === "mutation" && depth === 0) return true;
    depth += "{(".includes(token) ? 1 : "})".includes(token) ? -1 : 0;
  }
  return false;
}

/** Changes the document's one-line strings, the only places where escaped text cannot become code. */
export function withStrings(query: string, change: (literal: string) => string): string {
  return query.replace(LITERAL, (literal) => (/^(?:#|""")/.test(literal) ? literal : change(literal)));
}

/** Whether a request's body, as JSON text, holds a GraphQL document. */
export function isQuery(body: string): boolean {
  try {
    return isGraphQl(JSON.parse(body).query);
  } catch {
    return false;
  }
}
