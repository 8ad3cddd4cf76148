/** `share` runs from 0 to 1. */
export function ProgressBar({ label, share }: { label: string; share: number }) {
  return (
    <label className="block text-muted text-xs tabular-nums">
      {label}
      <progress
        value={share}
        className="mt-1.5 block h-1.5 w-full appearance-none overflow-hidden rounded-full bg-sunken [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-sunken [&::-webkit-progress-value]:bg-accent [&::-webkit-progress-value]:transition-[width]"
      />
    </label>
  );
}
