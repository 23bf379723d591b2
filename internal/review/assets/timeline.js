
// The whole run on one axis. It counts calls, not minutes, so that a night's pause takes no room.

const CHART = { left: 66, top: 22, floor: 112, edits: 144, tests: 184, events: 211, height: 226, bar: 15 };
const TURN_MARGIN = 1;

const thousands = (tokens) => (tokens >= 1e6 ? `${+(tokens / 1e6).toFixed(1)}M` : `${Math.round(tokens / 1000)}k`);
const peakTokens = run.turns.flatMap((turn) => turn.readings).reduce((peak, { tokens }) => Math.max(peak, tokens), 0);

// axis gives the place of a turn's call, in pixels.
function axis(width) {
  const starts = new Map();
  let units = 0;
  for (const turn of run.turns) {
    starts.set(turn, units);
    units += turn.calls + 2 * TURN_MARGIN;
  }
  const unit = (width - CHART.left) / Math.max(units, 1);
  const x = (turn, call) => +(CHART.left + unit * (starts.get(turn) + TURN_MARGIN + Math.min(call, turn.calls + TURN_MARGIN))).toFixed(1);
  return { x, unit, of: (entry) => x(entry.turn, entry.call - 0.5) };
}

function turnBands({ x }) {
  const bands = [];
  const labels = [];
  let labelled = -Infinity;
  run.turns.forEach((turn, at) => {
    const from = x(turn, -TURN_MARGIN);
    const width = x(turn, Infinity) - from;
    if (at % 2 === 0) bands.push(svg('rect', { class: 'band', x: from, y: 0, width, height: CHART.height }));
    if (from - labelled < 32 || turn.number === 0) return;
    labelled = from;
    labels.push(svg('text', { x: from + 4, y: 14 }, width > 60 ? `Turn ${turn.number}` : `${turn.number}`));
  });
  return [...bands, ...labels];
}

function contextCurve(scale, width) {
  if (peakTokens === 0) {
    return [svg('text', { x: CHART.left + 8, y: (CHART.top + CHART.floor) / 2 + 4 }, 'No reading of the context is on record.')];
  }
  const most = Math.max(peakTokens, run.window);
  const y = (tokens) => +(CHART.floor - ((CHART.floor - CHART.top) * tokens) / most).toFixed(1);
  const points = run.turns.flatMap((turn) => turn.readings.map(({ call, tokens }) => [scale.x(turn, call), y(tokens)]));
  // The context grows bit by bit, but falls at once.
  const line = points.map(([x, level], at) => (level > points[at - 1]?.[1] ? `${x},${points[at - 1][1]}V${level}` : `${x},${level}`)).join('L');
  const limit = run.window || most;
  return [
    svg('path', { class: 'area', d: `M${points[0][0]},${CHART.floor}L${line}V${CHART.floor}Z` }),
    svg('path', { class: 'curve', d: `M${line}` }),
    svg('path', { class: 'limit', d: `M${CHART.left},${y(limit)}H${width}` }),
    svg('text', { class: 'label', x: CHART.left - 10, y: y(limit) + 4 }, thousands(limit)),
  ];
}

function editBars(scale) {
  const steps = entries.filter(isAgents);
  const most = Math.log1p(steps.reduce((top, { step }) => Math.max(top, step.added, step.removed), 1));
  const height = (lines) => (lines ? 2 + ((CHART.bar - 2) * Math.log1p(lines)) / most : 0);
  const bars = (classes, chosen, shape) =>
    svg('path', { class: classes, 'stroke-width': Math.max(1, Math.min(9, scale.unit * 0.7)), d: chosen.map((entry) => `M${scale.of(entry)},${shape(entry.step)}`).join('') });
  return [
    bars('bar chosen', steps.filter((entry) => ticked.has(entry)), () => `${CHART.edits - CHART.bar - 4}v${2 * CHART.bar + 8}`),
    bars('bar plus', steps, (step) => `${CHART.edits}v${-height(step.added)}`),
    bars('bar minus', steps, (step) => `${CHART.edits + 1}v${height(step.removed)}`),
    bars('bar blank', steps.filter(({ step }) => step.added + step.removed === 0), () => `${CHART.edits - 2}v5`),
  ];
}

