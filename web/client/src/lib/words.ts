export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Names the first few of many. */
export function listed(names: string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** Writes seconds as Terraform does: 45s, 2m10s, 1h5m. */
export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = [`${Math.floor(whole / 3600)}h`, `${Math.floor(whole / 60) % 60}m`, `${whole % 60}s`];
  return parts.filter((part) => !part.startsWith("0")).join("") || "0s";
}

export function moment(date: string | number): string {
  return new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
