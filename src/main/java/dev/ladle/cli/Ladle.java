package dev.ladle.cli;

import io.quarkus.runtime.annotations.QuarkusMain;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The main class. Only {@code serve} boots Quarkus. */
@QuarkusMain
@Command(
    name = "ladle",
    mixinStandardHelpOptions = true,
    description = "Runs data pipelines and jobs.",
    subcommands = {ServeCommand.class})
public final class Ladle {
  private Ladle() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Ladle()).execute(arguments));
  }
}
