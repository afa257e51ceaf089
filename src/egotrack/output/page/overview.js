// The first screen.

const figures = (...entries) => h('dl.figures', entries.map(([label, value]) => h('div', h('dt', label), h('dd', value))));

function shares() {
  if (study.shares.length === 0) return null;
  return h('figure.shares', {'aria-label': 'How the usable time divides'},
           h('div', study.shares.map(({style, width}) => width > 0 && h('i', {class: style, style: {'flex-grow': width}}))),
           h('figcaption', study.shares.map(({style, label, percent, amount}) =>
               h('p', h('span', h('i', {class: style}), label), h('b', percent), ` ${amount}`))));
}

function whoWasThere() {
  const companions = ofKind('companion'), passersBy = ofKind('passer-by');
  if (study.shares.length === 0) return section('Who was there', 'Nothing is usable, so who was there is unknown.');
  if (companions.length + passersBy.length === 0) {
    return section('Who was there', 'Nobody seen. People may still have been there, outside the camera’s view.');
  }
  const lead = companions.length > 0 ?
      'The time of each companion’s encounters, from first to last sighting. The solid part is the time in view.' :
      'Only passers-by: nobody stayed in view long enough to count as a companion.';
  const shown = (companions.length > 0 ? companions : passersBy).slice(0, 14);
  const left = companions.length + passersBy.length - shown.length;
  const rest = shown.length < companions.length ? 'with less time' : 'passing by';
  return section('Who was there', lead, h('div.people', shown.map(personCard),
      left > 0 && h('a.person.rest', {href: '#/people'}, h('span.avatar', h('span', `+${left}`)), h('span.soft', rest))));
}

pages.overview = () => [
  h('header', h('div', h('h1', h('bdi', study.study)), h('p.soft', study.subtitle)),
    figures(['Companions', study.companions], ['In company', study.in_company], ['Usable', study.usable], ['Recorded', study.recorded])),
  study.notices.map((notice) => h('p.notice', notice)),
  shares(),
  whoWasThere(),
  section('Days', null, allDays()),
  study.check && section('How right is this?', study.check.sample, checkTable()),
];
