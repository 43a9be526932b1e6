package dev.ladle.kettle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.MariaDbServer;
import dev.ladle.testing.PostgresServer;
import dev.ladle.testing.TestDatabase;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableStepsTest extends KettleCase {
  private static final String ROWS = "select id, name from people order by id";

  private TestDatabase database;
  private String connection;

  static String obscured(String password) {
    return "Encrypted "
        + new BigInteger(password.getBytes(UTF_8))
            .xor(new BigInteger("0933910847463829827159347601486730416058"))
            .toString(16);
  }

  private void use(TestDatabase chosen, String type) {
    database = chosen;
    Map<String, String> settings = chosen.settings();
    connection =
        "connection(name=`Shop DB` type=%s access=Native server=127.0.0.1 port=%s database=%s username=%s password=`%s`)"
            .formatted(
                type,
                settings.get("port"),
                settings.get("database"),
                chosen.user(),
                obscured(chosen.password()));
    database.sql(
        "create table people (id int primary key, name varchar(20), born date, score decimal(6,2))",
        "insert into people values (1, 'Ann', '1990-05-01', 1.50), (2, '', null, null), (3, 'Cy',"
            + " '2001-01-01', 3)");
  }

  @BeforeEach
  void useMariaDb() {
    use(MariaDbServer.shared().newDatabase(), "MYSQL");
  }

  private static String on(String name, String type, String options) {
    return step(name, type, "connection=`Shop DB` " + options);
  }

  private void run(String... steps) {
    pan(connection, chain(steps)).exiting(0);
  }

  @Test
  void aNewFieldNeverTakesThePlaceOfAQuerysColumn() {
    String constant = step("add", "Constant", "fields(field(name=NAME type=String nullif=x))");

    assertThat(
            pan(connection, chain(on("in", "TableInput", "sql=`select * from people`"), constant))
                .exiting(1)
                .toString())
        .contains("is to be a new column");
  }

  @Test
  void aQuerysVariablesArePastedOnlyIfAskedAndItsEmptyTextIsNull() {
    assertThat(
            rows(
                connection,
                "info(parameters(parameter(name=IDS default_value=`1, 2`)))",
                on(
                    "in",
                    "TableInput",
                    "variables_active=Y sql=`select * from people where id in (${IDS})`"),
                step(
                    "named",
                    "FilterRows",
                    "compare(condition(leftvalue=name function=`IS NOT NULL`))")))
        .containsExactly("id|name|born|score", "1|Ann|1990/05/01 00:00:00.000|1.5");
    assertThat(
            rows(
                connection,
                on("in", "TableInput", "limit=1 sql=`select '${IDS}' as a from people`")))
        .containsExactly("a", "${IDS}");
    assertThat(
            rows(
                connection,
                on(
                    "in",
                    "TableInput",
                    "variables_active=Y sql=`select id from people where name like '%%nn%%'`")))
        .containsExactly("id", "1");
  }

  @Test
  void aQueryTakesItsParametersFromAllRowsOrFromEach() {
    String ids = grid("ids", "id:Integer", "3", "1");
    assertThat(
            rows(
                connection,
                ids,
                on(
                    "in",
                    "TableInput",
                    "lookup=ids sql=`select name, '?' as mark from people where id in (?, ?) order"
                        + " by id`")))
        .containsExactly("name|mark", "Ann|?", "Cy|?");
    assertThat(
            rows(
                connection,
                ids,
                on(
                    "in",
                    "TableInput",
                    "lookup=ids execute_each_row=Y sql=`select name from people where id = ?`")))
        .containsExactly("name", "Cy", "Ann");
  }

  @Test
  void aJoinDropsUnmatchedRowsUnlessItIsOuter() {
    String ids = grid("ids", "id:Integer", "1", "9");
    String join =
        "sql=`select id from people where id > ? order by id` parameter(field(name=id"
            + " type=Integer))";
    assertThat(rows(connection, ids, on("j", "DBJoin", join)))
        .containsExactly("id|id_1", "1|2", "1|3");
    assertThat(rows(connection, ids, on("j", "DBJoin", "outer_join=Y rowlimit=1 " + join)))
        .containsExactly("id|id_1", "1|2", "9|");
  }

  @Test
  void aLookupsDefaultIsForMissesAlone() {
    String ids = grid("ids", "key:Integer", "1", "2", "9");
    assertThat(
            rows(
                connection,
                ids,
                on(
                    "l",
                    "DBLookup",
                    "lookup(table=people key(name=key field=id condition==) value(name=score"
                        + " rename=points default=-1 type=Number))")))
        .containsExactly("key|points", "1|1.5", "2|", "9|-1.0");
    assertThat(
            rows(
                connection,
                ids,
                on(
                    "l",
                    "DBLookup",
                    "lookup(table=people eat_row_on_failure=Y key(name=key field=id condition==)"
                        + " value(name=name type=String))")))
        .containsExactly("key|name", "1|Ann", "2|");
    assertThat(
            rows(
                connection,
                ids,
                on(
                    "l",
                    "DBLookup",
                    "lookup(table=people orderby=`id desc` key(name=key field=id condition=<=)"
                        + " value(name=id type=Integer))")))
        .containsExactly("key|id", "1|1", "2|2", "9|3");
  }

  @Test
  void anOutputWritesEmptyTextAsNullAndPassesWholeRowsOn() {
    database.sql("create table copies (n int, label varchar(20))");
    assertThat(
            rows(
                connection,
                on("in", "TableInput", "sql=`select id, name, 7 as more from people`"),
                on(
                    "write",
                    "TableOutput",
                    "table=copies commit=1000 specify_fields=Y fields(field(column_name=n"
                        + " stream_name=id) field(column_name=label stream_name=name))")))
        .startsWith("id|name|more", "1|Ann|7");
    assertThat(database.rows("select n from copies where label is null")).containsExactly("2");
    run(grid("none", "n:Integer"), on("write", "TableOutput", "table=copies truncate=Y"));
    assertThat(database.rows("select n from copies")).isEmpty();
  }

  @Test
  void aRowThatTheTableRefusesTakesTheErrorHop() {
    pan(
            connection,
            grid("in", "key:Integer", "1", "4"),
            on(
                "write",
                "TableOutput",
                "table=people specify_fields=Y fields(field(column_name=id stream_name=key))"),
            sink("good"),
            sink("bad"),
            hops("in>write>good write>bad"),
            "step_error_handling(error(source_step=write target_step=bad is_enabled=Y"
                + " nr_valuename=count))")
        .exiting(0);
    assertThat(lines("good")).containsExactly("key", "4");
    assertThat(lines("bad")).containsExactly("key|count", "1|1");
  }

  @Test
  void insertOrUpdateChangesOnlyTheColumnsThatMayChange() {
    run(
        grid("in", "key:Integer who points:Integer", "1|Al|9", "4|Di|9"),
        on(
            "write",
            "InsertUpdate",
            "lookup(table=people key(name=key field=id condition==) value(name=id rename=key"
                + " update=N) value(name=name rename=who update=Y) value(name=score rename=points"
                + " update=N))"));
    assertThat(database.rows("select id, name, score from people where id in (1, 4) order by id"))
        .containsExactly("1|Al|1.50", "4|Di|9.00");
  }

  @Test
  void anUpdateOfAMissingKeyIsAnErrorUnlessIgnored() {
    String in = grid("in", "key:Integer who", "1|Al", "9|Di");
    String lookup =
        "lookup(table=people key(name=key field=id condition=%s) value(name=name rename=who))";
    assertThat(
            pan(connection, chain(in, on("write", "Update", lookup.formatted("="))))
                .exiting(1)
                .err())
        .contains("matches no row");
    run(in, on("write", "Update", "error_ignored=Y " + lookup.formatted("=")));
    assertThat(database.rows(ROWS)).containsExactly("1|Al", "2|", "3|Cy");
    run(in, on("write", "Update", "skip_lookup=Y " + lookup.formatted(">")));
    assertThat(database.rows(ROWS)).containsExactly("1|Al", "2|Al", "3|Al");
  }

  @Test
  void deletingGoesByKeysOrByAnyComparison() {
    run(
        grid("in", "key:Integer", "2"),
        on("delete", "Delete", "lookup(table=people key(name=key field=id condition==))"));
    run(
        grid("in", "day:Date:yyyy", "2000"),
        on("delete", "Delete", "lookup(table=people key(name=day field=born condition=<))"));
    assertThat(database.rows(ROWS)).containsExactly("3|Cy");
  }

  @Test
  void aScriptRunsBeforeAnyRowMovesOrForEachRow() {
    pan(
            connection,
            on("in", "TableInput", "sql=`select n from made`"),
            on("make", "ExecSQL", "sql=`create table made (n int); insert into made values (5);`"),
            sink("out"),
            hops("in>out"))
        .exiting(0);
    assertThat(lines("out")).containsExactly("n", "5");
    run(
        grid("in", "who table", "O'Neil|made"),
        on(
            "bound",
            "ExecSQL",
            "execute_each_row=Y set_params=Y sql=`update people set name = ? where id = 2`"
                + " arguments(argument(name=who))"),
        on(
            "pasted",
            "ExecSQL",
            "execute_each_row=Y sql=`drop table ?` arguments(argument(name=table))"));
    assertThat(database.rows(ROWS)).contains("2|O'Neil");
    assertThat(database.rows("show tables like 'made'")).isEmpty();
  }

  @Test
  void aProcedureAfterABlockSeesTheRowsThatWereWrittenButAQueryIsRefused() {
    database.sql("create procedure mark(step int) update people set score = id * step");
    String steps =
        connection
            + grid("in", "id:Integer", "4")
            + on("write", "TableOutput", "table=people")
            + grid("once", "step:Integer", "2")
            + step("wait", "BlockUntilStepsFinish", "steps(step(name=write))")
            + hops("in>write once>wait>after");
    assertThat(
            pan(steps, on("after", "DBJoin", "sql=`select count(*) from people`")).exiting(1).err())
        .contains("split it in two");
    pan(
            steps,
            on(
                "after",
                "DBProc",
                "procedure=mark lookup(arg(name=step direction=IN type=Integer))"))
        .exiting(0);
    assertThat(database.rows("select score from people where id = 4")).containsExactly("8.00");
  }

  @Test
  void postgresTakesBulkLoadsAndGivesFunctionsAndSequences() {
    use(PostgresServer.shared().newDatabase(), "POSTGRESQL");
    database.sql("create sequence ids start 10");
    run(
        grid("in", "who day:Date:yyyy-MM-dd_HH", "di|2020-02-02_11"),
        step("id", "Sequence", "valuename=key use_database=Y connection=`Shop DB` seqname=ids"),
        on(
            "call",
            "DBProc",
            "procedure=upper lookup(arg(name=who direction=IN)) result(name=loud type=String)"),
        on(
            "load",
            "PGBulkLoader",
            "schema=public table=people load_action=TRUNCATE mapping(stream_name=id field_name=key)"
                + " mapping(stream_name=name field_name=loud) mapping(stream_name=born"
                + " field_name=day date_mask=DATE)"));
    assertThat(database.rows("select id, name, born from people"))
        .containsExactly("10|DI|2020-02-02");
  }

  @Test
  void aSharedJobSetsTheHostAndSqlMayBeInAFile() {
    save(
        "settings.properties",
        "DB_HOST=127.0.0.1\nDB_PASSWORD="
            + obscured(database.password())
            + "\nPREFIX=new\nTABLE=${PREFIX}_people\n");
    save(
        "setup.kjb",
        job(
            "START*set",
            entry(
                "set",
                "SET_VARIABLES",
                "filename=" + HERE + "/settings.properties file_variable_type=ROOT_JOB")));
    save("sql/make.sql", "create table ${TABLE} as select * from people;");
    String shared =
        connection
            .replace("127.0.0.1", "${DB_HOST}")
            .replaceFirst("password=`[^`]*`", "password=\\${DB_PASSWORD}");
    assertThat(
            kitchen(
                    shared
                        + job(
                            "START*setup setup+there there-make make+trim trim+there there+done",
                            entry("setup", "JOB", "filename=" + HERE + "/setup.kjb"),
                            entry(
                                "there", "TABLE_EXISTS", "connection=`Shop DB` tablename=${TABLE}"),
                            entry(
                                "make",
                                "SQL",
                                "connection=`Shop DB` sqlfromfile=T useVariableSubstitution=T"
                                    + " sqlfilename="
                                    + HERE
                                    + "/sql/make.sql"),
                            entry(
                                "trim",
                                "SQL",
                                "connection=`Shop DB` useVariableSubstitution=T sql=`delete from"
                                    + " ${TABLE} where id = 1; delete from ${TABLE} where id = 2`"),
                            say("done", "${TABLE} is there")))
                .exiting(0)
                .lines())
        .containsExactly("new_people is there");
    assertThat(database.rows("select id from new_people")).containsExactly("3");
  }

  @Test
  void aJobThatPointsAnOpenConnectionElsewhereStops() {
    String name = database.settings().get("database");
    Function<String, String> set =
        value ->
            entry(
                "set_" + value,
                "SET_VARIABLES",
                "fields(field(variable_name=DB variable_value=" + value + "))");
    assertThat(
            kitchen(
                    connection.replace("database=" + name, "database=${DB}")
                        + job(
                            "START*set_%1$s set_%1$s+look look+set_other set_other+wipe"
                                .formatted(name),
                            set.apply(name),
                            set.apply("other"),
                            entry("look", "TABLE_EXISTS", "connection=`Shop DB` tablename=people"),
                            entry("wipe", "SQL", "connection=`Shop DB` sql=`delete from people`")))
                .exiting(1)
                .err())
        .contains("changes DB");
    assertThat(database.rows(ROWS)).hasSize(3);
  }

  @Test
  void panExitsWith3WhenItCannotConnect() {
    pan(
            connection.replaceFirst("password=`[^`]*`", "password=wrong"),
            on("in", "TableInput", "sql=`select 1`"))
        .exiting(3);
  }
}
