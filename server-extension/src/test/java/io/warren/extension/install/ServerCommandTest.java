package io.warren.extension.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ServerCommandTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tomcat       | .        | --root=x   | 2 | use wildfly, payara or payara-micro
          wildfly      | .        | --root=x   | 2 | --root does not apply to wildfly
          wildfly      | .        | --config=x | 1 | is not a WildFly home
          payara       | absent   | --user=x   | 1 | is not a Payara Server home
          payara-micro | .        | --root=x   | 1 | is not a Payara Micro jar
          payara-micro | text.jar | --root=x   | 1 | is not a Payara Micro jar
          payara-micro | text.txt | --root=x   | 1 | is not a Payara Micro jar
          """)
  void namesWhatIsWrong(String server, String path, String option, int exitCode, String message)
      throws IOException {
    Files.writeString(directory.resolve("text.jar"), "text");
    Files.writeString(directory.resolve("text.txt"), "text");
    var errors = new StringWriter();
    var command = new CommandLine(new ServerCommand.Install()).setErr(new PrintWriter(errors));

    assertThat(command.execute(server, directory.resolve(path).toString(), option))
        .isEqualTo(exitCode);
    assertThat(errors.toString()).contains(message);
  }
}
