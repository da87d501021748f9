/** The form that asks for a user and a password. */
import { logIn } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { field } from './parts.js';

export function loginForm(problem, loggedIn) {
  const message = h('p.problem', { role: 'alert' }, problem);
  async function onsubmit(event) {
    event.preventDefault();
    const { user, password } = event.target.elements;
    try {
      await logIn(user.value, password.value);
      loggedIn();
    } catch (error) {
      patch(message, error.message);
      password.select();
    }
  }
  return h('main.login',
    h('form.card', { onsubmit },
      h('img', { src: 'logo.svg', alt: '', width: 44, height: 44 }),
      h('h1', 'Log in to Warren'),
      field('User', h('input', { name: 'user', autocomplete: 'username', autocapitalize: 'none', required: true })),
      field('Password', h('input', { name: 'password', type: 'password', autocomplete: 'current-password' })),
      message,
      h('button.primary', 'Log in')));
}
