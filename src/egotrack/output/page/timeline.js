// A day as a chart: its events, and a lane for each person.

const spanned = ([, left, width]) => ({left: `${left}%`, width: `${width}%`});
const marks = (path) => h('svg', {viewBox: '0 0 100 1', preserveAspectRatio: 'none'}, h('path', {d: path}));
const lane = (attributes, label, ...content) => h('div.lane', attributes, h('span', label), h('div', content));

function dayTitle(day) {
  const {name} = study.recordings[day.recording];
  if (!day.date) return h('bdi', name);
  const words = {weekday: 'long', day: 'numeric', month: 'long', year: 'numeric', timeZone: 'UTC'};
  return [h('time', {datetime: day.date}, new Date(day.date).toLocaleDateString('en-GB', words)), ' ', h('small', h('bdi', name))];
}

const dayAddress = (day) => `#/day/${study.days.indexOf(day)}`;

function eventLane(day) {
  return lane({class: 'events'}, 'Events', day.events.map((block) => {
    const [index] = block;
    const title = `Event ${index + 1}, ${study.recordings[day.recording].events[index].when}`;
    return h('a', {href: `${dayAddress(day)}/${index}`, style: spanned(block), title, tabindex: -1}, h('span', index + 1));
  }));
}

function personLane({person: number, length, encounters, seen}) {
  const person = personByNumber.get(number);
  const blocks = encounters.map((block) => {
    const encounter = person.encounters[block[0]];
    const title = [person.label, encounter.when, encounter.length, encounter.doubt].filter(Boolean).join(' · ');
    return h('a', {href: encounterAddress(person, encounter), style: spanned(block), title, class: encounter.doubt && 'doubtful'});
  });
  return lane({style: colourOf(person)}, [personLink(person), h('span', length)], blocks, marks(seen));
}

// `lanes` each get their own, and `others` share one.
function chart(day, lanes, others = []) {
  return h('div.chart',
           h('div.backdrop',
             day.ticks.map(({left, label}) => h('span', {style: {left: `${left}%`}}, label)),
             day.pauses.map(({block, length}) => h('i.pause', {style: spanned(block), title: `Pause of ${length}`}, h('b', length)))),
           eventLane(day), lanes.map(personLane),
           others.length > 0 && lane({class: 'minor'}, h('a', {href: dayAddress(day)}, `${others.length} more`),
                                     marks(others.map(({seen}) => seen).join(''))),
           day.unusable && lane({class: 'unusable'}, 'Unusable', marks(day.unusable)),
           day.withdrawn && lane({class: 'minor'}, 'Withdrawn', marks(day.withdrawn)));
}

function dayCard(day, lanes, others) {
  return h('article.panel.day', h('h3', h('a', {href: dayAddress(day), 'data-stop': true}, dayTitle(day))),
           h('p.soft', day.summary), chart(day, lanes, others));
}

// With the companions, and with passers-by while there is room.
function briefDayCard(day) {
  const companions = day.lanes.filter(({person}) => personByNumber.get(person).kind === 'companion').length;
  const room = Math.min(Math.max(companions, 5), 12);
  const shown = day.lanes.length === room + 1 ? room + 1 : room;
  return dayCard(day, day.lanes.slice(0, shown), day.lanes.slice(shown));
}

const timelineLegend = () => legend(['seen', 'In view'], ['bridged', 'Encounter'], ['unsure', 'Doubtful'],
                                    ['unusable', 'Dark, covered or damaged'], ['pause', 'Pause, not to scale']);

const allDays = () => [timelineLegend(), unfolding('days', h('div.stack'), study.days, 10, briefDayCard)];

pages.days = () => [h('h1', 'Days', countOf(study.days)), allDays()];
