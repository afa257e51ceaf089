// The keyboard. A key presses the button or link that bears it, so whatever can be clicked can be typed.

const kKeyLabels = {ArrowLeft: '←', ArrowRight: '→', Escape: 'Esc', Backspace: '⌫'};

function action(label, key, onclick, attributes = {}) {
  return h('button', {onclick, 'data-key': key, ...attributes}, label, key && h('kbd', kKeyLabels[key] ?? key));
}

// To the next or the previous person, day, encounter or track.
function moveFocus(step) {
  const stops = [...main.querySelectorAll('[data-stop]')];
  const here = document.activeElement;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  stops.filter((stop) => here.compareDocumentPosition(stop) & side).at(step > 0 ? 0 : -1)?.focus();
}

addEventListener('keydown', (event) => {
  const isTyping = event.target.matches('input[type=text], input[type=search]');
  if (isTyping && event.key === 'Escape') main.focus({preventScroll: true});
  if (isTyping || document.querySelector('dialog[open]')) return;
  const isCommand = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && event.key.startsWith('Arrow'));
  const key = !isCommand ? event.key : event.key === 'z' ? 'u' : null;
  if (key === 'j' || key === 'k') return moveFocus(key === 'j' ? 1 : -1);

  // The last, because the bar of a selection comes after the page.
  const target = [...document.querySelectorAll('[data-key]')].findLast((element) => element.dataset.key === key);
  if (!target) return;
  event.preventDefault();
  // A key that is held down, or pressed too soon, must not answer a question that nobody has seen.
  if (event.repeat && !key.startsWith('Arrow')) return;
  if (main.ariaBusy === 'true' && !target.matches('nav a')) return;
  if (target.matches('input')) target.focus();
  else target.click();
});
