
// Finds the words that differ between a removed line and the added line that replaces it.

const MAX_TOKENS = 160;
const LEAST_SHARED = 0.4;
const LINES_TRIED = 6;

const tokensOf = (line) => line.match(/[A-Za-z0-9_\u00c0-\u052f]+|\s+|./gu) ?? [];

// compareTokens marks the tokens that are not in the longest common subsequence.
function compareTokens(before, after) {
  const width = after.length + 1;
  const common = new Uint8Array((before.length + 1) * width);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const skipping = Math.max(common[(i + 1) * width + j], common[i * width + j + 1]);
      common[i * width + j] = before[i] === after[j] ? common[(i + 1) * width + j + 1] + 1 : skipping;
    }
  }
  const removed = before.map(() => true);
  const added = after.map(() => true);
  let shared = 0;
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (before[i] === after[j]) {
      shared += before[i].trim().length;
      removed[i++] = added[j++] = false;
    } else if (common[(i + 1) * width + j] >= common[i * width + j + 1]) i++;
    else j++;
  }
  return { removed, added, shared };
}

// piecesOf joins neighbouring tokens, and takes a space between two changed words into the change.
function piecesOf(tokens, changed) {
  const pieces = [];
  tokens.forEach((token, at) => {
    const isChanged = changed[at] || Boolean(!token.trim() && changed[at - 1] && changed[at + 1]);
    const last = pieces.at(-1);
    if (last?.isChanged === isChanged) last.text += token;
    else pieces.push({ text: token, isChanged });
  });
  return pieces;
}

// pairUp gives two lines their pieces, if they are alike enough for that to help.
function pairUp(old, now) {
  const before = tokensOf(old.text);
  const after = tokensOf(now.text);
  if (before.length > MAX_TOKENS || after.length > MAX_TOKENS) return false;
  const { removed, added, shared } = compareTokens(before, after);
  const letters = (old.text + now.text).replace(/\s/g, '').length;
  if (2 * shared < LEAST_SHARED * letters) return false;
  old.pieces = piecesOf(before, removed);
  now.pieces = piecesOf(after, added);
  return true;
}

function markChangedWords(lines) {
  for (let at = 0; at < lines.length; ) {
    const removed = [];
    const added = [];
    while (lines[at]?.sign === '-') removed.push(lines[at++]);
    while (lines[at]?.sign === '+') added.push(lines[at++]);
    if (removed.length + added.length === 0) at++;
    let next = 0;
    for (const old of removed) {
      next += added.slice(next, next + LINES_TRIED).findIndex((now) => pairUp(old, now)) + 1;
    }
  }
}
