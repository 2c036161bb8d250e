// A table of steps. Pointing at a chart shows all its figures as they were at that time.

import { Chart } from './chart.js';
import { byId, html, setText } from './dom.js';
import { RATE, textOf, valueOf } from './figures.js';
import * as format from './format.js';
import { badgeOf, isFused, nameOf, styleOf } from './kinds.js';

const LEAST_SPAN_MILLIS = 30_000;

const TOTALS = {
  rate: (step) => format.count(step.recordsIn),
  'commit-latency': (step) => format.plural(step.commits, 'commit'),
  journal: (step) => format.bytes(step.journalBytes),
};

export class StepTable {
  #place;
  #figures;
  #cells = [];
  #samples = [];
  #spanMillis = LEAST_SPAN_MILLIS;
  #pointedAt = null;

  /** Its place has the ids of the `table` and of its `caption`, and the prefix of those of its `rows`. */
  constructor(place, figures, steps) {
    this.#place = place;
    this.#figures = figures;
    const hasRow = (step) => !isFused(step) || figures.includes(RATE);
    const titles = figures.map(({ title, help }) => Object.assign(html('th', '', title), { title: help }));
    const bodies = steps.filter((step) => !isFused(step)).map((host) =>
      html('tbody', styleOf(host.kind),
        ...steps.filter((step) => step.runsIn === host.name && hasRow(step))
          .map((step) => this.#rowOf(step, steps.indexOf(step)))));
    byId(place.table).replaceChildren(html('thead', '', html('tr', '', html('th', '', 'Step'), ...titles)), ...bodies);
  }

  show(steps, samples) {
    this.#samples = samples;
    this.#spanMillis = Math.max(LEAST_SPAN_MILLIS, (samples.at(-1)?.time ?? 0) - (samples[0]?.time ?? 0));
    for (const { element, figure, index, chart, total } of this.#cells) {
      const points = samples.map((sample) => [this.#placeOf(sample), valueOf(figure, sample, index)]);
      chart.draw(points, figure.floor);
      element.classList.toggle('is-idle', points.every(([, value]) => !value));
      setText(total, TOTALS[figure.id]?.(steps[index]) ?? '');
    }
    this.#showValues();
  }

  #showValues() {
    const distance = (sample) => Math.abs(this.#placeOf(sample) - this.#pointedAt);
    const past = this.#pointedAt === null ? undefined : [...this.#samples].sort((a, b) => distance(a) - distance(b))[0];
    for (const { element, figure, index, chart, value } of this.#cells) {
      const number = valueOf(figure, past ?? this.#samples.at(-1), index);
      setText(value, textOf(figure, number));
      element.classList.toggle('is-high', Boolean(figure.isHigh?.(number)));
      chart.mark(past && this.#placeOf(past));
    }
    byId(this.#place.table).classList.toggle('is-past', Boolean(past));
    const seconds = Math.round(this.#spanMillis / 1000);
    const span = seconds < 120 ? `${seconds} seconds` : `${Math.round(seconds / 60)} minutes`;
    setText(byId(this.#place.caption), past ? `At ${format.time(past.time)}` : `Charts span ${span}`);
  }

  #placeOf(sample) {
    return 1 - (this.#samples.at(-1).time - sample.time) / this.#spanMillis;
  }

  #rowOf(step, index) {
    const title = html('th', '', nameOf(step.name),
      html('span', 'about', badgeOf(step.kind), isFused(step) ? 'fused' : `×${step.parallelism}`));
    title.scope = 'row';
    const cells = (isFused(step) ? [RATE] : this.#figures).map((figure) => this.#cellOf(figure, index));
    if (isFused(step)) {
      const note = html('td', 'note', 'Its other figures are part of those of ', nameOf(step.runsIn), '.');
      note.colSpan = this.#figures.length - 1;
      cells.push(note);
    }
    const row = html('tr', isFused(step) ? 'is-fused' : '', title, ...cells);
    row.id = this.#place.rows + step.name;
    return row;
  }

  #cellOf(figure, index) {
    const [value, total, chart] = [html('span', 'value'), html('span', 'total'), new Chart()];
    total.title = "Over the job's life";
    const element = html('td', figure.id, html('span', 'numbers', value, total), chart.element);
    element.dataset.title = figure.title;
    const pointAt = (place) => {
      this.#pointedAt = place;
      this.#showValues();
    };
    chart.element.addEventListener('pointermove', (event) => {
      const { left, width } = chart.element.getBoundingClientRect();
      pointAt((event.clientX - left) / width);
    });
    chart.element.addEventListener('pointerleave', () => pointAt(null));
    this.#cells.push({ element, figure, index, value, total, chart });
    return element;
  }
}
