/** The text of each file, by its path in the workspace. */
export type Files = Record<string, string>;

function textOf(files: Files, name: string): string | undefined {
  return Object.hasOwn(files, name) ? files[name] : undefined;
}

export function sameFile(a: Files, b: Files, name: string): boolean {
  return textOf(a, name) === textOf(b, name);
}

/** Names the files that only one side has, or that differ. */
export function changedFiles(a: Files, b: Files): string[] {
  return Object.keys({ ...a, ...b }).filter((name) => !sameFile(a, b, name));
}

export function sameFiles(a: Files, b: Files): boolean {
  return changedFiles(a, b).length === 0;
}

/** Returns files with the named ones as they are in source, which may lack them. */
export function copyFiles(files: Files, source: Files, names: string[]): Files {
  const others = Object.entries(files).filter(([name]) => !names.includes(name));
  const copies = Object.entries(source).filter(([name]) => names.includes(name));
  return Object.fromEntries([...others, ...copies]);
}
