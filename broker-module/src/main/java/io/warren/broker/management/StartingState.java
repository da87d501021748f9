package io.warren.broker.management;

import io.warren.broker.management.definitions.Definitions;
import io.warren.broker.management.definitions.DefinitionsReader;
import io.warren.broker.management.definitions.Grant;
import io.warren.broker.message.FieldTable;
import io.warren.broker.security.PasswordHash;
import io.warren.broker.security.Permissions;
import io.warren.broker.security.Role;
import io.warren.broker.security.User;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Sets up what the settings ask for at start: the default user, and the definitions file. */
final class StartingState {
  private static final String SECTION = "broker";

  /** Once it is there, a default user that was deleted stays deleted. */
  private static final String INITIALISED = "initialised";

  private final EngineCalls calls;
  private final Registry registry;
  private final Settings settings;

  StartingState(EngineCalls calls, Registry registry, Settings settings) {
    this.calls = calls;
    this.registry = registry;
    this.settings = settings;
  }

  void establish() {
    Optional<Path> file = settings.get(Settings.DEFINITIONS);
    Optional<Definitions> definitions = file.map(path -> naming(path, () -> read(path)));
    boolean fresh =
        calls.ask(() -> !calls.engine.catalog().section(SECTION).containsKey(INITIALISED));
    boolean needsUser = fresh && definitions.map(each -> each.users().isEmpty()).orElse(true);
    if (needsUser) {
      User user = defaultUser();
      calls.run(() -> registry.defineUser(user));
    }
    definitions.ifPresent(
        each ->
            naming(
                file.orElseThrow(),
                () -> {
                  new DefinitionsTransfer(calls, registry).load(each, false);
                  return each;
                }));
    calls.run(
        () -> {
          List.copyOf(calls.engine.virtualHosts().keySet()).forEach(host -> adopt(host, needsUser));
          if (fresh) {
            calls.engine.catalog().put(SECTION, INITIALISED, FieldTable.EMPTY);
          }
        });
  }

  /** Lets the default user into a virtual host, if either of them is new. */
  private void adopt(String host, boolean userIsNew) {
    boolean hostIsNew = !registry.rules().hosts().containsKey(host);
    User user = registry.users.find(settings.get(Settings.DEFAULT_USER));
    if ((hostIsNew || userIsNew)
        && user != null
        && user.has(Role.ADMINISTRATOR)
        && !user.permissions().containsKey(host)) {
      registry.grant(List.of(new Grant(user.name(), host, Permissions.ALL)));
    }
    if (hostIsNew) {
      registry.changeHost(host, same -> same);
    }
  }

  private User defaultUser() {
    String name = settings.get(Settings.DEFAULT_USER);
    Optional<String> password = settings.get(Settings.DEFAULT_PASSWORD);
    if (password.isEmpty() && !name.equals(User.GUEST)) {
      throw new IllegalArgumentException("default-user '" + name + "' needs a default-password");
    }
    return new User(
        name,
        password.map(PasswordHash::of).orElseGet(() -> PasswordHash.ofWellKnown(User.GUEST)),
        List.of(Role.ADMINISTRATOR.tag()),
        Map.of());
  }

  private static Definitions read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] text = in.readNBytes(DefinitionsReader.MAX_BYTES);
      if (in.read() >= 0) {
        throw new IllegalArgumentException("it has over " + DefinitionsReader.MAX_BYTES + " bytes");
      }
      return DefinitionsReader.read(text, null);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.toString(), e);
    }
  }

  private static <T> T naming(Path file, Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the definitions in " + file + ": " + e.getMessage(), e);
    }
  }
}
