package io.warren.broker.cli;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** Lists prepared XA branches, and decides those whose transaction manager never will. */
@Command(name = "transactions", description = "Lists and resolves in-doubt transactions.")
final class TransactionsCommand extends OperatorCommand {
  private static final String RISK = "? If its database went the other way, the two will disagree.";

  @Option(
      names = {"-y", "--yes"},
      scope = ScopeType.INHERIT,
      description = "Does not ask first at a terminal.")
  boolean confirmed;

  @Override
  void run() {
    JsonNode branches = api().get("transactions");
    report(branches, () -> branches.isEmpty() ? "No transaction is in doubt." : table(branches));
  }

  private static Table table(JsonNode branches) {
    Table table = new Table("ID", "STATE", "AGE", "SENDS", "RECEIVES", "OWNER");
    for (JsonNode branch : branches) {
      table.add(
          branch.path("id").asText(),
          branch.path("state").asText(),
          Terminal.duration(branch.path("age_seconds").asLong()),
          branch.path("publishes").asLong(),
          branch.path("settlements").asLong(),
          branch.path("owner").asText(""));
    }
    return table;
  }

  @Command(description = "Commits a branch in place of its transaction manager.")
  void commit(@Parameters(paramLabel = "ID") String id) {
    confirm("Commit " + id + RISK);
    api().send("POST", ApiClient.path("transactions/%s/commit", id), JsonText.object());
    report(JsonText.object().put("committed", id), "Committed " + id + ".");
  }

  @Command(description = "Rolls a branch back in place of its transaction manager.")
  void rollback(@Parameters(paramLabel = "ID") String id) {
    confirm("Roll back " + id + RISK);
    api().send("POST", ApiClient.path("transactions/%s/rollback", id), JsonText.object());
    report(JsonText.object().put("rolled_back", id), "Rolled back " + id + ".");
  }

  @Command(description = "Drops the record of a branch that an operator decided.")
  void forget(@Parameters(paramLabel = "ID") String id) {
    confirm("Forget " + id + "? Its transaction manager will never learn the outcome.");
    api().delete(ApiClient.path("transactions/%s", id));
    report(JsonText.object().put("forgotten", id), "Forgot " + id + ".");
  }

  private void confirm(String question) {
    if (!confirmed) {
      Terminal.confirm(question);
    }
  }
}
