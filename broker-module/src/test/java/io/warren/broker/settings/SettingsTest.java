package io.warren.broker.settings;

import static io.warren.broker.settings.Settings.ACKNOWLEDGEMENT_TIMEOUT;
import static io.warren.broker.settings.Settings.DATA_DIR;
import static io.warren.broker.settings.Settings.DISK_FREE_LIMIT;
import static io.warren.broker.settings.Settings.MAX_CHANNELS;
import static io.warren.broker.settings.Settings.MAX_CONNECTIONS;
import static io.warren.broker.settings.Settings.PORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final Map<String, String> NONE = Map.of();

  private static Settings resolve(
      Map<String, String> explicit, Map<String, String> system, Map<String, String> environment) {
    Properties properties = new Properties();
    properties.putAll(system);
    return Settings.resolve(explicit, properties, environment);
  }

  @Test
  void defaultsToLoopbackAndALastingDirectory() {
    Settings settings = resolve(NONE, NONE, NONE);

    assertThat(settings.get(Settings.BIND_ADDRESS).getHostAddress()).isEqualTo("127.0.0.1");
    assertThat(settings.get(PORT)).isEqualTo(5672);
    assertThat(settings.get(DATA_DIR))
        .isEqualTo(Path.of(System.getProperty("user.home"), ".warren", "data"));
    assertThat(settings.get(Settings.MEMORY_BUDGET))
        .isEqualTo(Runtime.getRuntime().maxMemory() / 100 * 20);
    assertThat(Settings.ALL).allSatisfy(setting -> assertThat(settings.get(setting)).isNotNull());
  }

  @Test
  void prefersExplicitValuesToPropertiesToTheEnvironment() {
    Settings settings =
        resolve(
            Map.of("port", "1", "max-channels", " "),
            Map.of("warren.port", "2", "warren.max-channels", "2"),
            Map.of(
                "WARREN_PORT", "3", "WARREN_MAX_CHANNELS", "3", "WARREN_MAX_CONNECTIONS", " 3\r"));

    assertThat(settings.get(PORT)).isEqualTo(1);
    assertThat(settings.get(MAX_CHANNELS)).isEqualTo(2);
    assertThat(settings.get(MAX_CONNECTIONS)).isEqualTo(3);
    assertThat(settings.withFreePorts().get(PORT)).isEqualTo(1);
  }

  @Test
  void suggestsTheNameThatWasMeant() {
    assertThatThrownBy(() -> resolve(NONE, Map.of("warren.dataDir", "x"), NONE))
        .isInstanceOf(SettingException.class)
        .hasMessage("Unknown system property warren.dataDir. Did you mean warren.data-dir?");
    assertThatThrownBy(() -> resolve(NONE, NONE, Map.of("WARREN_PROT", "1")))
        .hasMessage("Unknown environment variable WARREN_PROT. Did you mean WARREN_PORT?");
    assertThatThrownBy(() -> resolve(NONE, NONE, Map.of("warren_port", "1")))
        .hasMessageContaining("Did you mean WARREN_PORT?");
    assertThatThrownBy(() -> resolve(Map.of("storage-location", "x"), NONE, NONE))
        .hasMessageContainingAll("storage-location", "Known: ", "data-dir");
  }

  @Test
  void overlooksWhatLaunchersAndKubernetesSet() {
    Map<String, String> environment =
        Map.of(
            "WARREN_HOME", "/opt/warren",
            "WARREN_OPTS", "-Xmx1g",
            "WARREN_PORT", "tcp://10.0.0.1:5672",
            "WARREN_HTTP_PORT", "tcp://10.0.0.2:80",
            "WARREN_SERVICE_HOST", "10.0.0.1",
            "WARREN_SERVICE_PORT_AMQP", "5672",
            "WARREN_PORT_5672_TCP_ADDR", "10.0.0.1",
            "WARREN_HEADLESS_SERVICE_PORT", "5672",
            "WARRENTY", "none");

    Settings settings = resolve(NONE, Map.of("warren.home", "/opt/warren"), environment);

    assertThat(Settings.ALL).noneMatch(settings::isGiven);
  }

  @ParameterizedTest
  @CsvSource({
    "WARREN_PORT, 65536, from 0 to 65535",
    "WARREN_PORT, five, whole number",
    "WARREN_MAX_CHANNELS, 0, from 1",
    "WARREN_MEMORY_BUDGET, 64, from 4MiB",
    "WARREN_MEMORY_BUDGET, 200%, to 90%",
    "WARREN_MAX_MESSAGE_SIZE, 9999999999999999999TB, to 512MiB",
    "WARREN_DISK_FREE_LIMIT, -1, such as 512KiB",
    "WARREN_DISK_FREE_LIMIT, 10%, such as 512KiB",
    "WARREN_HEARTBEAT, 60, with its unit",
    "WARREN_HEARTBEAT, -PT1S, from 0",
    "WARREN_VIRTUAL_HOSTS, 'a,,b', separated by commas"
  })
  void namesABadValueItsSourceAndWhatFits(String variable, String value, String hint) {
    assertThatThrownBy(() -> resolve(NONE, NONE, Map.of(variable, value)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll(variable, "'" + value + "'", hint);
  }

  @ParameterizedTest
  @CsvSource({"7, 7", "7B, 7", "2k, 2048", "2 KiB, 2048", "2kb, 2000", "1.5G, 1610612736"})
  void readsSizes(String text, long bytes) {
    assertThat(Settings.defaults().with(DISK_FREE_LIMIT, text).get(DISK_FREE_LIMIT))
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "250ms, 250", "1.5 S, 1500", "2min, 120000", "1d, 86400000", "PT2S, 2000"})
  void readsDurations(String text, long millis) {
    assertThat(Settings.defaults().with(ACKNOWLEDGEMENT_TIMEOUT, text).get(ACKNOWLEDGEMENT_TIMEOUT))
        .isEqualTo(Duration.ofMillis(millis));
  }

  @Test
  void neverShowsASecret() {
    Settings settings = Settings.defaults().with(Settings.DEFAULT_PASSWORD, " hunter2");

    assertThat(settings.get(Settings.DEFAULT_PASSWORD)).contains(" hunter2");
    assertThat(settings.toString()).doesNotContain("hunter2");
  }

  @Test
  void listsAndDocumentsEverySetting() throws Exception {
    String page = Files.readString(Path.of("../docs/configuration.md"));

    assertThat(Settings.ALL)
        .hasSameSizeAs(
            Arrays.stream(Settings.class.getFields())
                .filter(field -> field.getType() == Setting.class)
                .toList());
    assertThat(Settings.ALL.stream().map(SettingsTest::row).filter(row -> !page.contains(row)))
        .as("rows missing from docs/configuration.md")
        .isEmpty();
  }

  private static String row(Setting<?> setting) {
    String fallback = setting.defaultText().isEmpty() ? "none" : "`" + setting.defaultText() + "`";
    return "| `" + setting + "` | " + fallback + " | " + setting.description() + " |";
  }
}
