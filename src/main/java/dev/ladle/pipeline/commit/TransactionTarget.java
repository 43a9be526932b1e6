package dev.ladle.pipeline.commit;

import dev.ladle.connection.database.Transaction;

/** All that one attempt changes through one connection. */
public interface TransactionTarget extends Target {
  /** The target's name in every attempt. */
  static String name(String connection) {
    return "the connection " + connection;
  }

  /** Its open transaction, once its steps have ended. */
  Transaction transaction();
}
