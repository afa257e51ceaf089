// One question at a time, the most valuable first.

const skipped = new Set();

const kQuestionWords = {
  same_person: () => ({ask: 'Are these the same person?', yes: 'Same person', no: 'Different people'}),
  belongs: (person) => ({ask: ['Is this ', h('bdi', person.label), ' too?'], yes: 'Yes, the same', no: 'Someone else'}),
  is_a_person: () => ({ask: 'Is this a person?', yes: 'A person', no: 'Not a person'}),
};

// Faces, and one whole frame for the clothes and the setting.
function sideOf({faces, sighting}, title) {
  if (!sighting) return null;
  const [recording, track, frame] = sighting;
  const screen = h('figure.screen');
  arriving.push(fullFrame(recording, frame).then(({view, picture}) => {
    const boxes = boxesOf(recording, {...view, boxes: view.boxes.filter((box) => box.track === track)});
    fill(screen, shaped(view, picture, boxes), h('figcaption.soft', h('bdi', study.recordings[recording].name), ` · ${view.label}`));
  }));
  return h('div.panel.side', h('p', title), portraits(faces), screen);
}

function questionCard({id, kind, person: number, other, sides}) {
  const person = personByNumber.get(number);
  const words = kQuestionWords[kind](person);
  const titleOf = (one) => [personLink(one), h('span.soft', `${one.in_view} in view`)];
  const answer = (yes) => () => change('answer', {question: id, yes});
  return h('div.question', {'data-question': id},
           h('header', h('h2', words.ask),
             h('p.tools', action(words.yes, 'y', answer(true), {class: 'chief'}), action(words.no, 'n', answer(false)),
               action('Skip', 's', () => { skipped.add(id); draw(); }))),
           h('div.sides', sideOf(sides[0], titleOf(person)),
             sideOf(sides[1], kind === 'same_person' ? titleOf(personByNumber.get(other)) : h('b', 'In doubt'))));
}

pages.questions = () => {
  const question = study.questions.find(({id}) => !skipped.has(id));
  const again = () => { skipped.clear(); draw(); };
  return [
    h('h1', 'Questions', h('small', `${study.open_questions} open`)),
    h('p.lead', 'Those that can change the most come first, so stop when you like. Skip what you cannot tell.'),
    question ? questionCard(question) :
               h('div.panel.done', h('h2', study.questions.length > 0 ? 'Only skipped questions are left' : 'Nothing left to ask'),
                 h('p.tools', study.questions.length > 0 && action('Ask them again', null, again),
                   h('a.button', {href: '#/people'}, 'Name people'), h('a.button', {href: '#/check'}, 'Check the result'))),
  ];
};
