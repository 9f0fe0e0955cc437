import { signal } from "@preact/signals";

const SHOWN_MS = 7000;

export interface Notice {
  text: string;
  isError: boolean;
}

export const notice = signal<Notice | null>(null);

/** A passing remark. An error stays until it is dismissed or replaced. */
export function notify(text: string, isError = false): void {
  const shown = { text, isError };
  notice.value = shown;
  if (isError) return;
  setTimeout(() => {
    if (notice.peek() === shown) notice.value = null;
  }, SHOWN_MS);
}
