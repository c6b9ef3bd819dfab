/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * The shell command that repeats a restoration. Its files are uploads, so it runs from any folder.
 * @param {object} request
 * @param {string} output
 * @param {boolean} keyed The key itself is never shown.
 */
export function curlCommand(request, output, keyed) {
  const members = Object.entries(request).map(
    ([name, value]) => `  ${JSON.stringify(name)}: ${JSON.stringify(value)}`,
  );
  return [
    `curl --fail-with-body ${quoted(`${location.origin}/v1/restore`)}`,
    ...(keyed ? ['-H "Authorization: Bearer $STELE_KEY"'] : []),
    `-o ${quoted(output)}`,
    `--json ${quoted(`{\n${members.join(',\n')}\n}`)}`,
  ].join(' \\\n  ');
}
