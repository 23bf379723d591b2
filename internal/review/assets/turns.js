
// The run turn by turn, and the list beside it.

const AUTHORS = { person: 'Changed by you, or by another program', undo: 'coco undo', restore: 'coco restore' };
const LONG_MESSAGE = { lines: 9, characters: 900 };
const LONG_STEP_LINES = 250;

const MOST_OPEN_LINES = 30000;
const LINES_AT_ONCE = 500;
const LINES_LAID_OUT = 3000;
const ROW_PIXELS = 19;

function shownLines(step) {
  const hunks = step.files.flatMap((file) => file.hunks ?? []);
  return hunks.reduce((sum, hunk) => sum + hunk.text.split('\n').length, step.files.length);
}

function setOpen(entry, isOpen) {
  if (isOpen && !entry.files) {
    entry.files = filesView(entry);
    entry.view.append(entry.files);
    if (ticked.has(entry)) showHunkTicks(entry);
  }
  if (entry.files) entry.files.hidden = !isOpen;
  entry.opener.setAttribute('aria-expanded', isOpen);
}

const isOpen = (entry) => entry.files?.hidden === false;

function stepView(entry) {
  const { step } = entry;
  const summary = isAgents(entry) ? el('code', 'command', step.summary) : el('span', 'command', AUTHORS[step.by] ?? step.by);
  entry.opener = button('opener', () => setOpen(entry, !isOpen(entry)), summary);
  entry.opener.title = step.summary;
  entry.box = canUndo(entry) && tickBox(`Drop step ${step.id}`, (on) => tickSteps([entry], on));
  const tag = step.undoneBy ? el('span', 'tag', 'undone') : step.discards && el('span', 'tag deleted', 'discarded work');
  const fileCount = step.files.length + (step.moreFiles ?? 0);
  const extent = fileCount > 1 ? el('span', 'extent', count(fileCount, 'file')) : statusTag(soleFile(step));
  const head = el('div', 'step-head', entry.box, entry.opener, extent, tag, lineCounts(step), el('span', 'id', step.id), el('time', '', clock(entry.time)));
  entry.view = el('article', stands(entry) ? 'step' : 'step aside', head);
  if (step.id) entry.view.id = step.id;
  entry.opener.setAttribute('aria-expanded', false);
  return entry.view;
}

// layOutWhenSeen spares the browser a diff that is off screen. Its height is a guess until then.
function layOutWhenSeen(view, lines) {
  view.classList.add('unseen');
  view.style.containIntrinsicHeight = `auto ${lines * ROW_PIXELS}px`;
}

// openSteps draws the diffs a few at a time, so that a long run's page answers at once.
// A long diff, and all past a limit, wait until they are opened.
async function openSteps() {
  let drawn = 0;
  let pauseAt = LINES_AT_ONCE;
  for (const entry of entries.filter(stands)) {
    const lines = shownLines(entry.step);
    if (entry.files || lines > LONG_STEP_LINES) continue;
    drawn += lines;
    if (drawn > MOST_OPEN_LINES) return;
    setOpen(entry, true);
    if (drawn > LINES_LAID_OUT) layOutWhenSeen(entry.files, lines);
    if (drawn < pauseAt) continue;
    pauseAt = drawn + LINES_AT_ONCE;
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  }
}

function eventView(entry) {
  const line = (classes, ...content) => el('div', `event ${classes}`, el('div', '', ...content), el('time', '', clock(entry.time)));
  if (entry.run) {
    const { name, output, testsChanged } = entry.run;
    const { tone, label } = verdictOf(entry.run);
    const tests = testsChanged && el('p', 'amber', `Tests changed since it was red: ${testsChanged.join(', ')}`);
    return line(tone, el('b', '', label), el('code', '', name), output && el('p', 'output', output), tests);
  }
  if (entry.commit) return line('commit', el('b', '', 'Commit'), el('span', '', entry.commit.subject), el('span', 'id', entry.commit.id));
  if (entry.notice) return line('notice', el('b', '', 'Notice'), el('span', '', withCommands(entry.notice.text)));
  return line('compaction', el('b', '', 'Compaction'), el('span', '', 'The context was replaced by a summary.'));
}