// A pass is a disc, a failure a square and an unproved run a ring, so that colour is not the only sign.
function testMarks(scale, width) {
  const runs = entries.filter((entry) => entry.run);
  const size = runs.length * 14 > width ? 3 : 5;
  return [...VERDICTS].flatMap(([passed, { tone }]) => {
    let stretches = '';
    let marks = '';
    runs.forEach((entry, at) => {
      if (entry.run.passed !== passed) return;
      const x = scale.of(entry);
      stretches += `M${x},${CHART.tests}H${runs[at + 1] ? scale.of(runs[at + 1]) : width}`;
      marks += hasFailed(entry.run)
        ? `M${x - size},${CHART.tests - size}h${2 * size}v${2 * size}h${-2 * size}z`
        : `M${x - size},${CHART.tests}a${size},${size} 0 1 0 ${2 * size},0a${size},${size} 0 1 0 ${-2 * size},0`;
    });
    return [svg('path', { class: `stretch ${tone}`, d: stretches }), svg('path', { class: `mark ${tone}`, d: marks })];
  });
}

function eventMarks(scale) {
  const path = (kind, shape) => svg('path', { class: `mark ${kind}`, d: entries.filter((entry) => entry[kind]).map(shape).join('') });
  return [
    path('compaction', (entry) => `M${scale.x(entry.turn, entry.call)},${CHART.top}V${CHART.floor}`),
    path('commit', (entry) => `M${scale.of(entry)},${CHART.events - 6}l6,6l-6,6l-6,-6z`),
    path('notice', (entry) => `M${scale.of(entry)},${CHART.events - 6}l6,11h-12z`),
  ];
}

function laneOf(entry) {
  if (entry.step) return CHART.edits;
  if (entry.run) return CHART.tests;
  return entry.compaction ? (CHART.top + CHART.floor) / 2 : CHART.events;
}

function describe(entry) {
  if (entry.step) return `${entry.step.summary}  +${entry.step.added} −${entry.step.removed}`;
  if (entry.run) return `${entry.run.name} ${verdictOf(entry.run).words}`;
  if (entry.commit) return `Commit ${entry.commit.id} ${entry.commit.subject}`;
  return entry.notice ? entry.notice.text : 'The context was compacted';
}

function timeline() {
  const chart = svg('svg', { height: CHART.height, role: 'img', 'aria-label': 'The context, edits, test runs, commits and notices over the run' });
  const tip = el('div', 'tip');
  tip.hidden = true;
  const legend = [['green', 'passed'], ['red', 'failed'], ['commit', 'commit'], ['notice', 'notice'], ['compaction', 'compaction']];
  const view = el('figure', 'timeline', chart, tip, el('figcaption', '', legend.map(([kind, name]) => el('span', `key ${kind}`, name))));
  let scale;

  function draw() {
    const width = chart.getBoundingClientRect().width;
    scale = axis(width);
    const lanes = [['Context', (CHART.top + CHART.floor) / 2 + 6], ['Edits', CHART.edits], ['Tests', CHART.tests], ['Events', CHART.events]];
    chart.replaceChildren(
      ...turnBands(scale),
      ...lanes.map(([name, y]) => svg('text', { class: 'label lane', x: CHART.left - 10, y: y + 4 }, name)),
      svg('path', { class: 'rule', d: `M${CHART.left},${CHART.floor + 0.5}H${width}M${CHART.left},${CHART.edits + 0.5}H${width}` }),
      ...contextCurve(scale, width), ...editBars(scale), ...testMarks(scale, width), ...eventMarks(scale),
    );
  }

  // pointedAt is the nearest mark, or else the turn under the pointer.
  function pointedAt(event) {
    const box = chart.getBoundingClientRect();
    const x = event.clientX - box.left;
    let nearest = { distance: 20, x, y: event.clientY - box.top };
    for (const entry of entries) {
      const distance = Math.hypot(scale.of(entry) - x, laneOf(entry) - nearest.y);
      if (distance < nearest.distance && (!entry.step || isAgents(entry))) nearest = { ...nearest, distance, entry };
    }
    return { ...nearest, turn: nearest.entry?.turn ?? run.turns.find((turn) => x < scale.x(turn, Infinity)) };
  }

  chart.addEventListener('pointermove', (event) => {
    const { entry, turn, x, y } = pointedAt(event);
    tip.hidden = !turn;
    if (!turn) return;
    const reading = turn.readings.findLast(({ call }) => scale.x(turn, call) <= x) ?? turn.readings[0];
    const where = [`Turn ${turn.number}`, clock((entry ?? turn).time), reading && `${number(reading.tokens)} tokens`];
    tip.replaceChildren(el('small', '', where.filter(Boolean).join(' · ')), el('span', '', entry ? describe(entry) : firstLine(turn.prompt)));
    tip.style.left = `${Math.max(0, Math.min(x, view.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y + 32}px`;
  });
  chart.addEventListener('pointerleave', () => (tip.hidden = true));
  chart.addEventListener('click', (event) => {
    const { entry, turn } = pointedAt(event);
    if (turn) goTo((entry ?? turn).view);
  });
  new ResizeObserver(draw).observe(view);
  tickListeners.push(draw);
  return view;
}
