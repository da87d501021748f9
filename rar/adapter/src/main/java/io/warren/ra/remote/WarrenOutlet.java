package io.warren.ra.remote;

import io.warren.api.AmqpException;
import io.warren.broker.error.ReplyCode;
import io.warren.broker.message.Message;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Causes;
import java.io.IOException;
import java.util.Map;

/** A connection on which a Warren is asked to commit, prepare and recover. */
final class WarrenOutlet extends Outlet {
  final Extension extension;
  final String token;
  final String brokerId;

  WarrenOutlet(Wire wire, ServerIdentity server) throws IOException {
    super(wire);
    extension = new Extension(channel);
    try {
      Extension.Answer hello =
          extension.ask("hello", Map.of("server", server.name(), "run", server.run())).accepted();
      token = hello.text("token");
      brokerId = hello.text("broker");
    } catch (AmqpException e) {
      if (!Causes.isRefusal(e, ReplyCode.RESOURCE_LOCKED)) {
        throw e;
      }
      // It passes by itself if the other process is our own last run, and died with its machine.
      throw new BrokerUnavailableException(
          e.getMessage() + ". If this server is a copy of another, delete " + server.path(), e);
    }
  }

  @Override
  boolean mayRoute(Message message) throws IOException {
    Map<String, Object> arguments =
        Map.of(
            "exchange", message.exchange(),
            "routing-key", message.routingKey(),
            "headers", ClientTypes.toClient(message.properties().headers()));
    return Boolean.parseBoolean(extension.ask("check", arguments).accepted().text("routable"));
  }
}
