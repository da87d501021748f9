package io.warren.extension.install;

import io.warren.api.AmqpConnectionFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What Warren needs in a Payara domain, in the order of creation. Payara recovers neither inbound
 * branches nor pools that applications define, so recovery rests on a server-level XA pool with a
 * JNDI name, which reports every branch in the broker.
 */
enum PayaraEntry {
  ADAPTER(
      "the adapter warren",
      "/domain/applications/application[@name='warren'] | //application-ref[@ref='warren']",
      "deploy --name=warren",
      "undeploy warren"),
  POOL(
      "the XA pool WarrenPool",
      "/domain/resources/connector-connection-pool[@name='WarrenPool']",
      "create-connector-connection-pool --raname=warren --transactionsupport=XATransaction"
          + " --steadypoolsize=0 --connectiondefinition="
          + AmqpConnectionFactory.class.getName()
          + " WarrenPool",
      "delete-connector-connection-pool WarrenPool"),
  JNDI_NAME(
      "the JNDI name eis/warren",
      "/domain/resources/connector-resource[@jndi-name='eis/warren']"
          + " | //resource-ref[@ref='eis/warren']",
      "create-connector-resource --poolname=WarrenPool eis/warren",
      "delete-connector-resource eis/warren");

  final String description;

  /** Selects its elements in domain.xml. */
  final String xpath;

  private final String creation;
  private final String deletion;

  PayaraEntry(String description, String xpath, String creation, String deletion) {
    this.description = description;
    this.xpath = xpath;
    this.creation = creation;
    this.deletion = deletion;
  }

  static List<PayaraEntry> inOrderOfDeletion() {
    return List.of(JNDI_NAME, POOL, ADAPTER);
  }

  /** Payara's copy of the archive that was deployed. */
  static Path deployedRar(Path domain) {
    return domain.resolve("applications/__internal/warren/warren.rar");
  }

  /** The words of the asadmin command. */
  List<String> creation(String rar) {
    List<String> words = new ArrayList<>(List.of(creation.split(" ", -1)));
    if (this == ADAPTER) {
      words.add(rar);
    }
    return words;
  }

  List<String> deletion() {
    return List.of(deletion.split(" ", -1));
  }
}
