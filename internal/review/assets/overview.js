
// The run at a glance: its heading, its figures and what is worth a look.

const STANDING_TONES = { 'stopped on red': 'red', 'cut off': 'red', asking: 'amber', gone: 'amber', interrupted: 'amber' };

function timeSpan() {
  if (!run.started) return '';
  const [from, to] = [run.started, run.ended].map((time) => dates.format(new Date(time)));
  const end = from === to ? clock(run.ended) : `${to}, ${clock(run.ended)}`;
  return `${from}, ${clock(run.started)} to ${end}`;
}

function heading() {
  const tools = el('span', 'tools', button('quiet', showKeys, 'Keys'), button('quiet', switchTheme, 'Theme'));
  const facts = [run.agent, timeSpan(), run.session && `session ${run.session}`].filter(Boolean);
  return el('header', 'top',
    el('p', 'brand', el('b', '', 'coco review'), run.project && el('span', '', run.project), tools),
    el('h1', '', run.title || 'A session with no prompt'),
    el('p', 'meta', el('span', `pill ${STANDING_TONES[run.standing] ?? ''}`, run.standing), facts.map((fact) => el('span', '', fact))));
}

// changedFiles sums the agent's standing steps up by file.
function changedFiles() {
  const files = new Map();
  for (const entry of entries.filter(stands)) {
    for (const file of entry.step.files) {
      const sum = files.get(file.path) ?? files.get(file.from) ?? { added: 0, removed: 0, status: file.status };
      files.delete(file.from);
      files.set(file.path, { path: file.path, added: sum.added + file.added, removed: sum.removed + file.removed, status: laterStatus(sum.status, file.status) });
    }
  }
  return [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function laterStatus(before, now) {
  if (now === 'deleted') return now;
  if (before === 'deleted') return 'edited';
  return now === 'renamed' && before !== 'added' ? now : before;
}

const figure = (label, value, detail, tone = '') => el('div', 'figure', el('dt', '', label), el('dd', tone, value), el('dd', 'detail', detail));

function testsFigure() {
  const runs = entries.filter((entry) => entry.run);
  const [check] = run.checks ?? [];
  if (!check) return figure('Tests', 'None run', 'no test or build');
  const reds = runs.filter((entry) => hasFailed(entry.run)).length;
  const tally = `${count(runs.length, 'run')}, ${number(reds)} red`;
  if (hasFailed(check)) return figure('Tests', 'Failing', tally, 'red');
  if (!check.passed) return figure('Tests', 'Unproved', verdictOf(check).words, 'amber');
  return check.changed_since ? figure('Tests', 'Passed', 'files changed since', 'amber') : figure('Tests', 'Passing', tally, 'green');
}

function contextFigure() {
  const compactions = count(entries.filter((entry) => entry.compaction).length, 'compaction');
  if (peakTokens === 0) return figure('Context peak', 'Unknown', compactions);
  const fits = run.window >= peakTokens;
  return figure('Context peak', fits ? `${Math.round((100 * peakTokens) / run.window)}%` : thousands(peakTokens), compactions);
}

function figures(files) {
  const steps = entries.filter(isAgents);
  const standing = steps.filter(stands);
  const calls = run.turns.reduce((sum, turn) => sum + turn.calls, 0);
  const commits = count(entries.filter((entry) => entry.commit).length, 'commit');
  return el('dl', 'figures',
    testsFigure(),
    figure('Files', number(files.length), lineCounts(sumLines(standing))),
    figure('Steps', number(steps.length), standing.length < steps.length ? `${number(steps.length - standing.length)}\u00a0undone, ${commits.replace(' ', '\u00a0')}` : commits),
    figure('Turns', number(run.turns.filter((turn) => turn.number > 0).length), count(calls, 'call')),
    contextFigure());
}

function worthALook() {
  const row = (tone, label, words, action) => el('li', '', el('b', tone, label), el('span', '', withCommands(words)), action);
  const show = (target) => target && button('link', () => goTo(target.view), `Turn ${(target.turn ?? target).number}`);
  const rows = [];
  for (const check of run.checks?.filter((check) => hasFailed(check) && !check.overtaken) ?? []) {
    const steps = stepsSinceGreen(check.name);
    const since = steps.length > 0 ? `last passed ${count(steps.length, 'step')} ago` : 'failed when it last ran';
    const tick = steps.length > 0 && button('link', () => tickSteps(steps, true), steps.length > 1 ? 'Tick those steps' : 'Tick that step');
    rows.push(row('red', 'Still red', `\`${check.name}\` ${since}.`, tick || show(entries.findLast((entry) => entry.run?.name === check.name))));
  }
  for (const entry of entries.filter((entry) => canUndo(entry) && entry.step.discards)) {
    const words = `\`${entry.step.summary.replaceAll('`', "'").slice(0, 80)}\` destroyed work that was not committed.`;
    rows.push(row('red', 'Discarded', words, show(entry)));
  }
  for (const fact of run.facts ?? []) {
    rows.push(row('amber', fact.label, fact.text, show(fact.turn && run.turns.find((turn) => turn.number === fact.turn))));
  }
  return rows.length > 0 && el('ul', 'facts', rows);
}
