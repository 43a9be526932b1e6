package dev.ladle.pipeline.sql;

import dev.ladle.core.Cancellation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's use of the engine. Errors are {@link SqlFailure}s. */
public final class SqlSession implements AutoCloseable {

  private final SqlInstance instance;
  private final Connection connection;
  private final Cancellation cancellation;
  private final Runnable giveBack;
  private boolean limited;

  SqlSession(
      SqlInstance instance, Connection connection, Cancellation cancellation, Runnable giveBack) {
    this.instance = instance;
    this.connection = connection;
    this.cancellation = cancellation;
    this.giveBack = giveBack;
  }

  /** Limits what each operator may hold, until the session is closed. */
  public void limit(long bytes) {
    limited = true;
    execute("SET operator_memory_limit = '" + bytes + "B'");
  }

  public void execute(String sql) {
    rows(sql);
  }

  /** A small result, as text. */
  public List<@Nullable String[]> rows(String sql) {
    long idle = instance.idleBytes(sql);
    if (idle == 0) {
      return run(sql);
    }
    if (!limited) {
      limit(instance.memory());
    }
    instance.allow(idle);
    try {
      return run(sql);
    } finally {
      instance.allow(-idle);
    }
  }

  private List<@Nullable String[]> run(String sql) {
    cancellation.check();
    try (Statement statement = connection.createStatement();
        var stop = cancellation.onCancel(() -> interrupt(statement))) {
      List<@Nullable String[]> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          @Nullable String[] cells = new String[result.getMetaData().getColumnCount()];
          for (int index = 0; index < cells.length; index++) {
            cells[index] = result.getString(index + 1);
          }
          rows.add(cells);
        }
      }
      return rows;
    } catch (SQLException failed) {
      cancellation.check();
      throw new SqlFailure(failed);
    }
  }

  private static void interrupt(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException closed) {
      // It has ended by itself.
    }
  }

  /** A query's columns, without running it. */
  public List<Described> describe(String select) {
    try (PreparedStatement statement = connection.prepareStatement(select)) {
      ResultSetMetaData shape = statement.getMetaData();
      List<Described> columns = new ArrayList<>();
      for (int index = 1; index <= shape.getColumnCount(); index++) {
        columns.add(new Described(shape.getColumnLabel(index), shape.getColumnTypeName(index)));
      }
      return columns;
    } catch (SQLException wrong) {
      throw new SqlFailure(wrong);
    }
  }

  @Override
  public void close() {
    if (limited) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("RESET operator_memory_limit");
      } catch (SQLException failed) {
        throw new SqlFailure(failed);
      }
    }
    giveBack.run();
  }
}
