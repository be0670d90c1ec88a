// A row of tabs, which the arrow keys move through.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

type Props = { label: string; tabs: [id: string, title: string][]; selected: Signal<string> };

export function Tabs({ label, tabs, selected }: Props): JSX.Element {
  const move = (event: KeyboardEvent, place: number) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (event.target as HTMLElement).parentElement?.children[(place + step + tabs.length) % tabs.length];
    if (next instanceof HTMLElement) [next.focus(), next.click()];
  };
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(([id, title], place) => (
        <button
          key={id}
          type="button"
          role="tab"
          class={id.startsWith("file:") ? "file" : undefined}
          aria-selected={selected.value === id}
          tabIndex={selected.value === id ? 0 : -1}
          onClick={() => (selected.value = id)}
          onKeyDown={(event) => move(event, place)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
