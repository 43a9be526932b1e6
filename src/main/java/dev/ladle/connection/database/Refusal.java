package dev.ladle.connection.database;

import java.sql.SQLException;

/** Ladle's own finding that some row of a chunk cannot be written. */
class Refusal extends SQLException {
  Refusal(String reason) {
    super(reason, "22000");
  }
}
