package dev.ladle.pipeline.step.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replace deletes, and that must not reach the rows of other tables. */
class ForeignKeysTest extends TableCase {
  private static final List<String> REPLACES =
      List.of("mode: replace", "mode: replace, where: id > 0", "mode: replace, keys: id");

  private void createTables(String rule) {
    db.sql(
        "create table t (id int primary key, n int)",
        "create table orders (id int primary key, owner int, foreign key (owner) references t (id) on delete "
            + rule
            + ")",
        "insert into t values (1, 0), (2, 0)",
        "insert into orders values (7, 2)");
  }

  private void refusesEveryReplace() throws IOException {
    for (String options : REPLACES) {
      assertThat(load("id,n;1,1;2,1", options).error())
          .as(options)
          .containsIgnoringCase("'orders'")
          .contains("upsert");
    }
    load("id,n;1,1", "mode: replace, where: id = 1").succeeded();
    load("id,n;1,2", "mode: replace, keys: id").succeeded();
    assertThat(table()).containsExactly("1|2", "2|0");
    assertThat(db.rows("select * from orders")).containsExactly("7|2");
  }

  @ParameterizedTest
  @CsvSource({
    "mariadb, cascade",
    "mysql, set null",
    "postgresql, cascade",
    "postgresql, set default"
  })
  void aReplaceIsRefusedOnlyWhereRowsReferToThoseThatItDeletes(String type, String rule)
      throws IOException {
    open(type);
    createTables(rule);
    refusesEveryReplace();
  }

  @Test
  void itIsRefusedThroughAnInstalledDriver() throws Exception {
    try (InstalledDriver driver = new InstalledDriver(folder)) {
      open(driver.database());
      createTables("cascade");
      refusesEveryReplace();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"t (id) on delete cascade", "T on delete set null", "t"})
  void sqliteKeepsTheRowsThatReferAndRefusesToLeaveThemWithNoKey(String reference)
      throws IOException {
    open("sqlite");
    db.sql(
        "create table t (id int primary key, n int)",
        "create table orders (id int, owner int references " + reference + ")",
        "insert into t values (1, 0), (2, 0)",
        "insert into orders values (7, 2), (8, null), (9, 404)");
    for (String options : REPLACES) {
      load("id,n;1,1;2,1", options).succeeded();
    }
    for (String options :
        List.of("mode: replace", "mode: replace, where: id > 0", "mode: replace, keys: n")) {
      assertThat(load("id,n;1,1", options).error()).as(options).contains("'orders'", "upsert");
    }
    assertThat(table()).containsExactly("1|1", "2|1");
    assertThat(db.rows("select owner from orders")).containsExactly("2", "null", "404");
    load(
            "id,n;1,1",
            "mode: replace",
            "- {id: gone, type: rows, columns: {owner: integer}, values: [[2]]}",
            "- {id: then, type: table-delete, connection: db, table: orders, keys: owner}")
        .succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql", "postgresql"})
  void aPipelineMayGoOnToReplaceAllThatTheCascadeReached(String type) throws IOException {
    open(type);
    createTables("cascade");
    db.sql(
        "create table items (part int, foreign key (part) references orders (id) on delete cascade)");
    String orders =
        """
        - {id: more, type: rows, columns: {id: integer, owner: integer}, values: [[8, 1]]}
        - {id: then, type: table-output, connection: db, table: orders, mode: %s}
        """;
    assertThat(load("id,n;1,1", "mode: replace", orders.formatted("append")).error())
        .contains("'orders'");
    load("id,n;1,1", "mode: replace", orders.formatted("replace")).succeeded();
    db.sql("insert into items values (8)");
    assertThat(load("id,n;1,2", "mode: replace", orders.formatted("replace")).error())
        .contains("'items'");
    assertThat(db.rows("select * from t, orders, items")).containsExactly("1|1|8|1|8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql", "postgresql"})
  void aTableThatRefersToItselfMayLoseOnlyTheRowsThatAreReplaced(String type) throws IOException {
    open(type);
    db.sql(
        "create table t (id int primary key, boss int, foreign key (boss) references t (id) on delete cascade)",
        "insert into t values (1, null), (2, 1)");
    assertThat(load("id,boss;1,", "mode: replace, where: t.id = 1").error()).contains("refer");
    assertThat(load("id,boss;1,", "mode: replace, keys: id").error()).contains("refer");
    load("id,boss;1,;3,1", "mode: replace").succeeded();
    assertThat(table()).containsExactly("1|null", "3|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql", "postgresql"})
  void aViewDoesNotHideTheRowsThatReferToItsTable(String type) throws IOException {
    open(type);
    db.sql(
        "create table base (code int primary key)",
        "create view renamed as select code as id from base",
        "create view t as select * from renamed",
        "create table orders (id int, owner int, foreign key (owner) references base (code) on delete cascade)");
    load("id;1", "mode: replace").succeeded();
    db.sql("insert into orders values (7, 1)");
    assertThat(load("id;1", "mode: replace").error()).contains("'orders'");
    assertThat(db.rows("select * from orders")).containsExactly("7|1");
  }

  @ParameterizedTest
  @CsvSource({"t, part, part", "whole, t, whole"})
  void aKeyCountsWhetherItRefersToAPartitionOrToItsWholeTable(
      String whole, String part, String referred) throws IOException {
    open("postgresql");
    db.sql(
        "create table %s (id int primary key, n int) partition by range (id)".formatted(whole),
        "create table %s partition of %s for values from (0) to (10)".formatted(part, whole),
        "create table orders (id int, owner int references %s on delete cascade)"
            .formatted(referred),
        "insert into t values (1, 0), (2, 0)",
        "insert into orders values (7, 2)");
    refusesEveryReplace();
  }
}
