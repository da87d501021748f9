package io.warren.broker.management.metrics;

import io.warren.broker.error.BrokerException;
import io.warren.broker.management.Inventory;
import io.warren.broker.management.Management;
import io.warren.broker.management.Messages;
import io.warren.broker.management.QueueReport;
import io.warren.broker.management.Selection;
import io.warren.broker.session.BranchId;
import io.warren.broker.settings.Version;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanException;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import javax.management.RuntimeMBeanException;
import javax.management.StandardMBean;

/** Puts a broker into the platform's MBean server. */
public final class Jmx implements BrokerMXBean {
  private static final System.Logger LOG = System.getLogger(Jmx.class.getName());

  private final Management management;
  private final Inventory inventory;

  private Jmx(Management management) {
    this.management = management;
    this.inventory = management.inventory(Management.OPERATOR);
  }

  /** Registers {@code io.warren:type=Broker,port=N}, and returns what undoes that. */
  public static AutoCloseable register(Management management, int port) {
    try {
      ObjectName name = new ObjectName("io.warren:type=Broker,port=" + port);
      ManagementFactory.getPlatformMBeanServer().registerMBean(new Portable(management), name);
      return () -> ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
    } catch (JMException e) {
      LOG.log(Level.WARNING, "Warren is not visible in JMX", e);
      return () -> {};
    }
  }

  /** Turns a refusal into an exception whose class a remote client has. */
  private static final class Portable extends StandardMBean {
    Portable(Management management) {
      super(new Jmx(management), BrokerMXBean.class, true);
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature)
        throws MBeanException, ReflectionException {
      try {
        return super.invoke(operation, arguments, signature);
      } catch (BrokerException refusal) {
        throw new RuntimeMBeanException(new IllegalArgumentException(refusal.reason()));
      }
    }
  }

  @Override
  public String getVersion() {
    return Version.WARREN;
  }

  @Override
  public int getConnectionCount() {
    return management.clients().connections().size();
  }

  @Override
  public long getConsumerCount() {
    return inventory.totals(null).consumers();
  }

  @Override
  public long getMessagesReady() {
    return inventory.totals(null).depth().ready();
  }

  @Override
  public long getMessagesUnacknowledged() {
    return inventory.totals(null).depth().unacknowledged();
  }

  @Override
  public long getMessagesPublished() {
    return inventory.totals(null).received();
  }

  @Override
  public long getMessagesDelivered() {
    return inventory.totals(null).traffic().delivered();
  }

  @Override
  public long getMessagesParked() {
    return inventory.queues(null).stream()
        .filter(QueueReport::holdsParkedMessages)
        .mapToLong(QueueReport::messages)
        .sum();
  }

  @Override
  public long getMemoryUsed() {
    return management.node().memoryUsed();
  }

  @Override
  public long getDiskFree() {
    return management.node().diskFree();
  }

  @Override
  public boolean isLowOnDisk() {
    return management.node().lowOnDisk();
  }

  @Override
  public List<Queue> getQueues() {
    return inventory.queues(null).stream().map(Jmx::row).toList();
  }

  @Override
  public List<Transaction> getTransactions() {
    return management.branches().stream()
        .map(
            b ->
                new Transaction(b.id().toString(), b.state().name(), b.preparedAt().toEpochMilli()))
        .toList();
  }

  @Override
  public Queue queue(String virtualHost, String queue) {
    return row(inventory.queue(virtualHost, queue));
  }

  private static Queue row(QueueReport queue) {
    return new Queue(
        queue.virtualHost(),
        queue.name(),
        queue.depth().ready(),
        queue.depth().unacknowledged(),
        queue.consumers(),
        queue.paused(),
        queue.traffic().published(),
        queue.traffic().delivered(),
        queue.traffic().deadLettered());
  }

  @Override
  public long purge(String virtualHost, String queue) {
    return messages(virtualHost).purge(queue);
  }

  @Override
  public long replay(String virtualHost, String queue) {
    return messages(virtualHost).replay(queue, Selection.ALL).moved();
  }

  @Override
  public long move(String virtualHost, String queue, String destination) {
    return messages(virtualHost).move(queue, destination, Selection.ALL).moved();
  }

  @Override
  public void pause(String virtualHost, String queue) {
    messages(virtualHost).pause(queue, true);
  }

  @Override
  public void resume(String virtualHost, String queue) {
    messages(virtualHost).pause(queue, false);
  }

  @Override
  public void commitTransaction(String id) {
    management.resolve(BranchId.parse(id), true);
  }

  @Override
  public void rollBackTransaction(String id) {
    management.resolve(BranchId.parse(id), false);
  }

  @Override
  public void forgetTransaction(String id) {
    management.forget(BranchId.parse(id));
  }

  @Override
  public long backUp(String directory) {
    return management.backUp(Path.of(directory));
  }

  private Messages messages(String virtualHost) {
    return management.messages(Management.OPERATOR, virtualHost);
  }
}
