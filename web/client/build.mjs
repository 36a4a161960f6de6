// Builds each src/entries/NAME.ts into static/NAME.js, and the styles that it imports into static/NAME.css.
import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const outdir = "../../static";
const options = {
  outdir,
  bundle: true,
  minify: true,
  target: ["chrome111", "firefox115", "safari16.4"],
  logLevel: "warning",
};

// These use CodeMirror or dagre, which go into chunks that they share. The others are too small to gain by it.
const large = ["exercise.ts", "lesson.ts", "playground.ts"];
const small = readdirSync("src/entries").filter((name) => !large.includes(name));
const entryPoints = (names) => names.map((name) => `src/entries/${name}`);

for (const name of readdirSync(outdir).filter((name) => !name.endsWith(".go"))) {
  rmSync(`${outdir}/${name}`);
}
copyFileSync("src/icon.svg", `${outdir}/icon.svg`);
await build({ ...options, entryPoints: entryPoints(small), format: "iife" });
const { metafile } = await build({
  ...options,
  entryPoints: entryPoints(large),
  format: "esm",
  splitting: true,
  chunkNames: "chunk-[hash]",
  // A chunk's hash covers the paths of its sources, which must not depend on where node_modules really is.
  preserveSymlinks: true,
  metafile: true,
});

// A page names its script's chunks, so that the browser fetches them all at once.
const chunks = {};
for (const [path, { entryPoint, imports }] of Object.entries(metafile.outputs)) {
  if (entryPoint) chunks[basename(path)] = imports.map((chunk) => basename(chunk.path));
}
writeFileSync(`${outdir}/chunks.json`, `${JSON.stringify(chunks, null, 2)}\n`);
