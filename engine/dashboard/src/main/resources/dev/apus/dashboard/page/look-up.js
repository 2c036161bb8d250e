// The box that shows one key's state, keeps it up to date, and says how old it is.

import { byId, html, redraw, setText } from './dom.js';
import * as format from './format.js';
import { nameOf } from './kinds.js';
import { ask, Refusal } from './server.js';

const TIME_LIMIT_MILLIS = 12_000;
const TICK_MILLIS = 500;
const LEAST_PAUSE_MILLIS = 2000;
const OLD_MILLIS = 10_000;

/** A search takes the job's own time, so the pause after one is this many times as long. */
const PAUSE_FACTOR = 20;

/** The latest look-up: its key, when it is next due, and what it has found, when, or why not. */
let current;

export function enableLookUp() {
  byId('look-up').addEventListener('submit', (event) => {
    event.preventDefault();
    const key = byId('key').value;
    if (current?.key === key && current.isSearching) return;
    current = { key };
    search(current, 'look-up');
  });
  setInterval(() => {
    if (!current) return;
    if (!current.isSearching && !document.hidden && Date.now() >= current.dueAt) search(current, 'look-up-again');
    show(current);
  }, TICK_MILLIS);
}

async function search(lookUp, route) {
  const began = Date.now();
  lookUp.isSearching = true;
  show(current);
  try {
    const { rows, problem } = await ask(route, { key: lookUp.key }, TIME_LIMIT_MILLIS);
    Object.assign(lookUp, { problem }, rows && { rows, foundAt: Date.now() });
  } catch (error) {
    lookUp.problem = error instanceof Refusal ? error.message : 'The server did not answer.';
  }
  lookUp.isSearching = false;
  lookUp.dueAt = Date.now() + Math.max(LEAST_PAUSE_MILLIS, PAUSE_FACTOR * (Date.now() - began));
  show(current);
}

function show({ key, rows, foundAt, problem }) {
  redraw(byId('found'), [key, rows, rows ? '' : problem], () => {
    const quoted = html('q', 'users', key);
    if (!rows) return [problem ? html('p', 'users problem', problem) : html('p', 'aside', 'Looking…')];
    if (rows.length === 0) return [html('p', 'aside', 'No step has state for ', quoted, '.')];
    return [html('p', 'aside', quoted), html('dl', '', ...rows.map(drawRow))];
  });
  const age = Date.now() - foundAt;
  const why = problem ? ` It cannot be read again. ${problem}` : '';
  setText(byId('found-age'), rows ? `Read ${format.ago(age)}, at ${format.time(foundAt)}.${why}` : '');
  byId('found-age').classList.toggle('is-old', Boolean(problem) || age >= OLD_MILLIS);
}

const drawRow = ({ step, state, value }) =>
  html('div', '', html('dt', '', nameOf(step), html('span', 'aside', state)), html('dd', '', html('code', 'users', value)));
