
// What is ticked, and the command that undoes it.

const WHOLE = 'whole';
const ticked = new Map(); // from an entry to WHOLE, or to a set of its hunks' numbers
const tickListeners = [];

const isUndoneHunk = (step, hunk) => Boolean(step.undoneHunks?.some((id) => id.endsWith(`:${hunk.number}`)));

function hunkNumbers(step) {
  const hunks = step.files.flatMap((file) => file.hunks ?? []);
  return hunks.filter((hunk) => hunk.number && !isUndoneHunk(step, hunk)).map((hunk) => hunk.number);
}

// A step may also rename a file, or change one that is not shown. Its hunks are then less than all of it.
function isOnlyHunks(step) {
  return !step.moreFiles && !step.undoneHunks && step.files.every((file) => file.hunks && !file.note && !file.from);
}

function isHunkTicked(entry, hunkNumber) {
  const state = ticked.get(entry);
  return state === WHOLE || Boolean(state?.has(hunkNumber));
}

function tickSteps(steps, on) {
  for (const entry of steps) {
    if (on) ticked.set(entry, WHOLE);
    else ticked.delete(entry);
  }
  for (const listener of tickListeners) listener(steps);
}

function tickHunk(entry, hunkNumber, on) {
  const all = hunkNumbers(entry.step);
  const chosen = new Set(all.filter((other) => (other === hunkNumber ? on : isHunkTicked(entry, other))));
  if (chosen.size === 0) ticked.delete(entry);
  else ticked.set(entry, chosen.size === all.length && isOnlyHunks(entry.step) ? WHOLE : chosen);
  for (const listener of tickListeners) listener([entry]);
}

function tickedIds() {
  return entries.filter((entry) => ticked.has(entry)).flatMap((entry) => {
    const state = ticked.get(entry);
    return state === WHOLE ? [entry.step.id] : [...state].map((hunkNumber) => `${entry.step.id}:${hunkNumber}`);
  });
}

// The ticks are kept in the address, so that they outlast a reload.
function keepTicksInAddress() {
  const undoable = new Map(entries.filter(canUndo).map((entry) => [entry.step.id, entry]));
  for (const id of new URLSearchParams(location.hash.slice(1)).get('drop')?.split(',') ?? []) {
    const [stepId, hunkNumber] = id.split(':');
    const entry = undoable.get(stepId);
    if (entry && hunkNumber) tickHunk(entry, Number(hunkNumber), true);
    else if (entry) tickSteps([entry], true);
  }
  tickListeners.push(() => history.replaceState(null, '', `#drop=${tickedIds().join(',')}`));
}

function tickBox(label, onChange) {
  const box = el('input', 'tick');
  box.type = 'checkbox';
  box.title = label;
  box.setAttribute('aria-label', label);
  box.addEventListener('change', () => onChange(box.checked));
  return box;
}

function showTicks(box, steps) {
  box.checked = steps.every((entry) => ticked.get(entry) === WHOLE);
  box.indeterminate = !box.checked && steps.some((entry) => ticked.has(entry));
}

// stepsSinceGreen lists the agent's steps after a check's last pass.
function stepsSinceGreen(name) {
  const green = entries.findLastIndex((entry) => entry.run?.passed && entry.run.name === name);
  return green < 0 ? [] : entries.slice(green + 1).filter(canUndo);
}

function undoBar() {
  const line = el('code', 'line');
  line.id = 'undo-line';
  const summary = el('span', 'summary');
  summary.setAttribute('aria-live', 'polite');
  const copy = button('primary', copyLine, 'Copy');
  copy.id = 'copy';
  const bar = el('aside', 'undo', summary, line, copy, button('', () => tickSteps([...ticked.keys()], false), 'Clear'));
  bar.setAttribute('aria-label', 'The command that undoes what is ticked');

  async function copyLine() {
    try {
      await navigator.clipboard.writeText(line.textContent);
      copy.textContent = 'Copied';
    } catch {
      getSelection().selectAllChildren(line);
      copy.textContent = 'Selected';
    }
  }

  function update() {
    const ids = tickedIds();
    const hunks = ids.filter((id) => id.includes(':')).length;
    const parts = [ids.length > hunks && count(ids.length - hunks, 'step'), hunks > 0 && count(hunks, 'hunk')];
    summary.textContent = `Drop ${parts.filter(Boolean).join(' and ')}`;
    line.textContent = ids.length ? `${run.undo} ${ids.join(' ')}` : '';
    copy.textContent = 'Copy';
    bar.hidden = ids.length === 0;
  }
  tickListeners.push(update);
  update();
  return bar;
}
