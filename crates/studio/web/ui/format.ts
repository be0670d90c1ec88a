// Numbers and colours as the page shows them.

export const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

export const grouped = (count: number): string => count.toLocaleString("en");

/** A number without the noise of floating point. */
export const tidy = (value: number): number => Number(value.toFixed(6));

/** The style that gives an element a team's colour, which is the one that it has in reports. */
export const teamStyle = (teams: string[], team: string): string =>
  `--team: var(--series-${Math.max(teams.indexOf(team), 0) % 6})`;

export const spaced = (name: string): string => name.replaceAll("_", " ");
