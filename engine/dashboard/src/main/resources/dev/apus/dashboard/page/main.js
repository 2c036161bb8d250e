// Asks the server for the job's figures each second, and says how far they can be trusted.

import { byId, html, redraw, setText } from './dom.js';
import * as format from './format.js';
import { drawLegend, Graph } from './graph.js';
import { enableLookUp } from './look-up.js';
import { showPanels } from './panels.js';
import { ask, Refusal } from './server.js';
import { StepTable } from './steps.js';

const INTERVAL_MILLIS = 1000;
const TIME_LIMIT_MILLIS = 5000;

const WORDS = {
  starting: 'Starting',
  running: 'Running',
  waiting: 'Waiting',
  stalled: 'Stalled',
  stale: 'Stale',
  finished: 'Finished',
  stopped: 'Stopped',
  failed: 'Failed',
  gone: 'No connection',
};

let cursor = '';
let samples = [];
let plan = '';
let graph;
let table;
let lastAnswer;

async function refresh() {
  let status;
  try {
    status = await ask('status', { after: cursor }, TIME_LIMIT_MILLIS);
  } catch (error) {
    showHealth('gone', [goneNotice(error)]);
    return;
  }
  lastAnswer = { time: Date.now(), health: status.health };
  document.querySelector('main').hidden = !status.steps;
  setText(byId('job'), status.job ?? '');
  showHealth(status.health, noticesOf(status));
  if (status.steps) showFigures(status);
}

function showFigures(status) {
  const { history, steps } = status;
  samples = [...(history.isWhole ? [] : samples), ...history.samples].slice(-history.capacity);
  cursor = history.cursor;

  const present = JSON.stringify(
    steps.map(({ name, kind, runsIn, parallelism, inputs }) => [name, kind, runsIn, parallelism, inputs]));
  if (present !== plan) {
    plan = present;
    graph = new Graph(steps);
    table = new StepTable(steps);
  }
  graph.show(samples.at(-1));
  table.show(steps, samples);
  showPanels(status, samples.at(-1));
}

/** Notices are [style, lead, detail]. */
function showHealth(health, notices) {
  document.body.dataset.health = health;
  setText(byId('health'), WORDS[health]);
  document.title = [byId('job').textContent, WORDS[health], 'Apus'].filter(Boolean).join(' · ');
  redraw(byId('notices'), notices, () =>
    notices.map(([style, lead, detail]) =>
      html('p', `notice ${style}`, html('b', '', lead), ' ', html('span', 'users', detail))));
}

function noticesOf({ health, outages, stalls, failure }) {
  switch (health) {
    case 'starting':
      return [['', 'The job is starting.', 'It may be joining its cluster, or rescaling its state.']];
    case 'stale':
      return [['warning', 'These figures are old.', "The job's coordinator cannot be reached, or waits for its journal."]];
    case 'failed':
      return [['danger', 'The job has failed.', failure?.message]];
    case 'stalled':
      return stalls.map((stall) => ['warning', 'A step does not return.', stall]);
    case 'waiting':
      return outages.map((outage) => ['warning', 'Waiting for another system.', outage]);
    default:
      return [];
  }
}

function goneNotice(error) {
  const since = lastAnswer
    ? `The page shows what it last heard, at ${format.time(lastAnswer.time)} (${lastAnswer.health}), and keeps trying.`
    : 'The page keeps trying.';
  return error instanceof Refusal
    ? ['danger', 'The server gives no figures.', `${error.message} ${since}`]
    : ['danger', 'The server does not answer.', `Its process may have ended. ${since}`];
}

async function keepRefreshing() {
  try {
    await refresh();
  } finally {
    setTimeout(keepRefreshing, INTERVAL_MILLIS);
  }
}

drawLegend();
enableLookUp();
addEventListener('resize', () => graph?.layOut());
keepRefreshing();
