package io.warren.extension.wildfly;

import static io.warren.broker.management.Management.OPERATOR;

import io.warren.broker.engine.Names;
import io.warren.broker.error.BrokerException;
import io.warren.broker.management.Management;
import io.warren.broker.management.Messages;
import io.warren.broker.management.QueueReport;
import io.warren.broker.management.Selection;
import io.warren.broker.session.Branch;
import io.warren.broker.session.BranchId;
import java.util.function.BiConsumer;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.OperationStepHandler;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.SimpleOperationDefinitionBuilder;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The subsystem's operations, each a translation to and from the broker's own. */
final class BrokerOperations {
  private static final AttributeDefinition VIRTUAL_HOST =
      text("virtual-host", true).setDefaultValue(new ModelNode("/")).build();
  private static final AttributeDefinition QUEUE = text("queue", false).build();
  private static final AttributeDefinition FROM_QUEUE = text("from-queue", true).build();
  private static final AttributeDefinition ID = text("id", false).build();

  private interface Action {
    ModelNode run(Management broker, ModelNode request) throws OperationFailedException;
  }

  private final ManagementResourceRegistration subsystem;

  private BrokerOperations(ManagementResourceRegistration subsystem) {
    this.subsystem = subsystem;
  }

  static void register(ManagementResourceRegistration subsystem) {
    var all = new BrokerOperations(subsystem);
    all.add("list-queues", false, BrokerOperations::listQueues, VIRTUAL_HOST);
    all.add("purge-queue", true, BrokerOperations::purge, VIRTUAL_HOST, QUEUE);
    all.add("replay-parked", true, BrokerOperations::replay, VIRTUAL_HOST, FROM_QUEUE);
    all.add("list-transactions", false, (broker, request) -> listTransactions(broker));
    all.add("commit-transaction", true, onBranch((broker, id) -> broker.resolve(id, true)), ID);
    all.add("rollback-transaction", true, onBranch((broker, id) -> broker.resolve(id, false)), ID);
    all.add("forget-transaction", true, onBranch(Management::forget), ID);
  }

  private static ModelNode listQueues(Management broker, ModelNode request)
      throws OperationFailedException {
    ModelNode rows = new ModelNode().setEmptyList();
    for (QueueReport queue : broker.inventory(OPERATOR).queues(value(VIRTUAL_HOST, request))) {
      ModelNode row = rows.add();
      row.get("name").set(queue.name());
      row.get("ready").set(queue.depth().ready());
      row.get("unacknowledged").set(queue.depth().unacknowledged());
      row.get("delayed").set(queue.depth().waiting());
      row.get("consumers").set(queue.consumers());
    }
    return rows;
  }

  private static ModelNode purge(Management broker, ModelNode request)
      throws OperationFailedException {
    Messages messages = broker.messages(OPERATOR, value(VIRTUAL_HOST, request));
    return new ModelNode(messages.purge(value(QUEUE, request)));
  }

  private static ModelNode replay(Management broker, ModelNode request)
      throws OperationFailedException {
    String host = value(VIRTUAL_HOST, request);
    String from = FROM_QUEUE.validateOperation(request).asStringOrNull();
    var selection = new Selection(Long.MAX_VALUE, null, from, Selection.ALL.from());
    // The queue exists only once something has been parked.
    Messages.Moved outcome =
        broker.inventory(OPERATOR).queues(host).stream().anyMatch(QueueReport::holdsParkedMessages)
            ? broker.messages(OPERATOR, host).replay(Names.PARKED, selection)
            : new Messages.Moved(0, 0, null);
    var result = new ModelNode();
    result.get("replayed").set(outcome.moved());
    result.get("skipped").set(outcome.skipped());
    return result;
  }

  private static ModelNode listTransactions(Management broker) {
    ModelNode rows = new ModelNode().setEmptyList();
    for (Branch branch : broker.branches()) {
      ModelNode row = rows.add();
      row.get("id").set(branch.id().toString());
      row.get("owner").set(branch.owner());
      row.get("state").set(branch.state().name());
      row.get("prepared-at").set(branch.preparedAt().toString());
      row.get("publishes").set(branch.publishes());
      row.get("settlements").set(branch.settlements());
    }
    return rows;
  }

  private static Action onBranch(BiConsumer<Management, BranchId> action) {
    return (broker, request) -> {
      action.accept(broker, BranchId.parse(value(ID, request)));
      return new ModelNode();
    };
  }

  private void add(
      String name, boolean modifies, Action action, AttributeDefinition... parameters) {
    var definition =
        new SimpleOperationDefinitionBuilder(name, new Descriptions())
            .setRuntimeOnly()
            .setParameters(parameters);
    if (!modifies) {
      definition.setReadOnly();
    }
    OperationStepHandler step =
        (context, request) -> {
          try {
            Management broker = BrokerService.running(context, modifies).management();
            context.getResult().set(action.run(broker, request));
          } catch (BrokerException | IllegalArgumentException | IllegalStateException e) {
            throw new OperationFailedException(e.getMessage());
          }
        };
    subsystem.registerOperationHandler(
        definition.build(),
        (context, request) -> context.addStep(step, OperationContext.Stage.RUNTIME));
  }

  private static SimpleAttributeDefinitionBuilder text(String name, boolean optional) {
    return new SimpleAttributeDefinitionBuilder(name, ModelType.STRING, optional);
  }

  private static String value(AttributeDefinition parameter, ModelNode request)
      throws OperationFailedException {
    ModelNode given = parameter.validateOperation(request);
    return (given.isDefined() ? given : parameter.getDefaultValue()).asString();
  }
}
