// The package has types only for its index, which would load every icon.
declare module "@lucide/icons/icons/*" {
  const icon: import("@lucide/icons").LucideIconData;
  export default icon;
}
