// Asks the node about the ring once a second, and keeps the page up to date.
import {drawGroup, drawRing, drawRoute, html, layOut} from './drawing.js';

const PERIOD_MILLIS = 1000;
const PATIENCE_MILLIS = 20000;
const SHOWN_BYTES = 2048;

/** A parked token is sent round now and then to prove that it lives; more than this is work. */
const IDLE_ROUNDS_A_SECOND = 8;

const $ = id => document.getElementById(id);
const short = id => id.slice(0, 8);
const whole = number => Math.round(number).toLocaleString('en');
const counted = (number, one, many = one + 's') => `${whole(number)} ${number === 1 ? one : many}`;
const millis = micros => micros ? `${(micros / 1000).toFixed(1)} ms` : '–';

let survey, earlier, chosen, trace, timer;
let lookups = 0;

async function ask(path, absentIsFine = false) {
  const response = await fetch(path, {
    headers: {Authorization: `Bearer ${sessionStorage.token}`},
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  }).catch(() => Promise.reject(new Error('the node does not answer')));
  if (response.status === 401) {
    sessionStorage.removeItem('token');
  }
  if (!response.ok && !(absentIsFine && response.status === 404)) {
    throw new Error((await response.json()).error);
  }
  return response;
}

async function refresh() {
  let trouble = '';
  if (sessionStorage.token && !document.hidden) {
    try {
      const next = await (await ask('v1/ring')).json();
      if (next.takenAtMillis !== survey?.takenAtMillis) {
        [earlier, survey] = [survey, next];
        show();
      }
    } catch (error) {
      trouble = `Cannot show the ring: ${error.message}.`;
    }
  }
  $('trouble').textContent = trouble;
  $('trouble').hidden = !trouble;
  $('signIn').hidden = !!sessionStorage.token;
  $('board').hidden = !sessionStorage.token || !survey;
  $('board').classList.toggle('stale', !!trouble);
  $('health').hidden = $('totals').hidden = $('board').hidden || !!trouble;
  clearTimeout(timer);
  if (sessionStorage.token) {
    timer = setTimeout(refresh, PERIOD_MILLIS);
  }
}

/** Returns how fast the counter that `read` finds in a survey grows, if it is in the last two. */
function rate(read) {
  const gain = earlier && read(survey) - read(earlier);
  return gain >= 0 ? 1000 * gain / (survey.takenAtMillis - earlier.takenAtMillis) : undefined;
}

function show() {
  const {ids, members} = survey;
  if (!ids.includes(chosen)) {
    chosen = ids.includes(survey.self) ? survey.self : ids[0];
  }
  const entries = members.reduce((sum, member) => sum + (member.entries ?? 0), 0);
  $('health').textContent = survey.health;
  $('health').className = `pill ${survey.health}`;
  $('totals').textContent = [
    counted(ids.length, 'member') + (members.length < ids.length ? `, ${members.length} asked` : ''),
    `${counted(entries, 'entry', 'entries')} with copies`,
    `seen from ${short(survey.self)}`,
  ].join(' · ');
  $('advice').textContent = survey.advice;

  const angleOf = layOut(ids);
  $('members').replaceChildren(...drawRing(survey, angleOf, chosen));
  $('route').replaceChildren(...(trace ? drawRoute(trace, angleOf) : []));
  showGroups();
  showRows();
}

function showRows() {
  if (!getSelection().isCollapsed && $('rows').contains(getSelection().anchorNode)) {
    return; // Someone is copying an address.
  }
  const focused = document.activeElement.closest('[data-id]')?.dataset.id;
  const fullest = Math.max(1, ...survey.members.map(member => member.entries ?? 0));
  $('rows').replaceChildren(...survey.members.map(member =>
    html('tr', {class: member.id === chosen ? 'chosen' : '', 'data-id': member.id},
      html('td', {}, html('button', {class: 'id', title: member.id}, short(member.id))),
      html('td', {class: 'extra'}, member.address),
      html('td', {class: member.health}, member.health),
      ...(member.error
        ? [html('td', {class: 'reason quiet', colspan: 6}, member.error)]
        : figuresOf(member, fullest)))));
  $('rows').querySelector(`[data-id="${focused}"] button`)?.focus({preventScroll: true});
}

function figuresOf(member, fullest) {
  const bar = html('div', {});
  bar.style.setProperty('--share', `${100 * member.entries / fullest}%`);
  const writes = rate(of => of.members.find(each => each.id === member.id)?.writes);
  return [
    html('td', {}, html('div', {class: 'gauge'}, html('span', {}, whole(member.entries)), bar)),
    html('td', {class: 'number'}, writes === undefined ? '–' : whole(writes)),
    ...[
      `${whole(100 * member.heldShare)}%`,
      survey.ties[member.id]?.longLinks.length ?? '–',
      millis(member.latencyMicros),
      millis(member.syncMicros),
    ].map(text => html('td', {class: 'number extra'}, text)),
  ];
}

