package io.warren.tests.apps;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import java.time.Duration;

/** Holds up its application until a message comes to the queue "go", and passes that on. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class SlowStarter {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @PostConstruct
  void start() {
    try (AmqpConnection connection = warren.connect()) {
      connection.send("relayed", AmqpMessage.ofText("starting"));
      connection.send("relayed", connection.receive("go", Duration.ofMinutes(2)).orElseThrow());
    }
  }
}
