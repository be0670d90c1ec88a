// Things that the user must be told, which stay until they are dismissed or replaced.

import { signal } from "@preact/signals";

export type Notice = { topic: string; text: string; isError: boolean };

export const notices = signal<Notice[]>([]);

export function dismiss(topic: string): void {
  notices.value = notices.peek().filter((notice) => notice.topic !== topic);
}

/** Shows a notice in place of any other on its topic. */
export function tell(topic: string, text: string, isError = false): void {
  notices.value = [...notices.peek().filter((notice) => notice.topic !== topic), { topic, text, isError }];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
