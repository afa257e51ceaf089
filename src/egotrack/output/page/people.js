// Everyone, one person, and one encounter.

const kKindWords = {
  'companion': 'Companion',
  'passer-by': 'Passer-by, not counted as company',
  'thing': 'Not a person: counts as nobody',
  'mirror': 'The wearer in a mirror: counts as nobody',
  'screen': 'On a screen: counts as nobody',
};

const lookAlikesOf = (person) => study.pairs.filter(({people}) => people.includes(person.number))
    .map(({people}) => personByNumber.get(people.find((number) => number !== person.number)));

const lookedAt = ({gaze}) => gaze.length > 0 && `looked at for ${gaze[0][1]}`;

function personCard(person) {
  const isCompanion = person.kind === 'companion';
  return h('a.person', {href: personAddress(person), style: colourOf(person), 'data-stop': true},
           avatar(person), h('bdi.name', person.label), person.role && h('bdi.soft', person.role),
           isCompanion ? [h('b', person.length), h('span.bar', person.bar.map((width) => h('i', {style: {width: `${width}%`}})))] :
                         h('span.soft', `${person.in_view} in view`),
           lookedAt(person) && h('span.soft', lookedAt(person)), doubtBadge(person.doubt));
}

const matches = (person, words) => `${person.label} ${person.role} ${person.number}`.toLowerCase().includes(words.trim().toLowerCase());

function galleries(words) {
  const gallery = (title, lead, style, ...kinds) => {
    const people = ofKind(...kinds).filter((person) => matches(person, words));
    return people.length > 0 &&
        section([title, countOf(people)], lead, unfolding(title, h('div.people', {class: style}), people, 120, personCard));
  };
  const found = [
    gallery('Companions', 'Most time first.', null, 'companion'),
    gallery('Passers-by', 'Seen too briefly to count as company.', 'small', 'passer-by'),
    gallery('Mirrors and screens', 'These never count as company.', 'small', 'mirror', 'screen'),
    gallery('Things', 'They only look like faces, as a wheel or a poster does, and count as nobody.', 'small', 'thing'),
  ];
  return found.some(Boolean) ? found : h('p.lead', words ? 'Nobody by that name.' : 'Nobody seen.');
}

pages.people = () => {
  const found = h('div', galleries(''));
  const search = h('input', {type: 'search', placeholder: 'Find a name, role or number', 'aria-label': 'Find a person', 'data-key': '/',
                             oninput: () => fill(found, galleries(search.value))});
  return [h('header', h('h1', 'People'), search), found];
};

const stripsOf = (encounter) => unfolding(`strips ${encounter.recording} ${encounter.begin}`, h('div.strips'), encounter.tracks, 12,
                                          (track) => strip(encounter.recording, track, {within: encounter}));

function encounterCard(person, encounter) {
  const {recording, photos} = encounter;
  return h('article.panel.scene',
           h('h3', h('a', {href: encounterAddress(person, encounter), 'data-stop': true}, h('bdi', encounter.day), ` · ${encounter.when}`),
             h('small', [encounter.length, `${encounter.in_view} in view`, lookedAt(encounter)].filter(Boolean).join(', ')), doubtBadge(encounter.doubt)),
           photos.length > 0 && h('div.photos.one', photo(recording, photos[photos.length >> 1], person)),
           h('div', stripsOf(encounter)));
}

pages.person = (number) => {
  const person = personByNumber.get(number);
  if (!person) return null;
  const alike = lookAlikesOf(person);
  const days = study.days.map((day) => [day, day.lanes.filter((lane) => lane.person === number)]).filter(([, lanes]) => lanes.length > 0);
  const facts = [person.role && h('bdi', person.role), person.name && `Number ${number}`, kKindWords[person.kind], person.how_often];
  return [
    h('header.profile', {style: colourOf(person)}, avatar(person),
      h('div', h('h1', h('bdi', person.label), doubtBadge(person.doubt)), h('p.soft.facts', facts.filter(Boolean).map((fact) => h('span', fact)))),
      figures(['Time', person.length], ['In view', person.in_view], ...person.gaze)),
    editor.person?.(person),
    person.portraits.length > 1 && portraits(person.portraits),
    alike.length > 0 && h('p.notice.alike', 'Perhaps the same person as ', alike.map(personLink)),
    days.length > 0 && section('When', null, unfolding('days', h('div.stack.own'), days, 3, ([day, lanes]) => dayCard(day, lanes))),
    section(['Encounters', countOf(person.encounters)], editor.hint, stripLegend(),
            unfolding('encounters', h('div.stack'), person.encounters, 12, (encounter) => encounterCard(person, encounter))),
  ];
};

const kNoPhoto = {
  none: 'This report has no pictures.',
  thinned: 'This study is too large for every photo to fit in one file. egotrack review shows them all.',
  all: 'The study has kept no photo of this encounter.',
};

// It is known by a frame within it, which still finds it when its ends have moved.
pages.encounter = (number, recording, frame) => {
  const person = personByNumber.get(number);
  const encounter = person?.encounters.find((one) => one.recording === recording && frame < one.end);
  if (!encounter) return null;
  const photos = encounter.photos.map((shown) => photo(recording, shown, person));
  return [
    h('header.profile', {style: colourOf(person)}, h('a', {href: personAddress(person), tabindex: -1}, avatar(person)),
      h('div', h('h1', h('a', {href: personAddress(person)}, h('bdi', person.label)), doubtBadge(encounter.doubt)),
        h('p.soft', h('bdi', encounter.day), ` · ${encounter.when}`)),
      figures(['Time', encounter.length], ['In view', encounter.in_view], ...encounter.gaze)),
    editor.encounter?.(person, encounter) ?? (photos.length === 0 && h('p.lead', kNoPhoto[study.pictures])),
    photos.length > 0 && section('Pictures', null, h('div.photos.large', photos)),
    section('Sightings', editor.hint, stripLegend(), h('div.panel', stripsOf(encounter))),
  ];
};

function pairCard({people, similarity}) {
  return h('article.panel.pair',
           people.map((number) => personByNumber.get(number)).map((person) =>
               h('div', portraits(person.portraits.slice(0, 3)), personLink(person), h('p.soft', `${person.in_view} in view`))),
           h('p.soft', `similarity ${similarity}`), editor.pair?.(...people));
}

pages.pairs = () => [
  h('h1', 'Perhaps the same person', countOf(study.pairs)),
  h('p.lead', 'These look alike, but not enough to be joined. Every number counts them as two people.'),
  unfolding('pairs', h('div.pairs'), study.pairs, 40, pairCard),
];
