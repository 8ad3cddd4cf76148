const linesOf = (text: string) => text.split("\n").map((line) => line.trim());

/** What is still to be added of a mailbox's signature, where a template, a model or a person has signed already. */
export function signatureToAdd(text: string, signature: string): string {
  const written = linesOf(text).filter(Boolean);
  const lines = linesOf(signature);
  for (let count = lines.length; count > 0; count--) {
    const begun = lines.slice(0, count).filter(Boolean);
    if (begun.length > 0 && written.slice(-begun.length).join("\n") === begun.join("\n"))
      return signature.split("\n").slice(count).join("\n").trim();
  }
  return signature;
}
