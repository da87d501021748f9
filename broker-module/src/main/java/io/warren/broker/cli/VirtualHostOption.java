package io.warren.broker.cli;

import picocli.CommandLine.Option;

/** The one virtual host in which a command works. */
final class VirtualHostOption {
  @Option(names = "--vhost", paramLabel = "NAME", description = "The virtual host. Default: /")
  String name = "/";

  /** The path of a queue in the API. */
  String queue(String queue) {
    if (queue.isEmpty()) {
      throw Exit.USAGE.because("The queue's name is empty.");
    }
    return ApiClient.path("queues/%s/%s", name, queue);
  }
}
