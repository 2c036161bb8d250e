// Asks the server for the job's figures each second, and says how far they can be trusted.

import { byId, html, redraw, setText } from './dom.js';
import { FIGURES } from './figures.js';
import { findingsOf } from './findings.js';
import * as format from './format.js';
import { drawLegend, Graph } from './graph.js';
import { enableLookUp } from './look-up.js';
import { showPanels } from './panels.js';
import { enableRejections, showRejections } from './rejections.js';
import { ask, Refusal } from './server.js';
import { StepTable } from './steps.js';

const INTERVAL_MILLIS = 1000;
const TIME_LIMIT_MILLIS = 5000;

/** By this the server knows whether each open page has heard how the job ended. */
const PAGE = Math.random().toString(36).slice(2);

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
let tables = [];
let last;

/** Returns whether the server paces the page, which then needs no timer. */
async function refresh() {
  let status;
  try {
    status = await ask('status', { after: cursor, page: PAGE }, TIME_LIMIT_MILLIS);
  } catch (error) {
    showSilence(error);
    return false;
  }
  last = { status, time: Date.now() };
  const hasSteps = status.steps?.length > 0;
  document.querySelector('main').hidden = !hasSteps;
  setText(byId('job'), status.job ?? '');
  showHealth(status.health, findingsOf(status));
  if (hasSteps) showFigures(status);
  return status.isPaced;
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
    tables = [
      new StepTable({ table: 'steps', caption: 'span', rows: 'step-' }, FIGURES.filter((one) => !one.isInner), steps),
      new StepTable({ table: 'inner-steps', caption: 'inner-span', rows: 'inner-step-' }, FIGURES.filter((one) => one.isInner), steps),
    ];
  }
  graph.show(samples.at(-1));
  for (const table of tables) table.show(steps, samples);
  showPanels(status, samples.at(-1));
  showRejections(status.rejections);
}

function showHealth(health, [verdict, ...others]) {
  document.body.dataset.health = health;
  setText(byId('health'), WORDS[health]);
  document.title = [byId('job').textContent, WORDS[health], 'Apus'].filter(Boolean).join(' · ');

  const wordsOf = ({ lead, rest }) => [html('b', 'users', lead), ...(rest ? [html('span', 'users', ` ${rest}`)] : [])];
  byId('banner').hidden = false;
  byId('banner').className = `notice ${verdict.tone}`;
  redraw(byId('verdict'), verdict, wordsOf);
  redraw(byId('notices'), others, () => others.map((other) => html('li', '', ...wordsOf(other))));
  setText(byId('backup'), last?.status.steps ? backupOf(last) : '');
}

/** The age is by the server's clock, which the reader's may differ from. */
function backupOf({ status: { lastBackup, now }, time }) {
  return lastBackup === undefined ? 'No backup' : `Last backup ${format.ago(now - lastBackup + Date.now() - time)}`;
}

/** How a job has ended stays true when its process has gone. */
function showSilence(error) {
  if (last?.status.ending) {
    const note = { lead: '', rest: 'The dashboard has closed. These are the last figures, and the page follows the next run by itself.' };
    showHealth(last.status.health, [...findingsOf(last.status), note]);
    return;
  }
  const since = last
    ? `The page shows what it last heard, at ${format.time(last.time)} (${last.status.health}), and keeps trying.`
    : 'The page keeps trying.';
  const [lead, why] = error instanceof Refusal
    ? ['The server gives no figures.', error.message]
    : ['The server does not answer.', 'Check whether its process was killed, or cannot be reached.'];
  showHealth('gone', [{ tone: 'danger', lead, rest: `${why} ${since}` }]);
}

async function keepRefreshing() {
  let isPaced = false;
  try {
    isPaced = await refresh();
  } finally {
    if (isPaced) keepRefreshing();
    else setTimeout(keepRefreshing, INTERVAL_MILLIS);
  }
}

drawLegend();
enableLookUp();
enableRejections();
addEventListener('resize', () => graph?.layOut());
keepRefreshing();
