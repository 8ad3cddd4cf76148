const SOMEWHERE = "http://sortroom.invalid";

/** The page to go on to after signing in. A link can put anything there, so whatever leaves this site becomes "/". */
export function ownPath(asked: string | null | undefined): string {
  const url = URL.parse(asked ?? "/", SOMEWHERE);
  return url?.origin === SOMEWHERE && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
