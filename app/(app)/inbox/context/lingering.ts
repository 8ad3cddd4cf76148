import { useEffect, useState } from "react";

/** True once the person has stayed a moment. What is only context waits for that, so that moving on costs nothing. */
export function useLingering(moment = 250): boolean {
  const [lingering, setLingering] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLingering(true), moment);
    return () => clearTimeout(timer);
  }, [moment]);
  return lingering;
}
