// What a status means, in plain words: that the job is healthy, or what holds it back and what to do.

import * as format from './format.js';

/** At least one, the gravest first. A finding has a tone, a lead, and the rest of its words. */
export function findingsOf(status) {
  if (status.ending) return [endingOf(status), ...(status.blocked ?? []).map(blockedOf)];
  if (!status.steps) return [finding('', 'The job is starting.', 'It may be joining its cluster, or rescaling its state.')];
  const stops = [...status.stalls.map(stallOf), ...status.outages.map(outageOf)];
  const needs = status.notices.map((notice) => warning('The job needs attention.', notice));
  if (status.health === 'stale') return [...stops, ...needs, STALE];
  const all = [
    ...stops,
    ...needs,
    ...status.blocked.map(blockedOf),
    // One that is blocked is quiet too, and an idle time-out would only hide that.
    ...status.quiet.filter((quiet) => !status.blocked.some((blocked) => isSame(quiet, blocked))).map(quietOf),
    ...(LOSSES[status.flow] ?? []),
    // Steps also wait behind a hung call or an outage, which no step could be faster than.
    ...(stops.length === 0 && status.slowSteps.length > 0 ? [slowOf(status)] : []),
  ];
  const rest = status.flow === 'NO_INPUT' ? 'It has read all that is there, and waits for new input.' : '';
  return all.length > 0 ? all : [finding('good', 'The job is healthy.', rest)];
}

const finding = (tone, lead, rest) => ({ tone, lead, rest });
const warning = (lead, rest) => finding('warning', lead, rest);
const isSame = (one, other) => one.source === other.source && one.partition === other.partition;

/** Users' messages need not end as sentences do. */
const sentence = (text) => (/[.!?]$/.test(text) ? text : `${text}.`);

const STALE = warning("These figures are old, because the job's coordinator does not report.",
  "Check the journal's database and the network between the nodes. The job goes on by itself once they are back.");

const LOSSES = {
  ALL_REJECTED: [warning('Nothing comes out, because the rows that are read are rejected.',
    'Their reasons are under "Rejected rows". Correct the input, or how it is read.')],
  ALL_LATE: [warning('Nothing comes out, because the rows that are read are too late.',
    'Look for a row with a time far ahead of the others, or let the watermarks allow a longer delay.')],
};

function endingOf({ ending: { outcome, cause, time }, steps }) {
  const at = format.time(time);
  switch (outcome) {
    case 'FINISHED':
      return finding('good', `The job finished at ${at}.`, 'It has read all its input, and committed all its results.');
    case 'DRAINED':
      return finding('', `The job was stopped at ${at}.`, 'All that it read is committed. Start it again to continue.');
    case 'HANDED_OVER':
      return finding('', `This node left the job at ${at}.`, 'The job goes on on the other nodes. Open the dashboard of one of them.');
    default:
      return finding('danger', steps ? `The job failed at ${at}.` : `The job could not start at ${at}.`, cause);
  }
}

const stallOf = (stall) =>
  warning('A call that does not return holds the job back.',
    `${sentence(stall)} Check what it waits for and give it a time-out, or restart the process.`);

const outageOf = (outage) =>
  warning('The job is waiting for another system.', `${sentence(outage)} Bring that back, and the job goes on by itself.`);

const blockedOf = ({ source, partition, since, reason }) =>
  warning(`${partition} of source '${source}' has been stuck since ${format.time(since)}.`, reason);

const quietOf = ({ source, partition, since }) =>
  warning(`Windows and timers wait for ${partition} of source '${source}', which has been quiet since ${format.time(since)}.`,
    'Check what writes to it. To go on without it, set an idle time-out with --idle or Watermarks.idleAfter.');

function slowOf({ slowSteps, steps }) {
  const quoted = (names, joint) => names.map((name) => `'${name}'`).join(joint);
  const fused = steps.filter(({ name, runsIn, recordsIn }) =>
    slowSteps.includes(runsIn) && !slowSteps.includes(name) && recordsIn > 0);
  const others = fused.length > 0 ? `, or ${quoted(fused.map((step) => step.name), ' or ')}, which it also runs` : '';
  return warning(`A slow step holds the job back: ${quoted(slowSteps, ' or ')}${others}.`,
    'If the job must be faster, speed that step up or raise its parallelism.');
}