function entryView(entry) {
  entry.view = entry.step ? stepView(entry) : eventView(entry);
  entry.view.tabIndex = -1;
  entry.view.classList.add('stop');
  entryOfView.set(entry.view, entry);
  return entry.view;
}

const entryOfView = new Map();

function message(classes, words) {
  const view = el('div', `message ${classes}`, el('p', '', words));
  if (words.length > LONG_MESSAGE.characters || words.split('\n').length > LONG_MESSAGE.lines) {
    const more = button('link', () => (more.textContent = view.classList.toggle('clipped') ? 'Show all' : 'Show less'), 'Show all');
    view.classList.add('clipped');
    view.append(more);
  }
  return view;
}

const promptOf = (turn) => turn.prompt || (turn.number ? '(No words of this prompt are on record.)' : 'Before the first prompt');

function turnView(turn) {
  turn.undoable = turn.entries.filter(canUndo);
  turn.box = turn.undoable.length > 0 && tickBox(`Drop all of turn ${turn.number}`, (on) => tickSteps(turn.undoable, on));
  const facts = [clock(turn.time), turn.calls > 0 && count(turn.calls, 'call')].filter(Boolean).join(' · ');
  const head = el('header', 'turn-head',
    el('h2', '', turn.number ? `Turn ${turn.number}` : 'Start'), el('span', '', facts), lineCounts(sumLines(turn.entries.filter(stands))),
    turn.ending && el('span', 'pill amber', turn.ending), turn.box && el('label', 'whole', 'Drop this turn', turn.box));
  const closing = turn.closing && message('closing', turn.closing);
  if (closing) closing.prepend(el('h3', '', run.agent));
  const work = turn.entries.length > 0 && el('div', 'work', turn.entries.map(entryView));
  turn.view = el('section', 'turn', head, message('prompt', promptOf(turn)), closing, work);
  turn.view.tabIndex = -1;
  return turn.view;
}

tickListeners.push((changed) => {
  for (const entry of changed) {
    showTicks(entry.box, [entry]);
    entry.view.classList.toggle('ticked', ticked.get(entry) === WHOLE);
    showHunkTicks(entry);
  }
  for (const turn of new Set(changed.map((entry) => entry.turn))) showTicks(turn.box, turn.undoable);
});

// showOnly hides the steps that did not change a file. With no path it shows all again.
function showOnly(path) {
  for (const turn of run.turns) {
    for (const entry of turn.entries) {
      entry.view.hidden = Boolean(path) && !entry.step?.files.some((file) => file.path === path);
    }
    turn.view.hidden = Boolean(path) && turn.entries.every((entry) => entry.view.hidden);
  }
  for (const link of document.querySelectorAll('.file-link')) link.setAttribute('aria-pressed', link.title === path);
}

function fileLink(file) {
  const name = file.path.slice(file.path.lastIndexOf('/') + 1);
  const link = button(`file-link ${file.status}`, choose, el('span', 'name', name, el('small', '', file.path.slice(0, -name.length - 1))), lineCounts(file));
  link.title = file.path;
  link.setAttribute('aria-pressed', false);
  function choose() {
    showOnly(link.getAttribute('aria-pressed') === 'true' ? '' : file.path);
    document.querySelector('main').scrollIntoView();
  }
  return link;
}

function turnLink(turn) {
  const last = turn.entries.findLast((entry) => entry.run)?.run;
  const result = last && el('span', `key ${verdictOf(last).tone}`);
  if (result) result.title = `Its last run ${verdictOf(last).words}`;
  return button('turn-link', () => goTo(turn.view), el('span', 'index', `${turn.number}`), el('span', 'name', firstLine(promptOf(turn))), result);
}

function contents(files) {
  const MOST_FILES = 300;
  const more = files.length > MOST_FILES && el('p', 'note', `and ${number(files.length - MOST_FILES)} more`);
  const list = (title, links) => [el('h2', '', title), el('div', '', ...links)];
  return el('nav', '', list('Turns', run.turns.map(turnLink)), files.length > 0 && list('Files', [...files.slice(0, MOST_FILES).map(fileLink), more]));
}
