// Faces, and photos with boxes.

const image = (path, alt = '') => h('img', {loading: 'lazy', alt, src: source.picture(path)});

function avatar(person) {
  const [best] = person.portraits;
  return h('span.avatar', {style: colourOf(person), class: person.doubt && 'doubtful'},
           best ? image(best) : h('span', {'aria-hidden': 'true'}, [...person.name][0] ?? person.number));
}

const portraits = (paths) => h('div.portraits', paths.map((path) => image(path, 'Face')));

const ownerOf = (recording, track) => personByNumber.get(study.recordings[recording].tracks[track].person);

// The boxes of a frame. Those of anyone but `subject`, if there is one, stand back.
function boxesOf(recording, {width, height, boxes}, subject) {
  const percent = (part, whole) => `${100 * part / whole}%`;
  const placed = ([left, top, across, down]) =>
      ({left: percent(left, width), top: percent(top, height), width: percent(across, width), height: percent(down, height)});
  return boxes.map(({track, face, body, filled}) => {
    const person = ownerOf(recording, track);
    const isDoubtful = study.recordings[recording].tracks[track].doubt !== '';
    const classes = [filled && 'filled', isDoubtful && 'doubtful', subject && subject !== person && 'other'];
    const outer = body ?? face;
    const label = person.name || (subject === person || boxes.length < 3 ? person.label : person.number);
    const tag = h('span', {class: [outer[1] < 0.1 * height && 'low', outer[0] > 0.6 * width && 'right']},
                  h('bdi', label), isDoubtful && '?');
    return [body && face, outer].filter(Boolean).map((box) => h(
        'a.box', {href: personAddress(person), tabindex: -1, title: person.label, class: classes,
                  style: {...colourOf(person), ...placed(box)}},
        box === outer && tag));
  });
}

// A picture of the frame's shape, with room for its boxes.
function shaped(view, ...content) {
  return h('div.photo', {style: {'--shape': view.width > 0 ? view.width / view.height : 4 / 3}}, content);
}

function photo(recording, frame, subject) {
  const figure = h('figure', {'data-frame': frame});
  return whenLoaded(`frame/${recording}/${frame}`, figure, (view) => fill(
      figure, shaped(view, image(`photo/${recording}/${frame}`, view.label), boxesOf(recording, view, subject)),
      h('figcaption', {title: view.label}, view.label)));
}

// One track, as a row of faces. `within` leaves out those of other encounters.
function strip(recording, number, {named = false, within} = {}) {
  const track = study.recordings[recording].tracks[number];
  const person = ownerOf(recording, number);
  const faces = h('div.faces'), thinned = h('span');
  const drawFace = ({frame, label, filled}) => {
    const picture = image(`face/${recording}/${number}/${frame}`, filled ? 'Filled in' : 'Detected');
    return h('span.face', {class: filled && 'filled', title: filled ? `${label} · filled in` : label},
             editor.face?.(picture, recording, number, frame) ?? picture);
  };
  whenLoaded(`strip/${recording}/${number}`, faces, (kept = []) => {
    const shown = kept.filter(({frame}) => !within || (within.begin <= frame && frame < within.end));
    faces.after(unfolding(`strip ${recording} ${number}`, faces, shown, 60, drawFace)[1]);
    if (shown.length > 0 && shown.length < track.sightings) thinned.textContent = ` (${shown.length} shown)`;
  });
  return h('div.strip', {class: track.doubt && 'doubtful', style: colourOf(person)},
           h('p', editor.track?.(recording, number), named && personLink(person), h('span', track.when),
             h('span', track.size, thinned),
             track.confidence && h('span', `confidence ${track.confidence}`,
                                   h('i.meter', {style: {'--level': track.confidence}})),
             doubtBadge(track.doubt)),
           faces);
}

const stripLegend = () => study.pictures !== 'none' &&
    legend(study.recordings.some(({unit}) => unit === 'photo') && ['filled', 'Filled in: the tracker found it, and the detector missed it'],
           ['unsure', 'Doubtful']);
