import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs one statement on DuckDB, with none of Ladle's checks, counts or commit. */
public final class BareDuckDb {
  public static void main(String[] arguments) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement statement = duck.createStatement()) {
      statement.execute(arguments[0]);
    }
  }
}
