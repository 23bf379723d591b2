'use strict';

// el makes an element. A string among its children becomes a text node, never markup.
function el(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children.flat().filter(Boolean));
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function button(classes, onClick, ...children) {
  const element = el('button', classes, ...children);
  element.type = 'button';
  element.addEventListener('click', onClick);
  return element;
}

const numbers = new Intl.NumberFormat('en');
const clocks = new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit' });
const dates = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });

const number = (n) => numbers.format(n);
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
const clock = (time) => (time ? clocks.format(new Date(time)) : '');
const firstLine = (words) => words.trim().split('\n', 1)[0];

function lineCounts({ added, removed }) {
  return el('span', 'counts', added > 0 && el('span', 'plus', `+${number(added)}`), removed > 0 && el('span', 'minus', `−${number(removed)}`));
}

// withCommands shows what one of coco's own sentences has in backquotes as code.
function withCommands(sentence) {
  return sentence.split('`').map((part, at) => (at % 2 ? el('code', '', part) : part));
}

// The run, with what several parts of the page ask of it.
const run = JSON.parse(document.getElementById('run').textContent);
run.turns ??= [];
for (const turn of run.turns) {
  turn.entries ??= [];
  turn.readings ??= [];
  for (const entry of turn.entries) {
    entry.turn = turn;
    if (entry.step) entry.step.files ??= [];
  }
}
const entries = run.turns.flatMap((turn) => turn.entries);
// How a run is shown, by its `passed`. Null is a run whose result the command hid.
const VERDICTS = new Map([
  [true, { tone: 'green', label: 'Passed', words: 'passed' }],
  [false, { tone: 'red', label: 'Failed', words: 'failed' }],
  [null, { tone: 'unproved', label: 'Showed no failure', words: 'showed no failure' }],
]);
const verdictOf = ({ passed }) => VERDICTS.get(passed);
const hasFailed = ({ passed }) => passed === false;
const isAgents = (entry) => entry.step?.by === 'agent';
const stands = (entry) => isAgents(entry) && !entry.step.undoneBy;
const canUndo = (entry) => stands(entry) && Boolean(entry.step.id);

function sumLines(steps) {
  const sum = { added: 0, removed: 0 };
  for (const { step } of steps) {
    sum.added += step.added;
    sum.removed += step.removed;
  }
  return sum;
}
