// What can be said about a whole person, and the list of all that was said.

const merge = (person, other) => edit({kind: 'merge', person: person.number, others: [other.number]});

// A name that someone has already is most often that someone.
function chooseName(person) {
  const name = (text) => () => edit({kind: 'name', person: person.number, text});
  choose(['Name ', h('bdi', person.label)], 'A name, or a code', person.name, (text) => [
    text ? {label: h('span', 'Call them ', h('b', h('bdi', text))), choose: name(text)} : person.name && {label: 'Remove the name', choose: name('')},
    ...study.people.filter((other) => text && other !== person && other.name.toLowerCase().includes(text.toLowerCase()))
        .map((other) => ({label: personChoice(other, 'the same person: merge them'), choose: () => merge(other, person)})),
  ]);
}

function chooseRole(person) {
  const meanings = new Map([['mirror', 'the wearer’s reflection: never company'], ['screen', 'on a screen or in a picture: never company']]);
  const known = [...new Set([...meanings.keys(), ...study.people.map(({role}) => role).filter(Boolean)])];
  const role = (text) => () => edit({kind: 'role', person: person.number, text});
  choose(['The role of ', h('bdi', person.label)], 'Your own word, such as mother', '', (text) => [
    ...[...new Set([text, ...known.filter((one) => one.toLowerCase().includes(text.toLowerCase()))])].filter(Boolean)
        .map((one) => ({label: h('span', h('b', h('bdi', one)), h('span.soft', meanings.get(one))), choose: role(one)})),
    person.role && {label: 'Remove the role', choose: role('')},
  ]);
}

editor.person = (person) => h('p.tools.corrections',
    action(person.name ? 'Rename' : 'Name', 'n', () => chooseName(person), {class: !person.name && 'chief'}),
    action('Role', 'r', () => chooseRole(person)),
    action('Merge with…', 'm', () => chooseOther(['Who else is ', h('bdi', person.label), '?'], person, (other) => merge(person, other))),
    person.kind === 'thing' ? action('This is a person', 'x', () => edit({kind: 'is_a_person', person: person.number})) :
                              action('Not a person', 'x', () => edit({kind: 'not_a_person', person: person.number})));

editor.pair = (person, other) => h('p.tools',
    action('Same', null, () => edit({kind: 'merge', person, others: [other]}), {'data-stop': true}),
    action('Different', null, () => edit({kind: 'refuse', person, others: [other]})));

function decisionRow({number, made, description, standing, persons}) {
  return h('article.decision', {class: standing},
           h('span.soft', new Date(made).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'short'})),
           h('p', h('bdi', description), standing === 'detached' && doubtBadge('no longer attaches')),
           persons.map((one) => personByNumber.get(one)).filter(Boolean).slice(0, 3).map(personLink),
           standing === 'undone' ? h('span.soft', 'undone') : action('Undo', null, () => edit({kind: 'undo', decision: number}), {'data-stop': true}));
}

pages.decisions = () => [
  h('h1', 'Decisions', countOf(study.decisions)),
  h('p.lead', 'Each is saved as you make it, and holds when days are added or the study is analysed again. One whose faces are no longer ' +
              'in the study is kept, and applies again if they return.'),
  study.decisions.length > 0 && unfolding('decisions', h('div.panel'), study.decisions, 100, decisionRow),
];
