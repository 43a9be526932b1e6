package dev.ladle.job.task.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.core.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One run of a program, which takes all that it started with it when it is cancelled. */
final class Program {
  private static final Duration GRACE = Duration.ofSeconds(3);
  private static final int LONGEST_LINE = 64 << 10;

  /** With this a program leads a process group, which holds even those whose parent has gone. */
  private static final Optional<String> SETSID =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(path -> Files.isExecutable(Path.of(path)))
          .findFirst();

  private final ProcessBuilder builder;
  private final String name;
  private final Consumer<List<String>> output;
  private volatile String lastLine = "";
  private volatile boolean over;

  Program(ProcessBuilder builder, Consumer<List<String>> output) {
    this.builder = builder;
    this.name = builder.command().get(0);
    this.output = output;
  }

  void run(Cancellation cancellation) throws IOException {
    cancellation.check();
    Process process = start();
    process.getOutputStream().close();
    CompletableFuture<Void> reading =
        CompletableFuture.runAsync(() -> read(process), Threads.pool());
    CompletableFuture<Process> waiting = process.onExit();
    try (var unused = cancellation.onCancel(() -> waiting.complete(process))) {
      waiting.join();
    }
    if (cancellation.isCancelled()) {
      endTree(process);
    }
    finishReading(reading, cancellation);
    cancellation.check();
    if (process.exitValue() != 0) {
      boolean oneLine = process.exitValue() == 127 && name.contains(" ");
      throw new Failure(
          "'%s' ended with status %d%s%s"
              .formatted(
                  name,
                  process.exitValue(),
                  lastLine.isEmpty() ? "" : ": " + lastLine,
                  oneLine ? "; write the program and each argument as items of a list" : ""));
    }
  }

  private Process start() {
    SETSID.ifPresent(
        setsid ->
            builder.command(
                Stream.concat(Stream.of(setsid, "--"), builder.command().stream()).toList()));
    try {
      return builder.redirectErrorStream(true).start();
    } catch (IOException missing) {
      throw Failure.of("cannot start '" + name + "'", missing);
    }
  }

  private void read(Process process) {
    StringBuilder line = new StringBuilder();
    try (Reader text = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
      for (int next = text.read(); next >= 0 && !over; next = text.read()) {
        if (next != '\n' && next != '\r') {
          line.append((char) next);
        }
        if (next == '\n' || line.length() == LONGEST_LINE) {
          print(line);
        }
      }
    } catch (IOException closed) {
      // Ending the process closes its output.
    }
    if (!line.isEmpty() && !over) {
      print(line);
    }
  }

  private void print(StringBuilder line) {
    String text = line.toString();
    line.setLength(0);
    lastLine = text.isBlank() ? lastLine : text.strip();
    output.accept(List.of(text));
  }

  /** Something left running in the background may hold the output open for ever. */
  private void finishReading(CompletableFuture<Void> reading, Cancellation cancellation) {
    reading
        .completeOnTimeout(
            null, cancellation.isCancelled() ? 200 : GRACE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    over = true;
  }

  private static void endTree(Process process) throws IOException {
    List<ProcessHandle> tree =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    signalGroup(process, "TERM");
    tree.forEach(ProcessHandle::destroy);
    process.onExit().completeOnTimeout(process, GRACE.toMillis(), TimeUnit.MILLISECONDS).join();
    List<ProcessHandle> rest =
        tree.stream().flatMap(each -> Stream.concat(Stream.of(each), each.descendants())).toList();
    signalGroup(process, "KILL");
    rest.forEach(ProcessHandle::destroyForcibly);
  }

  private static void signalGroup(Process leader, String signal) throws IOException {
    if (SETSID.isPresent()) {
      new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " -- -" + leader.pid())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    }
  }
}
