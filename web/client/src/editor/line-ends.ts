/** Both kinds of editor hold line feeds only. An imported file, or one made in the console, may have other line ends. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
