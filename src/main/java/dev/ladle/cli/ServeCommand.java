package dev.ladle.cli;

import dev.ladle.core.Failure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Starts the console. */
@Command(name = "serve", mixinStandardHelpOptions = true, description = "Starts the console.")
final class ServeCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new Failure("the console is not built yet");
  }
}
