/** Asks before a change, makes it, and says how it went. */
import { h, patch } from '../lib/dom.js';
import { button } from './parts.js';

const TOAST_MILLIS = 6000;

function toast(text, tone) {
  const element = h(`div.toast.${tone}`, text);
  document.getElementById('toasts').append(element);
  setTimeout(() => element.remove(), TOAST_MILLIS);
}

/** Makes a change that needs no question. The work returns a sentence about its outcome. */
export async function act(view, work) {
  try {
    toast(await work(), 'good');
  } catch (error) {
    toast(error.message, 'bad');
  }
  view.reload();
}

/**
 * Opens a modal form. Its work gets the fields by name and a task, with which long work reports
 * progress and learns that the dialog was closed. A refusal is shown in the form, which stays open.
 */
export function ask(view, { title, text, fields, verb, dangerous, work }) {
  const problem = h('p.problem', { role: 'alert' });
  const progress = h('progress', { hidden: true });
  const confirm = h('button', { class: dangerous ? 'primary danger' : 'primary' }, verb);
  const cancel = button('Cancel', () => dialog.close());
  const task = {
    report: (value, max) => Object.assign(progress, { max, value, hidden: false }),
    isCancelled: () => !dialog.open,
  };

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      toast(await work(Object.fromEntries(new FormData(event.target)), task), 'good');
      dialog.close();
    } catch (error) {
      if (dialog.open) patch(problem, error.message);
      else toast(error.message, 'bad');
    }
    confirm.disabled = false;
    view.reload();
  }

  const dialog = h('dialog', { 'aria-labelledby': 'question' },
    h('form', { onsubmit },
      h('h2', { id: 'question' }, title), h('p', text), fields, progress, problem, h('div.actions', cancel, confirm)));
  dialog.onclose = () => dialog.remove();
  addEventListener('popstate', () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
