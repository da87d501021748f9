/** Starts the console: asks for a login, then keeps the page that the address names up to date. */
import { get, hasLogin, logOut } from './lib/api.js';
import { patch } from './lib/dom.js';
import { History } from './lib/history.js';
import { here, onNavigation } from './lib/location.js';
import { Poll } from './lib/poll.js';
import { View } from './lib/view.js';
import { loginForm } from './ui/login.js';
import { failure } from './ui/parts.js';
import { shell } from './ui/shell.js';
import { connections } from './pages/connections.js';
import { consumers } from './pages/consumers.js';
import { overview } from './pages/overview.js';
import { parked } from './pages/parked.js';
import { queue } from './pages/queue.js';
import { queues } from './pages/queues.js';
import { routing } from './pages/routing.js';
import { isInDoubt, transactions } from './pages/transactions.js';

/** A page is an async function from a View to elements. It is called again at every poll. */
const PAGES = new Map(
  Object.entries({ overview, queues, queue, consumers, routing, parked, transactions, connections }),
);

const app = document.getElementById('app');
const history = new History();
const poll = new Poll(refresh);

/** What was last drawn, which stays on screen while the broker cannot be reached. */
let shown = { broker: null, view: null };

async function describeBroker(signal) {
  const user = shown.broker?.user ?? (await get('whoami', {}, signal));
  const monitors = user.tags.some((tag) => tag === 'monitoring' || tag === 'administrator');
  const [totals, vhosts, nodes, branches] = await Promise.all([
    get('overview', {}, signal),
    get('vhosts', { columns: 'name' }, signal),
    monitors ? get('nodes', {}, signal) : [],
    monitors ? get('transactions', {}, signal) : null,
  ]);
  history.record({ ...totals.queue_totals, ...totals.message_stats });
  const inDoubt = branches?.filter(isInDoubt).length;
  return { user, totals, history, branches, inDoubt, node: nodes[0], vhosts: vhosts.map((each) => each.name) };
}

async function drawPage(view, signal) {
  const page = PAGES.get(view.page);
  try {
    return page ? await page(view, signal) : failure({ status: 404, message: 'There is no such page.' });
  } catch (error) {
    if (error.status === 0 || signal.aborted) throw error;
    return failure(error);
  }
}

async function refresh(signal, isTick) {
  try {
    const broker = isTick || !shown.broker ? await describeBroker(signal) : shown.broker;
    const place = here(broker.vhosts);
    const moved = !shown.view?.isAt(place);
    const view = moved ? new View(poll) : shown.view;
    view.prepare(place, broker, signal);
    const content = await drawPage(view, signal);
    if (signal.aborted) return;
    const first = !shown.view;
    shown = { broker, view };
    patch(app, shell(view, content));
    document.title = `${app.querySelector('h1')?.textContent ?? 'Error'} · Warren`;
    if (moved && !first) {
      app.querySelector('main').focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 401) {
      logOut();
      askForLogin(error.message);
    } else {
      showOutage(error);
    }
  }
}

/** The last figures stay on screen, dimmed, until the next poll that succeeds redraws them. */
function showOutage(error) {
  const banner = document.getElementById('outage');
  if (banner) {
    patch(banner, `${error.message} These figures are out of date. Trying again…`);
    banner.hidden = false;
  } else {
    patch(app, failure(error));
  }
}

function askForLogin(problem) {
  poll.stop();
  shown = {};
  document.title = 'Log in · Warren';
  app.replaceChildren(loginForm(problem, () => poll.start()));
  app.querySelector('input').focus();
}

onNavigation(() => poll.now());
addEventListener('keydown', (event) => {
  const search = app.querySelector('[type=search]');
  if (event.key === '/' && search && !event.target.closest('input, textarea, select, dialog')) {
    event.preventDefault();
    search.select();
  }
});
if (hasLogin()) {
  poll.start();
} else {
  askForLogin();
}
