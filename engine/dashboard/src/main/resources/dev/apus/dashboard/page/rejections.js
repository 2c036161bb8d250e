// The list of rejected rows. It stands still while it is being read, since newer rows push older ones out.

import { byId, html, redraw } from './dom.js';
import * as format from './format.js';
import { nameOf } from './kinds.js';

let latest = [];
let shown = [];

export function enableRejections() {
  byId('newer').addEventListener('click', () => {
    if (hasSelection()) getSelection().removeAllRanges();
    for (const element of scrolled()) element.scrollTop = 0;
    showRejections(latest);
  });
}

export function showRejections(rejections) {
  latest = rejections;
  if (scrolled().length === 0 && !hasSelection()) {
    shown = latest;
    redraw(byId('rejections'), shown, draw);
  }
  byId('newer').hidden = JSON.stringify(shown) === JSON.stringify(latest);
}

const scrolled = () => [...byId('rejections').querySelectorAll('ol, code')].filter((element) => element.scrollTop > 0);
const hasSelection = () => !getSelection().isCollapsed && byId('rejections').contains(getSelection().anchorNode);

const draw = (rejections) =>
  [rejections.length > 0 ? html('ol', '', ...rejections.map(drawRow)) : html('p', 'aside', 'None since the job was started.')];

const drawRow = ({ time, step, partition, offset, reason, text }) =>
  html('li', '',
    html('span', 'aside', format.time(time)),
    html('span', 'origin', nameOf(step), partition && html('span', 'users aside', `${partition}:${offset}`)),
    html('span', 'users reason', reason),
    html('code', 'users', text));
