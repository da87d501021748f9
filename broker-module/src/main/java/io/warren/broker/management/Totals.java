package io.warren.broker.management;

import io.warren.broker.engine.Names;
import io.warren.broker.engine.VirtualHost;
import io.warren.broker.engine.queue.Depth;
import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.Traffic;
import java.util.List;

/**
 * The figures of some virtual hosts, added up.
 *
 * @param received how many messages publishers have sent, whatever number of queues each reached
 */
public record Totals(
    long queues,
    long exchanges,
    long consumers,
    Depth depth,
    long parked,
    long received,
    long unroutable,
    Traffic traffic) {

  static Totals of(List<VirtualHost> hosts) {
    Traffic traffic = new Traffic();
    Depth depth = new Depth(0, 0, 0, 0);
    long consumers = 0;
    long parked = 0;
    for (VirtualHost host : hosts) {
      traffic.add(host.trafficOfDeletedQueues());
      for (Queue queue : host.queues()) {
        Depth more = queue.depth();
        depth =
            new Depth(
                depth.ready() + more.ready(),
                depth.readyBytes() + more.readyBytes(),
                depth.unacknowledged() + more.unacknowledged(),
                depth.waiting() + more.waiting());
        parked += queue.name().equals(Names.PARKED) ? more.ready() : 0;
        consumers += queue.status().consumers();
        traffic.add(queue.traffic());
      }
    }
    return new Totals(
        hosts.stream().mapToLong(host -> host.queues().size()).sum(),
        hosts.stream().mapToLong(host -> host.exchanges().size()).sum(),
        consumers,
        depth,
        parked,
        hosts.stream().mapToLong(VirtualHost::received).sum(),
        hosts.stream().mapToLong(VirtualHost::unroutable).sum(),
        traffic);
  }
}
