interface Named {
  name: string;
  type: string;
}

/** Mail programs often give any file the type `application/octet-stream`. */
export function isPdf({ name, type }: Named): boolean {
  return type === "application/pdf" || /\.pdf$/i.test(name);
}

/** Whether Find in the mail looks into this attachment. */
export function isReadable(file: Named): boolean {
  return (
    isPdf(file) || /\.(?:txt|text|md|csv|tsv)$/i.test(file.name) || /^text\/(?:plain|csv|markdown)$/.test(file.type)
  );
}
