/** One person, however they tag their address: `dana+1@…` and `d.ana@…` are Dana. */
export function correspondentOf(address: string): string {
  const at = address.lastIndexOf("@");
  return address.slice(0, at).replace(/\+.*|\./g, "") + address.slice(at);
}
