/** The AMQP connections that this user may see. */
import { path, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ago, plural, value } from '../lib/format.js';
import { ask } from '../ui/dialog.js';
import { badge, button, empty, filterBox, heading } from '../ui/parts.js';
import { figure, loadPage, pager, table } from '../ui/table.js';

const client = ({ name, ssl, client_properties: given }) => [
  h('div.labelled', h('span.name', value(given?.connection_name ?? given?.product ?? 'Unnamed')), ssl && badge('TLS', 'info')),
  h('small', name),
];

const close = (view, { name }) =>
  ask(view, {
    title: 'Close this connection?',
    text: `${name}. Its unacknowledged messages return to their queues, and its exclusive queues are deleted.`,
    verb: 'Close',
    dangerous: true,
    work: async () => {
      await send('DELETE', path`connections/${name}`);
      return 'Closed the connection.';
    },
  });

export async function connections(view) {
  const list = await loadPage(view, 'connections');
  const columns = [
    { title: 'Client', sort: 'name', cell: client },
    { title: 'User', sort: 'user', cell: (each) => each.user },
    { title: 'Virtual host', sort: 'vhost', cell: (each) => each.vhost },
    { title: 'State', sort: 'state', cell: (each) => badge(each.state, each.state === 'running' ? 'good' : 'warn') },
    { title: 'Channels', sort: 'channels', numeric: true, cell: (each) => figure(each.channels) },
    { title: 'Opened', sort: 'connected_at', numeric: true, cell: (each) => ago(each.connected_at) },
    { title: '', numeric: true, cell: (each) => button('Close', () => close(view, each)) },
  ];
  return [
    heading('Connections', plural(list.total_count, 'AMQP connection'), filterBox(view, 'Filter by address')),
    h('div.card',
      list.items.length > 0 ? table(columns, list.items, (each) => each.name, view.params)
        : list.total_count > 0 ? empty('search', 'No connection matches')
        : empty('connections', 'No client is connected', 'Beans inside the server need no connection: see Consumers.'),
      pager(list)),
  ];
}
