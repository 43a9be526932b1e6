package dev.ladle.pipeline.step.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.connection.database.EveryDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which a database would change values or rows, and say nothing. */
class SilentChangesTest extends TableCase {
  @EveryDatabase
  void aColumnThatLadleMadeForNumbersTakesNoCode(String type) throws IOException {
    open(type);
    load("id,zip;1,94107", "mode: append").succeeded();
    for (String code : List.of("02134", "+8131234", "12E3")) {
      assertThat(load("id,zip;2," + code, "mode: append").error()).contains("'zip'", code, "text");
    }
    load("id,zip;3,10001;4,01", "mode: append, max-errors: 2").succeeded();
    assertThat(table()).containsExactly("1|94107", "3|10001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql"})
  void aMissingTimestampDoesNotBecomeThePresent(String type) throws IOException {
    open(type);
    db.sql("create table t (id int, paid timestamp not null)", "insert into t values (1, now())");
    for (String mode : List.of("append", "upsert, keys: id", "update, keys: id")) {
      assertThat(load("id,paid;1,;1,2024-01-01 09:00:00", "mode: " + mode).error())
          .contains("'paid'", "NULL");
    }
  }

  @Test
  void postgresqlsIdentitiesSequencesAndRulesHold() throws IOException {
    open("postgresql");
    db.sql("create table t (id int generated always as identity, n serial primary key)");
    assertThat(load("id,n;1,1", "mode: append").error()).contains("'id'", "GENERATED ALWAYS");
    load("n;1;2", "mode: append").succeeded();
    load("id,n;2,5", "mode: upsert, keys: id").succeeded();
    db.sql(
        "insert into t default values",
        "create table audit (n int)",
        "create rule noted as on insert to t do also insert into audit values (new.n)");
    load("n;9", "mode: append").succeeded();
    assertThat(table()).containsExactly("1|1", "2|5", "3|6", "4|9");
    assertThat(db.rows("table audit")).containsExactly("9");
  }

  @EveryDatabase
  void aNumberInARowsSqlMatchesOnlyTheSameText(String type) throws IOException {
    open(type);
    db.sql(
        "create table t (code varchar(9), n decimal(20,2))",
        "insert into t values ('7', 100000000000000), ('007', 0), ('7a', 0), ('x', 0)");
    String steps =
        """
        - {id: make, type: rows, columns: {code: integer}, values: [[7], [0]]}
        - {id: find, type: table-lookup, connection: db, on-many: all, on-miss: drop, types: {found: text},
           sql: "select code as found from t where ${row.code} = code limit ${row.code}"}
        - {id: show, type: log, header: false}
        - {id: run, type: table-sql, from: make, connection: db, sql: "%s"}
        """;
    for (String condition : List.of("code = ${row.code}", "code in ('y', ${row.code})")) {
      assertThat(
              pipelines.lines(
                  steps.formatted("update t set n = n + ${row.code} where " + condition)))
          .containsExactly("7|7");
    }
    assertThat(db.rows("select code from t where n = 100000000000014")).containsExactly("7");
    assertThat(db.rows("select code from t where n = 0")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "mysql"})
  void textInARowsSqlIsNotTakenForANumberThatItBeginsWith(String type) throws IOException {
    open(type);
    db.sql("create table t (id int, n int)", "insert into t values (0, 0), (7, 0)");
    assertThat(
            pipelines
                .run(
                    """
                    - {id: make, type: rows, columns: {id: text}, values: [[7a]]}
                    - {id: run, type: table-sql, connection: db, sql: "delete from t where id = ${row.id}"}
                    """)
                .error())
        .contains("7a");
    assertThat(table()).hasSize(2);
    assertThat(
            pipelines.lines(
                """
                - {id: make, type: rows, columns: {id: text}, values: [[x], ['7']]}
                - {id: find, type: table-lookup, connection: db, sql: "select n from t where id = ${row.id}", max-errors: 2}
                - {id: show, type: log, header: false}
                """))
        .containsExactly("7|0");
  }

  @Test
  void aReplaceOfWhichMostRowsWereBadFailsUnlessItsStepAllowsSoMany() throws IOException {
    open("sqlite");
    db.sql("create table t (id int, n int check (n > 0))", "insert into t values (0, 1)");
    String aside = "- {id: aside, type: log, from: write.errors}";
    assertThat(load("id,n;1,1;2,0;3,0", "mode: replace", aside).error())
        .contains("most rows", "max-errors");
    assertThat(table()).containsExactly("0|1");
    load("id,n;1,1;2,0;3,3", "mode: replace", aside).succeeded();
    load("id,n;1,1;2,0;3,0", "mode: replace, max-errors: 3", aside).succeeded();
    assertThat(table()).containsExactly("1|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgresql"})
  void anUpdateThatATriggerSkipsIsABadRowUnlessItWouldChangeNothing(String type)
      throws IOException {
    open(type);
    db.sql("create table t (id int, n int)", "insert into t values (1, 0), (2, 0)");
    db.sql(
        type.equals("sqlite")
            ? "create trigger frozen before update on t when old.id = 2 begin select raise(ignore); end"
            : "create function skip() returns trigger language plpgsql as 'begin return null; end';"
                + "create trigger frozen before update on t for each row when (old.id = 2) execute function skip()");
    assertThat(load("id,n;1,5;2,5", "mode: upsert, keys: id").error()).contains("line 3", "skips");
    load("id,n;1,5;2,0", "mode: update, keys: id").succeeded();
    assertThat(table()).containsExactly("1|5", "2|0");
  }

  @Test
  void aTypeThatJdbcHasNoNameForIsRefused() throws Exception {
    try (InstalledDriver driver = new InstalledDriver(folder)) {
      open(driver.database());
      db.sql("create table t (id int, spent int array)");
      assertThat(load("id,spent;1,3", "mode: append").error()).contains("'SPENT'", "table-sql");
      load("id;1", "mode: append").succeeded();
    }
  }

  @Test
  void aTypeThatTheDriverDoesNotKnowIsRefusedInPlainWords() throws IOException {
    open("mysql");
    db.sql("create table t (id int, v vector(2))");
    assertThat(load("id;1", "mode: append").error()).contains("VECTOR");
  }

  @Test
  void textThatIsNotUtf8IsABadRow() throws IOException {
    open("sqlite");
    db.sql("create table t (v text)", "insert into t values ('é'), (cast(x'e9' as text))");
    assertThat(
            pipelines
                .run(
                    """
                    - {id: read, type: table-input, connection: db, table: t}
                    - {id: show, type: log}
                    """)
                .error())
        .contains("column 'v'", "not valid text");
  }
}