/** Members that disagree on a group's view, as the sides of a partition do, are drawn apart. */
function showGroups() {
  const viewOf = seat => JSON.stringify([seat.name, seat.epoch, seat.members]);
  const views = new Map();
  for (const [id, ties] of Object.entries(survey.ties)) {
    for (const seat of ties.tokenGroups) {
      views.set(viewOf(seat), [...views.get(viewOf(seat)) ?? [], {id, ...seat}]);
    }
  }
  const cards = [...views.keys()].sort().map(view => {
    const seats = views.get(view);
    const [{id, name, members, rotationMicros}] = seats;
    const rounds = rate(of => of.ties[id]?.tokenGroups.find(seat => viewOf(seat) === view)?.visits);
    const holder = rounds > IDLE_ROUNDS_A_SECOND ? undefined : seats.find(seat => seat.hasToken)?.id;
    const resent = seats.reduce((sum, seat) => sum + seat.retransmissions, 0);
    return html('div', {class: 'group'}, drawGroup(members, holder),
      html('div', {},
        html('h3', {}, html('bdi', {}, name)),
        html('p', {}, holder ? `The token is at ${short(holder)}` : 'The token is going round'),
        ...[
          counted(members.length, 'member'),
          ...(holder || !rounds ? [] : [`${counted(Math.round(rounds), 'round')} a second`]),
          ...(rotationMicros ? [`${millis(rotationMicros)} a round`] : []),
          ...(resent ? [`${counted(resent, 'packet')} sent again`] : []),
        ].map(line => html('p', {class: 'quiet'}, line))));
  });
  $('groups').replaceChildren(...(cards.length ? cards : [html('p', {class: 'quiet'},
    'No member is in a group. ', html('code', {}, 'rondo group NAME'), ' starts one.')]));
}

async function describeValue(response) {
  if (!response.ok) {
    return [html('p', {class: 'quiet'}, 'The key is absent.')];
  }
  const bytes = new Uint8Array(await response.arrayBuffer());
  const size = counted(bytes.length, 'byte');
  try {
    const cut = bytes.length > SHOWN_BYTES;
    const text = new TextDecoder('utf-8', {fatal: true})
      .decode(bytes.subarray(0, SHOWN_BYTES), {stream: cut});
    return [html('p', {class: 'quiet'}, `Its value has ${size}:`), html('pre', {}, text, cut ? '…' : '')];
  } catch {
    return [html('p', {class: 'quiet'}, `Its value has ${size}, and is not text.`)];
  }
}

async function lookUp(bucket, key) {
  const mine = ++lookups;
  const lines = [];
  let found;
  try {
    if ([bucket, key].some(name => name === '.' || name === '..')) {
      throw new Error('a browser cannot put . or .. in a path');
    }
    const path = `${encodeURIComponent(bucket)}/${encodeURIComponent(key)}`;
    found = await (await ask(`v1/lookup/${path}`)).json();
    lines.push(
      html('p', {class: 'id steps'}, [...found.path, found.owner].map(short).join(' → ')),
      html('p', {}, html('b', {}, html('bdi', {}, key)),
        ` lies at ${short(found.position)}, ${counted(found.hops, 'hop')} away, on ${found.address}.`));
    lines.push(...await describeValue(await ask(`v1/kv/${path}`, true)));
  } catch (error) {
    lines.push(html('p', {class: 'failed'}, `The lookup failed: ${error.message}.`));
  }
  if (mine === lookups) {
    trace = found;
    $('trace').replaceChildren(...lines);
    show();
  }
}

/** A token in the address's fragment reaches no server or log, and is taken out of the address. */
function start() {
  const given = location.hash.match(/^#token=(\w+)$/);
  if (given) {
    sessionStorage.token = given[1];
    history.replaceState(null, '', location.pathname);
  }
  refresh();
}

$('signIn').addEventListener('submit', event => {
  event.preventDefault();
  sessionStorage.token = event.target.token.value.trim();
  event.target.reset();
  refresh();
});
$('lookup').addEventListener('submit', event => {
  event.preventDefault();
  lookUp(event.target.bucket.value, event.target.key.value);
});
$('board').addEventListener('click', event => {
  const member = event.target.closest('[data-id]');
  if (member) {
    chosen = member.dataset.id;
    show();
  }
});
addEventListener('hashchange', start);
start();
