package io.warren.broker.management.definitions;

import io.warren.broker.security.User;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import java.util.List;

/**
 * Everything about a broker but its messages.
 *
 * @param users their own permissions are ignored in favour of the grants
 * @param unsupported what the file they were read from held beyond this, in words
 */
public record Definitions(
    List<User> users,
    List<VirtualHostDefinition> virtualHosts,
    List<Grant> grants,
    List<Hosted<Policy>> policies,
    List<Hosted<ExchangeDefinition>> exchanges,
    List<Hosted<QueueDefinition>> queues,
    List<Hosted<BindingDefinition>> bindings,
    List<String> unsupported) {}
