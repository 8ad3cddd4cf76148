/** Opens the browser's file dialog. Nothing follows if it is cancelled. */
export function pickFile(onPicked: (file: File) => void, accept = ""): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.addEventListener("change", () => input.files?.[0] && onPicked(input.files[0]));
  input.click();
}
