package io.warren.broker.management;

import io.warren.broker.Broker;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a new broker, and its administrator. */
abstract class BrokerPerTest {
  final Broker broker = Broker.startTemporary();
  final Api api = Api.guest(broker);

  @AfterEach
  void stopBroker() {
    broker.close();
  }
}
