/** The frame around every page: navigation, the virtual host, the user and the theme. */
import { logOut } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { compact } from '../lib/format.js';
import { href } from '../lib/location.js';
import { icon } from './icons.js';
import { field, select } from './parts.js';

const THEME = 'warren.theme';
const SECTIONS = ['overview', 'queues', 'consumers', 'routing', 'parked', 'transactions', 'connections'];

document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? '';

function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const { style } = document.documentElement;
  const next = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  // Coming back to the system's choice means following it again.
  style.colorScheme = next === system ? '' : next;
  localStorage.setItem(THEME, style.colorScheme);
}

function leave() {
  logOut();
  location.reload();
}

function navigation(view, current) {
  const { totals, branches, inDoubt } = view.broker;
  const waiting = { parked: totals.queue_totals.messages_parked, transactions: inDoubt };
  return h('nav', { 'aria-label': 'Pages' },
    SECTIONS.filter((name) => name !== 'transactions' || branches).map((name) =>
      h('a', { 'href': view.href(name), 'aria-current': name === current && 'page' },
        icon(name),
        name[0].toUpperCase() + name.slice(1),
        waiting[name] > 0 && h('span.badge.warn', compact(waiting[name])))));
}

const tool = (name, label, onclick) => h('button.plain', { 'aria-label': label, 'title': label, onclick }, icon(name));

export function shell(view, content) {
  const { user, vhosts } = view.broker;
  const section = view.page === 'queue' ? 'queues' : view.page;
  const enter = (vhost) => location.assign(href(section, { vhost }));
  return h('div.shell',
    h('button.skip', { onclick: () => document.querySelector('main').focus() }, 'Skip to the page'),
    h('aside',
      h('a.brand', { href: view.href('overview') }, h('img', { src: 'logo.svg', alt: '' }), 'Warren'),
      navigation(view, section),
      vhosts.length > 1 && field('Virtual host', select(vhosts.map((name) => [name, name]), view.vhost, enter)),
      h('footer',
        h('span.name', user.name),
        tool('theme', 'Switch between light and dark', switchTheme),
        tool('leave', 'Log out', leave))),
    h('main', { tabindex: -1 },
      h('div.notice.bad', { id: 'outage', role: 'alert', hidden: true }),
      h('div.page', { 'data-key': view.key }, content)));
}
