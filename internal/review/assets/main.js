
// Moving about, the keys, and putting the page together.

function goTo(view) {
  if (!view) return;
  if (view.closest('[hidden]')) showOnly('');
  const entry = entryOfView.get(view);
  if (entry?.step && isAgents(entry) && !entry.files) setOpen(entry, true);
  view.focus({ preventScroll: true });
  view.scrollIntoView({ block: 'start' });
}

// move goes to the next or the previous of some elements, counting from the focus.
function move(selector, direction) {
  const all = [...document.querySelectorAll(selector)].filter((view) => !view.closest('[hidden]'));
  const here = document.activeElement.closest(selector) ?? document.activeElement;
  const isAfter = (view) => here.compareDocumentPosition(view) & Node.DOCUMENT_POSITION_FOLLOWING;
  goTo(direction > 0 ? all.find(isAfter) : all.findLast((view) => view !== here && !isAfter(view)));
}

function tickFocused() {
  document.activeElement.closest('.stop, .turn')?.querySelector(':scope > :first-child .tick')?.click();
}

function openFocused() {
  const entry = entryOfView.get(document.activeElement.closest('.step'));
  if (!entry) return;
  setOpen(entry, !isOpen(entry));
  entry.view.focus();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

function showKeys() {
  document.querySelector('dialog').showModal();
}

const KEYS = [
  ['j', 'Next step, hunk or run', () => move('.stop', 1)],
  ['k', 'Previous step, hunk or run', () => move('.stop', -1)],
  ['n', 'Next turn', () => move('.turn', 1)],
  ['p', 'Previous turn', () => move('.turn', -1)],
  ['r', 'Next red run', () => move('.event.red', 1)],
  ['o', 'Open or close the step', openFocused],
  ['x', 'Tick or untick it', tickFocused],
  ['c', 'Copy the undo command', () => ticked.size > 0 && document.getElementById('copy').click()],
  ['t', 'Light or dark', switchTheme],
  ['?', 'These keys', showKeys],
];

function keysDialog() {
  const list = el('dl', '', KEYS.flatMap(([key, purpose]) => [el('dt', '', el('kbd', '', key)), el('dd', '', purpose)]));
  const dialog = el('dialog', '', el('h2', '', 'Keys'), list, button('', () => dialog.close(), 'Close'));
  return dialog;
}

addEventListener('keydown', (event) => {
  const action = KEYS.find(([key]) => key === event.key)?.[2];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

function hint() {
  if (entries.some(canUndo)) return 'Tick the steps or hunks that you do not want. The page changes nothing: it gives you the `coco undo` command to run.';
  if (entries.some((entry) => entry.step && !entry.step.id)) return 'These edits are as the transcript gives them. coco has no history of them, so they cannot be undone from here.';
  return '';
}

addEventListener('DOMContentLoaded', () => {
  const files = changedFiles();
  const turns = el('main', '', hint() && el('p', 'hint', withCommands(hint())), run.turns.map(turnView));
  const glance = el('section', 'glance', figures(files), timeline(), worthALook());
  document.title = `${run.title} · coco review`;
  document.body.append(el('div', 'page', heading(), glance, el('div', 'columns', contents(files), turns)), undoBar(), keysDialog());
  keepTicksInAddress();
  openSteps();
});
