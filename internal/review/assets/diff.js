
// A step's files and hunks.

const LINE_CLASSES = { '+': 'row added', '-': 'row removed' };

function hunkRows(hunk) {
  const lines = hunk.text ? hunk.text.split('\n').map((line) => ({ sign: line[0], text: line.slice(1) })) : [];
  markChangedWords(lines);
  const isNumbered = Boolean(hunk.old || hunk.new);
  let old = hunk.old;
  let now = hunk.new;
  const rows = lines.map(({ sign, text, pieces }) => {
    const content = pieces?.map((piece) => (piece.isChanged ? el('mark', '', piece.text) : piece.text)) ?? text;
    const row = el('div', LINE_CLASSES[sign] ?? 'row', el('span', '', content));
    if (isNumbered && sign !== '+') row.dataset.old = old++;
    if (isNumbered && sign !== '-') row.dataset.new = now++;
    return row;
  });
  return el('div', isNumbered ? 'rows' : 'rows unnumbered', rows);
}

function hunkView(entry, hunk, isAlone) {
  const view = el('div', 'hunk');
  const id = `${entry.step.id}:${hunk.number}`;
  const isTickable = canUndo(entry) && hunk.number && !isAlone;
  if (isUndoneHunk(entry.step, hunk)) {
    view.classList.add('undone');
    view.append(el('div', 'hunk-head', el('span', 'heading', el('span', 'tag', 'undone')), el('span', 'id', id)));
  } else if (isTickable) {
    const box = tickBox(`Drop hunk ${id}`, (on) => tickHunk(entry, hunk.number, on));
    view.append(el('label', 'hunk-head', box, el('span', 'heading', `Line ${hunk.new || hunk.old}`, hunk.heading && ` · ${hunk.heading}`), el('span', 'id', id)));
    view.id = id;
    view.tabIndex = -1;
    view.classList.add('stop');
  }
  view.dataset.number = hunk.number ?? 0;
  view.append(hunkRows(hunk));
  if (hunk.moreLines) view.append(leftOut(entry, count(hunk.moreLines, 'more line')));
  return view;
}

function leftOut(entry, what) {
  const way = entry.step.id ? `: \`coco diff ${entry.step.id}\` prints them all.` : '.';
  return el('p', 'note', withCommands(what + way));
}

// soleFile is the one file of a step whose summary already names it, as an edit's does.
function soleFile(step) {
  const [file] = step.files;
  const isPlain = step.files.length === 1 && !file.note && !file.from;
  return isPlain && step.summary.replace(/^\S+ /, '') === file.path ? file : null;
}

const statusTag = (file) => file && file.status !== 'edited' && el('span', `tag ${file.status}`, file.status);

function fileView(entry, file, isAlone) {
  const name = el('span', 'path', file.from && el('span', 'from', `${file.from} → `), file.path);
  const head = el('div', 'file-head', name, statusTag(file), file.note && el('span', 'why', file.note), entry.step.files.length > 1 && lineCounts(file));
  return el('div', 'file', !soleFile(entry.step) && head, (file.hunks ?? []).map((hunk) => hunkView(entry, hunk, isAlone)));
}

function filesView(entry) {
  const { step } = entry;
  // The step's own box does for its only hunk.
  const isAlone = isOnlyHunks(step) && hunkNumbers(step).length === 1;
  const more = step.moreFiles && leftOut(entry, count(step.moreFiles, 'more file'));
  const none = step.files.length === 0 && !step.remarks && el('p', 'note', 'No line of any file changed.');
  return el('div', 'files', step.files.map((file) => fileView(entry, file, isAlone)), more, none, step.remarks?.map((remark) => el('p', 'note remark', remark)));
}

function showHunkTicks(entry) {
  for (const hunk of entry.view.querySelectorAll('.hunk:not(.undone)')) {
    const isTicked = isHunkTicked(entry, Number(hunk.dataset.number));
    hunk.classList.toggle('ticked', isTicked);
    const box = hunk.querySelector('.tick');
    if (box) box.checked = isTicked;
  }
}
