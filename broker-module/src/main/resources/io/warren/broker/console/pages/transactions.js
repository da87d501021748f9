/** XA branches that are prepared and wait for their transaction manager. */
import { path, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { duration, plural } from '../lib/format.js';
import { ask } from '../ui/dialog.js';
import { badge, button, empty, failure, heading, notice } from '../ui/parts.js';
import { figure, table } from '../ui/table.js';

const MAX_ROWS = 200;
const STATES = {
  prepared: 'just prepared',
  heuristic_commit: 'committed by an operator',
  heuristic_rollback: 'rolled back by an operator',
};

/** Every healthy transaction is prepared too, for some milliseconds. */
export const isInDoubt = (branch) => branch.state === 'prepared' && branch.age_seconds >= 5;

const resolve = (view, { id }, verb, step) =>
  ask(view, {
    title: `${verb} this branch?`,
    text: [h('code', id), ' If its database went the other way, the two will disagree. This cannot be undone.'],
    verb,
    dangerous: true,
    work: async () => {
      await send('POST', path`transactions/${id}/${step}`);
      return 'The outcome is on record until the transaction manager asks for it.';
    },
  });

const forget = (view, { id }) =>
  ask(view, {
    title: 'Forget this outcome?',
    text: [h('code', id), ' Its transaction manager will never learn what was decided.'],
    verb: 'Forget',
    dangerous: true,
    work: async () => {
      await send('DELETE', path`transactions/${id}`);
      return 'Forgot the branch.';
    },
  });

const actions = (view, branch) =>
  h('div.actions',
    branch.state === 'prepared'
      ? [
          button('Commit', () => resolve(view, branch, 'Commit', 'commit')),
          button('Roll back', () => resolve(view, branch, 'Roll back', 'rollback')),
        ]
      : button('Forget', () => forget(view, branch)));

export async function transactions(view) {
  const { branches, user } = view.broker;
  if (!branches) return failure({ status: 401, message: 'Seeing transactions takes the tag "monitoring".' });
  const columns = [
    { title: 'Branch', cell: (each) => [h('code', each.id), h('small', each.owner || 'this server')] },
    { title: 'State', cell: (each) => (isInDoubt(each) ? badge('in doubt', 'warn') : badge(STATES[each.state])) },
    { title: 'Age', numeric: true, cell: (each) => duration(each.age_seconds) },
    { title: 'Sends', numeric: true, cell: (each) => figure(each.publishes) },
    { title: 'Receives', numeric: true, cell: (each) => figure(each.settlements) },
    user.tags.includes('administrator') && { title: '', numeric: true, cell: (each) => actions(view, each) },
  ];
  return [
    heading('Transactions', `${plural(branches.length, 'prepared XA transaction')}, oldest first`),
    branches.length > 0 &&
      notice('warn', 'The application server finishes these when it recovers. Decide one yourself only if its transaction log is lost.'),
    h('div.card',
      branches.length > 0
        ? table(columns.filter(Boolean), branches.slice(0, MAX_ROWS), (each) => each.id)
        : empty('check', 'Nothing is in doubt', 'A transaction that is cut off between prepare and commit waits here.'),
      branches.length > MAX_ROWS && h('footer.pager', `The oldest ${MAX_ROWS} are shown.`)),
  ];
}
