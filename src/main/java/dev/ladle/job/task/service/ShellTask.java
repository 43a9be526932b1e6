package dev.ladle.job.task.service;

import dev.ladle.core.Failure;
import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.yaml.Checked;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a program. */
@Kind(
    name = "shell",
    group = "Services",
    help =
        "Runs a program on this machine, with its output in the log. An exit status other than 0"
            + " fails the task.")
public record ShellTask(
    @Option(
            value =
                "The program, then each argument. No shell reads them, so a value stays one"
                    + " argument.",
            required = true)
        List<String> command,
    @Option(
            value = "The folder that it runs in; where the definition's paths start if left out.",
            role = Option.Role.PATH)
        @Nullable String folder,
    @Option("Environment variables to set.") Map<String, String> env,
    @Option(
            value =
                "More of Ladle's own environment variables to pass on, by name. Not in the"
                    + " console.",
            role = Option.Role.NAME)
        List<String> inherit)
    implements Task, Checked {

  /** Any other variable may hold a connection's password or the console's keys. */
  private static final Pattern ORDINARY =
      Pattern.compile(
          "(?i)PATH|HOME|USER|LOGNAME|LANG|LC_\\w+|TZ|TMPDIR|JAVA_HOME|SystemRoot|ComSpec|PATHEXT|TE?MP|USERPROFILE");

  @Override
  public void check(Objections objections) {
    if (inherit.stream().anyMatch(name -> name.toUpperCase(Locale.ROOT).startsWith("LADLE_"))) {
      objections.add("inherit", "Ladle's own settings are never passed on");
    }
    if (env.keySet().stream().anyMatch(name -> name.contains("="))) {
      objections.add("env", "the name of an environment variable cannot hold =");
    }
  }

  @Override
  public Result run(TaskContext context) throws IOException {
    if (!context.setup().shell()) {
      throw new Failure(
          "shell tasks are off in this console; only the installation's administrator can turn them"
              + " on");
    } else if (context.files().confined() && !inherit.isEmpty()) {
      throw new Failure("the console passes on none of its environment; give values with env");
    } else if (Stream.concat(command.stream(), env.values().stream())
        .anyMatch(text -> text.contains("\0"))) {
      throw new Failure(
          "an argument or environment variable holds a NUL character, which no program can be"
              + " given");
    }
    Path where = context.files().resolve(Objects.requireNonNullElse(folder, ""));
    if (!Files.isDirectory(where)) {
      throw new Failure(
          "there is no folder '" + Objects.requireNonNullElse(folder, ".") + "' to run in");
    }
    ProcessBuilder builder = new ProcessBuilder(command).directory(where.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> !ORDINARY.matcher(name).matches() && !inherit.contains(name));
    builder.environment().putAll(env);
    new Program(builder, context::output).run(context.cancellation());
    return Result.DONE;
  }
}
