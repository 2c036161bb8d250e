import * as format from './format.js';

// What a sample holds for each step, in the order of StepSample.inPageOrder. A chart reaches at least
// up to `floor`, so that noise near zero does not look like a storm. Inner ones are among the details.
export const FIGURES = [
  {
    id: 'rate', title: 'Rate', floor: 1, text: (value) => `${format.count(value)}/s`,
    help: 'Records that a source reads, a sink commits, or another step is sent',
  },
  {
    id: 'back-pressure', title: 'Back-pressure', floor: 1, text: format.percent, isHigh: (share) => share >= 0.5,
    help: 'The share of the time that its worst subtask waits for later steps',
  },
  {
    id: 'unacknowledged', title: 'Unacked batches in lanes', isInner: true, floor: 8, text: format.count,
    help: 'Batches that their receivers have not made durable yet',
  },
  {
    id: 'watermark-lag', title: 'Watermark lag', floor: 1000, text: format.millis,
    help: 'How far its watermark is behind the clock',
  },
  {
    id: 'commit-latency', title: 'Commit latency of epochs', isInner: true, floor: 10, text: format.millis,
    help: 'The mean time that a write to its ledger takes to become durable',
  },
  {
    id: 'journal', title: 'Journal', isInner: true, floor: 1000, text: (value) => `${format.bytes(value)}/s`,
    help: 'Bytes written to its ledgers, before compression and cleaning',
  },
  {
    id: 'state', title: 'State size', floor: 1000, text: format.bytes,
    help: 'An estimate of the heap that its state would take if none were on disk',
  },
  { id: 'live-keys', title: 'Live keys', isInner: true, floor: 1, text: format.count, help: 'Keys that have an actor' },
].map((figure, index) => ({ ...figure, index }));

export const [RATE, BACK_PRESSURE] = FIGURES;

export const valueOf = (figure, sample, stepIndex) => sample?.steps[stepIndex]?.[figure.index] ?? null;
export const textOf = (figure, value) => (value === null ? format.NOTHING : figure.text(value));
