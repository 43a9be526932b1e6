package dev.ladle.connection.database;

import dev.ladle.core.Cancelled;
import dev.ladle.core.Threads;
import dev.ladle.data.BadValue;
import dev.ladle.data.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a feed's rows a chunk at a time, making the next ready while the database works. A chunk
 * that is refused is undone and halved until its bad rows stand alone.
 */
final class Chunks {
  /** What is done with the rows. */
  interface Action {
    /** Does what needs no database now, and returns the rest. */
    Batch stage(List<Row> fitted);
  }

  /** One chunk's work in the database. */
  interface Batch {
    /** Returns the places of the rows that it left out. */
    BitSet apply() throws SQLException;
  }

  /** What becomes of the rows that were applied, and of those that were left out. */
  record Fates(Consumer<Row> applied, Consumer<Row> leftOut) {}

  /** Chunks start small, so that the database is soon at work, and grow to need few round trips. */
  private static final long FIRST_WEIGHT = 1 << 20;

  private static final long MOST_WEIGHT = 8 << 20;
  private static final int MOST_NAMED = 4;

  /** A row, and either its fitted values or why it has none. */
  private record Entry(Row row, Row fitted, @Nullable String reason) {}

  private record Answer(BitSet leftOut, @Nullable SQLException refusal) {}

  private final Session session;
  private final RowFeed feed;
  private final List<String> names;
  private final Action action;
  private final Fates fates;
  private long applied;
  private long mostWeight = FIRST_WEIGHT;
  private boolean ended;

  /**
   * @param names those of the fitted rows' columns, to say which value a database refused
   */
  Chunks(Session session, RowFeed feed, List<String> names, Action action, Fates fates) {
    this.session = session;
    this.feed = feed;
    this.names = names;
    this.action = action;
    this.fates = fates;
  }

  /**
   * Returns how many rows were applied.
   *
   * @param fit gives the row that the action takes, or throws a {@link BadValue}
   */
  long send(UnaryOperator<Row> fit) {
    List<Entry> sent = List.of();
    CompletableFuture<Answer> answer =
        CompletableFuture.completedFuture(new Answer(new BitSet(), null));
    try {
      do {
        List<Entry> next = read(fit);
        Batch batch = stage(next);
        Answer earlier = await(answer);
        if (earlier.refusal() != null) {
          settle(sent, earlier);
        }
        answer = CompletableFuture.supplyAsync(() -> attempt(batch), Threads.pool());
        if (earlier.refusal() == null) {
          settle(sent, earlier);
        }
        sent = next;
      } while (!ended);
      settle(sent, await(answer));
      return applied;
    } finally {
      if (!answer.isDone()) {
        session.stop(new Cancelled());
        answer.handle((result, thrown) -> true).join();
      }
    }
  }

  private List<Entry> read(UnaryOperator<Row> fit) {
    List<Entry> chunk = new ArrayList<>();
    for (long weight = 0; weight < mostWeight && !ended; ) {
      Row row = feed.next();
      if (row == null) {
        ended = true;
      } else {
        weight += row.weight();
        try {
          chunk.add(new Entry(row, fit.apply(row), null));
        } catch (BadValue unfit) {
          chunk.add(new Entry(row, row, unfit.getMessage()));
        }
      }
    }
    mostWeight = Math.min(MOST_WEIGHT, mostWeight + FIRST_WEIGHT);
    return chunk;
  }

  private @Nullable Batch stage(List<Entry> chunk) {
    List<Row> fitted = new ArrayList<>(chunk.size());
    for (Entry entry : chunk) {
      if (entry.reason() == null) {
        fitted.add(entry.fitted());
      }
    }
    return fitted.isEmpty() ? null : action.stage(fitted);
  }

  private Answer attempt(@Nullable Batch batch) {
    BitSet leftOut = new BitSet();
    try {
      return new Answer(
          leftOut,
          batch == null
              ? null
              : session.attempt(() -> leftOut.or(batch.apply()), session.dialect()::isBadRow));
    } catch (SQLException failed) {
      throw session.failure(failed);
    }
  }

  private static Answer await(CompletableFuture<Answer> answer) {
    try {
      return answer.join();
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }

  private void settle(List<Entry> chunk, Answer answer) {
    SQLException refusal = answer.refusal();
    if (refusal != null && chunk.size() > 1) {
      int half = chunk.size() / 2;
      for (List<Entry> part : List.of(chunk.subList(0, half), chunk.subList(half, chunk.size()))) {
        settle(part, attempt(stage(part)));
      }
      return;
    }
    int place = 0;
    for (Entry entry : chunk) {
      if (entry.reason() != null) {
        feed.reject(entry.row(), entry.reason());
      } else if (refusal != null) {
        feed.reject(entry.row(), explain(entry.fitted(), session.dialect().reason(refusal)));
      } else if (answer.leftOut().get(place++)) {
        fates.leftOut().accept(entry.row());
      } else {
        applied++;
        fates.applied().accept(entry.row());
      }
    }
  }

  /** Puts the values that the database's message names before it, or else the row's first few. */
  private String explain(Row row, String message) {
    List<Integer> named =
        IntStream.range(0, names.size())
            .filter(
                index ->
                    Pattern.compile(
                            "(?i)(?:column ['\"]?|[.(`])"
                                + Pattern.quote(names.get(index))
                                + "(?![\\p{L}\\p{N}_])")
                        .matcher(message)
                        .find())
            .boxed()
            .toList();
    if (named.size() == 1) {
      return "column '%s': %s was refused: %s"
          .formatted(names.get(named.get(0)), BadValue.shown(row.get(named.get(0))), message);
    }
    String values =
        (named.isEmpty() ? IntStream.range(0, names.size()).boxed() : named.stream())
            .limit(MOST_NAMED)
            .map(index -> names.get(index) + " " + BadValue.shown(row.get(index)))
            .collect(Collectors.joining(", "));
    return "the row "
        + (values.isEmpty() ? "" : "with " + values + " ")
        + "was refused: "
        + message;
  }
}
