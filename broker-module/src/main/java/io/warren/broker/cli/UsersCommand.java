package io.warren.broker.cli;

import static io.warren.broker.cli.ApiClient.path;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists and changes users and their permissions. It never prints a password's hash. */
@Command(name = "users", description = "Lists and changes users and their permissions.")
final class UsersCommand extends OperatorCommand {
  private static final String PASSWORD = "The password is asked for, or read from standard input.";
  private static final String TAGS = "management, policymaker, monitoring or administrator";

  @Override
  void run() {
    JsonNode users = api().get("users?columns=name,tags");
    Map<String, List<JsonNode>> grants =
        JsonText.items(api().get("permissions")).stream()
            .collect(Collectors.groupingBy(grant -> grant.path("user").asText()));
    for (JsonNode user : users) {
      ((ObjectNode) user)
          .putArray("permissions")
          .addAll(grants.getOrDefault(user.path("name").asText(), List.of()));
    }
    report(users, () -> table(users));
  }

  private static Table table(JsonNode users) {
    Table table = new Table("USER", "TAGS", "VHOST", "CONFIGURE", "WRITE", "READ");
    for (JsonNode user : users) {
      String name = user.path("name").asText();
      String tags =
          JsonText.items(user.path("tags")).stream()
              .map(JsonNode::asText)
              .collect(Collectors.joining(","));
      if (user.path("permissions").isEmpty()) {
        table.add(name, tags);
      }
      for (JsonNode grant : user.path("permissions")) {
        table.add(
            name,
            tags,
            grant.path("vhost").asText(),
            grant.path("configure").asText(),
            grant.path("write").asText(),
            grant.path("read").asText());
      }
    }
    return table;
  }

  @Command(
      abbreviateSynopsis = true,
      sortOptions = false,
      description = {"Adds a user, with no permissions.", PASSWORD})
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--tags", paramLabel = "TAG,...", description = TAGS) @Nullable String tags) {
    if (api().getUnless(Exit.NOT_FOUND, user(name)) != null) {
      throw Exit.FAILED.because("The user '" + name + "' already exists.");
    }
    ObjectNode fields = JsonText.object().put("tags", requireNonNullElse(tags, ""));
    api().send("PUT", user(name), fields.put("password", newPassword(name)));
    done("added", name, "Added '" + name + "'. Give permissions with: warren users grant");
  }

  @Command(
      abbreviateSynopsis = true,
      sortOptions = false,
      description = {"Changes a user's password.", PASSWORD})
  void password(@Parameters(paramLabel = "NAME") String name) {
    ObjectNode fields = JsonText.object().set("tags", api().get(user(name)).path("tags"));
    api().send("PUT", user(name), fields.put("password", newPassword(name)));
    done("changed", name, "Changed the password of '" + name + "'.");
  }

  @Command(abbreviateSynopsis = true, sortOptions = false, description = "Replaces a user's tags.")
  void tags(
      @Parameters(index = "0", paramLabel = "NAME") String name,
      @Parameters(index = "1..*", paramLabel = "TAG", split = ",", description = TAGS)
          @Nullable List<String> tags) {
    api().get(user(name)); // A PUT would create a misspelt user.
    ObjectNode fields = JsonText.object();
    ArrayNode wanted = fields.putArray("tags");
    requireNonNullElse(tags, List.<String>of()).forEach(wanted::add);
    api().send("PUT", user(name), fields);
    done("changed", name, "Changed the tags of '" + name + "'.");
  }

  @Command(
      abbreviateSynopsis = true,
      sortOptions = false,
      description = {
        "Sets a user's permissions in a virtual host.",
        "With no pattern, all three are .*; otherwise one that is left out allows nothing."
      })
  void grant(
      @Parameters(paramLabel = "NAME") String name,
      @Mixin VirtualHostOption virtualHost,
      @Option(
              names = "--configure",
              paramLabel = "REGEX",
              description = "May declare and delete these.")
          @Nullable String configure,
      @Option(names = "--write", paramLabel = "REGEX", description = "May publish to these.")
          @Nullable String write,
      @Option(names = "--read", paramLabel = "REGEX", description = "May consume from these.")
          @Nullable String read) {
    String absent = configure == null && write == null && read == null ? ".*" : "";
    ObjectNode patterns =
        JsonText.object()
            .put("configure", requireNonNullElse(configure, absent))
            .put("write", requireNonNullElse(write, absent))
            .put("read", requireNonNullElse(read, absent));
    api().send("PUT", path("permissions/%s/%s", virtualHost.name, name), patterns);
    done("granted", name, "Set the permissions of '" + name + "' in '" + virtualHost.name + "'.");
  }

  @Command(
      abbreviateSynopsis = true,
      sortOptions = false,
      description = "Shuts a user out of a virtual host.")
  void revoke(@Parameters(paramLabel = "NAME") String name, @Mixin VirtualHostOption virtualHost) {
    api().delete(path("permissions/%s/%s", virtualHost.name, name));
    done("revoked", name, "Shut '" + name + "' out of '" + virtualHost.name + "'.");
  }

  @Command(
      abbreviateSynopsis = true,
      sortOptions = false,
      description = "Deletes a user, and closes their connections.")
  void delete(@Parameters(paramLabel = "NAME") String name) {
    api().delete(user(name));
    done("deleted", name, "Deleted '" + name + "'.");
  }

  private static String user(String name) {
    if (name.isEmpty()) {
      throw Exit.USAGE.because("The user's name is empty.");
    }
    return path("users/%s", name);
  }

  private static String newPassword(String name) {
    if (!Terminal.isInteractive()) {
      return Input.password(Input.STANDARD);
    }
    String password = Input.typedPassword("New password of " + name);
    if (!password.equals(Input.typedPassword("Once more"))) {
      throw Exit.USAGE.because("The passwords differ.");
    }
    return password;
  }

  private void done(String what, String name, String sentence) {
    report(JsonText.object().put(what, name), sentence);
  }
}
