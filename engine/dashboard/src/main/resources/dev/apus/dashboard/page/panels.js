// The job's totals, its nodes, their claims and its last failure.

import { byId, html, redraw } from './dom.js';
import { RATE, textOf, valueOf } from './figures.js';
import * as format from './format.js';
import { nameOf } from './kinds.js';

export function showPanels(status, sample) {
  redraw(byId('totals'), totalsOf(status, sample), (totals) => totals.map(drawTotal));
  byId('cluster').hidden = status.nodes.length === 0;
  redraw(byId('nodes'), status.nodes, (nodes) => nodes.map(drawNode));
  redraw(byId('claims'), claimsOf(status.steps), (nodes) => orElse(nodes.map(drawClaims), 'No subtask has begun.'));
  redraw(byId('failure'), status.failure, drawFailure);
}

function totalsOf(status, sample) {
  const rates = status.steps.flatMap((step, index) => (step.kind === 'SOURCE' ? [valueOf(RATE, sample, index)] : []));
  const totals = [
    ['Input rate', textOf(RATE, rates.includes(null) ? null : sum(rates))],
    ['Read', format.exact(status.read)],
    ['Committed results', format.exact(status.results)],
    ['Rejected', format.exact(status.rejected)],
    ['Late', format.exact(status.late)],
    ['Restarts', format.exact(status.restarts)],
  ];
  return status.progress === undefined ? totals : [...totals, ['Input read', format.percent(status.progress)]];
}

const drawTotal = ([title, value]) => html('div', '', html('dt', '', title), html('dd', '', value));

const drawNode = ({ address, build, isHosting }) =>
  html('li', '',
    html('code', '', address),
    html('span', 'users build', build),
    html('span', isHosting ? 'aside' : 'aside is-waiting', isHosting ? 'runs the job' : 'stands by'));

/** [address, [[step, indices of its subtasks there]]], by address. */
function claimsOf(steps) {
  const addresses = new Set(steps.flatMap((step) => step.subtasks.map((subtask) => subtask.node)));
  return [...addresses].sort().map((address) => [
    address,
    steps
      .map((step) => [step.name, step.subtasks.filter(({ node }) => node === address).map(({ index }) => index)])
      .filter(([, indices]) => indices.length > 0),
  ]);
}

function drawClaims([address, steps]) {
  const subtasks = sum(steps.map(([, indices]) => indices.length));
  return html('div', 'node',
    html('p', '', html('code', '', address), html('span', 'aside', format.plural(subtasks, 'subtask'))),
    html('ul', '', ...steps.map(([name, indices]) => html('li', '', nameOf(name), html('span', 'aside', ranges(indices))))));
}

/** Rising numbers as "0–3, 7". */
function ranges(numbers) {
  const runs = [];
  for (const number of numbers) {
    if (runs.at(-1)?.last === number - 1) runs.at(-1).last = number;
    else runs.push({ first: number, last: number });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}–${last}`)).join(', ');
}

function drawFailure(failure) {
  return failure
    ? [html('p', 'aside', format.time(failure.time)), html('p', 'users', failure.message)]
    : orElse([], 'None since the job was started.');
}

const orElse = (elements, sentence) => (elements.length > 0 ? elements : [html('p', 'aside', sentence)]);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
