// One day, event by event.

function eventCard(recording, index, isTarget) {
  const {when, size, remark, photos, tracks} = study.recordings[recording].events[index];
  return h('article.panel.scene.event', {class: [isTarget && 'target', tracks.length === 0 && 'quiet']},
           h('h3', `Event ${index + 1} · ${when}`, h('small', size)),
           photos.length > 0 && h('div.photos', photos.map((frame) => photo(recording, frame))),
           h('div', remark && h('p.soft', remark),
             unfolding(`event ${index}`, h('div.strips'), tracks, 12, (track) => strip(recording, track, {named: true}))));
}

pages.day = (number, target) => {
  const day = study.days[number];
  if (!day) return null;
  const events = day.events.map(([index]) => index);
  const neighbour = (step, label) => study.days[number + step] && h('a.button', {href: `#/day/${number + step}`}, label);
  const kMostLanes = 200;
  return [
    h('header', h('div', h('h1', dayTitle(day)), h('p.soft', day.summary)), h('p.tools', neighbour(-1, '← Earlier'), neighbour(1, 'Later →'))),
    timelineLegend(),
    h('div.panel', chart(day, day.lanes.slice(0, kMostLanes), day.lanes.slice(kMostLanes))),
    section(['Events', countOf(events)],
            'Each event is a stretch in one setting, and each row of faces is one track of a person within it. Confidence, from 0 to 1, ' +
                'is how well its faces vouch for each other: a short track has less, and a single face has none.',
            stripLegend(),
            unfolding('events', h('div.events'), events, 30, (index) => eventCard(day.recording, index, index === target),
                      events.indexOf(target) + 5)),
  ];
};
