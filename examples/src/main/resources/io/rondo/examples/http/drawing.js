// Draws the ring, a lookup and a token group. Angles are turns, clockwise from the top.

const RADIUS = 190;
const TALLEST_BAR = 36;
const MOST_LABELS = 32;
const GROUP_RADIUS = 42;
const MOST_SEAT_LABELS = 8;
const CIRCLING_MILLIS = 2000;

/** Strings among the children become text nodes, so nothing is ever parsed as markup. */
function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const turnOf = id => parseInt(id.slice(0, 12), 16) / 2 ** 48;
const ahead = (from, to) => (to - from + 2) % 1;
const point = (turn, radius) =>
  [radius * Math.sin(2 * Math.PI * turn), -radius * Math.cos(2 * Math.PI * turn)];

function dot(turn, radius, r, attributes = {}) {
  const [cx, cy] = point(turn, radius);
  return svg('circle', {cx, cy, r, ...attributes});
}

/** Centres text past `radius`, further out at the sides, where its width is in the way. */
function label(turn, radius, room, text) {
  const [x, y] = point(turn, radius + room * Math.abs(Math.sin(2 * Math.PI * turn)));
  return svg('text', {x, y}, text);
}

/**
 * Returns the angle at which to draw any id or position. Ids are random, so some nearly coincide:
 * each gap between members gets an equal part of the circle first, and the rest by its true size.
 */
export function layOut(ids) {
  const turns = ids.map(turnOf);
  const even = Math.min(0.85, 0.03 * ids.length);
  return id => {
    const turn = turnOf(id);
    const before = (turns.findLastIndex(each => each <= turn) + turns.length) % turns.length;
    const gap = ahead(turns[before], turns[(before + 1) % turns.length]) || 1;
    const rank = before + ahead(turns[before], turn) / gap;
    return (turns[0] + even * rank / turns.length + (1 - even) * ahead(turns[0], turn)) % 1;
  };
}

/** A curve between two members, which dips further inward the further apart they are. */
function chord(from, to) {
  const apart = ahead(from, to) > 0.5 ? -ahead(to, from) : ahead(from, to);
  const depth = Math.max(0, 0.72 - 1.7 * Math.abs(apart));
  const [start, pull, end] =
    [point(from, RADIUS), point(from + apart / 2, RADIUS * depth), point(to, RADIUS)];
  const middle = [0, 1].map(axis => (start[axis] + 2 * pull[axis] + end[axis]) / 4);
  return {d: `M${start}Q${pull} ${end}`, middle};
}

function arc(from, to) {
  const large = ahead(from, to) > 0.5 ? 1 : 0;
  return `M${point(from, RADIUS)}A${RADIUS} ${RADIUS} 0 ${large} 1 ${point(to, RADIUS)}`;
}

export function drawRing(survey, angleOf, chosen) {
  const {ids, ties} = survey;
  const members = new Map(survey.members.map(member => [member.id, member]));
  const fullest = Math.max(1, ...survey.members.map(member => member.entries ?? 0));
  const size = Math.max(2.5, Math.min(8, 220 / ids.length));
  const linksOf = (id, kind) => (ties[id]?.longLinks ?? []).map(to =>
    svg('path', {class: kind, d: chord(angleOf(id), angleOf(to)).d}));

  function drawMember(id) {
    const member = members.get(id);
    const turn = angleOf(id);
    const foot = RADIUS + size + 3;
    const top = foot + TALLEST_BAR * (member?.entries ?? 0) / fullest;
    const [[x1, y1], [x2, y2]] = [point(turn, foot), point(turn, top)];
    return svg('g',
      {class: `member ${member?.health ?? 'unasked'} ${id === chosen ? 'chosen' : ''}`, 'data-id': id},
      svg('title', {}, `${id.slice(0, 8)} ${member?.address ?? ''}`),
      svg('line', {x1, y1, x2, y2, 'stroke-width': 1.8 * size}),
      dot(turn, RADIUS, size),
      ids.length <= MOST_LABELS || id === chosen ? label(turn, top + 14, 14, id.slice(0, 4)) : '');
  }

  const predecessor = ids.at(ids.indexOf(chosen) - 1);
  return [
    svg('circle', {class: ids.length > 1 ? 'band' : 'range', r: RADIUS}),
    svg('path', {class: 'range', d: arc(angleOf(predecessor), angleOf(chosen))}),
    ...ids.filter(id => id !== chosen).flatMap(id => linksOf(id, 'link')),
    ...linksOf(chosen, 'link chosen'),
    ...ids.map(drawMember),
  ];
}

export function drawRoute(trace, angleOf) {
  const turns = [...trace.path, trace.owner].map(angleOf);
  const hops = turns.slice(1).map((to, i) => chord(turns[i], to));
  const key = angleOf(trace.position);
  const pointer = [point(key, RADIUS - 3), point(key - 0.007, RADIUS - 18), point(key + 0.007, RADIUS - 18)];
  return [
    ...hops.map(({d}) => svg('path', {class: 'hop', d})),
    ...turns.map(turn => dot(turn, RADIUS, 5, {class: 'mark'})),
    svg('polygon', {class: 'mark', points: pointer.join(' ')}),
    ...hops.flatMap(({middle: [x, y]}, i) =>
      [svg('circle', {class: 'mark', cx: x, cy: y, r: 11}), svg('text', {x, y}, i + 1)]),
  ];
}

/** A busy token goes round faster than anyone could see or sample, so it circles at one pace. */
export function drawGroup(members, holder) {
  const turnOfSeat = id => members.indexOf(id) / members.length;
  const token = dot(holder ? turnOfSeat(holder) : 0, GROUP_RADIUS, 9,
    {class: holder ? 'token' : 'token circling'});
  token.style.animationDelay = `${-(performance.now() % CIRCLING_MILLIS)}ms`;
  const few = members.length <= MOST_SEAT_LABELS;
  return svg('svg', {viewBox: '-86 -70 172 140', 'aria-hidden': true},
    svg('circle', {class: 'band', r: GROUP_RADIUS}),
    ...members.flatMap(id => [
      dot(turnOfSeat(id), GROUP_RADIUS, few ? 4.5 : 2, {class: 'seat'}),
      few ? label(turnOfSeat(id), GROUP_RADIUS + 18, 8, id.slice(0, 4)) : '',
    ]),
    token);
}
