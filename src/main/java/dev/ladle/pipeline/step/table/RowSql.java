package dev.ladle.pipeline.step.table;

import dev.ladle.connection.database.Database;
import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.variable.Template;
import dev.ladle.variable.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** SQL in which {@code ${row.NAME}} is a column's value, placed as a variable's is. */
final class RowSql {
  private static final String ROW = "row.";

  private final Template sql;
  private final Database database;
  private final Map<String, Integer> places = new LinkedHashMap<>();

  RowSql(Template sql, Columns input, Database database) {
    this.sql = sql;
    this.database = database;
    for (Template.Reference reference : sql.references()) {
      if (reference.name().startsWith(ROW) && input.size() > 0) {
        places.put(reference.name(), input.indexOf(reference.name().substring(ROW.length())));
      }
    }
  }

  /** The places of the columns that it uses. */
  List<Integer> places() {
    return List.copyOf(places.values());
  }

  String of(Row row) {
    Map<String, Value> values = new HashMap<>();
    places.forEach((name, place) -> values.put(name, database.value(row.get(place))));
    try {
      return sql.with(values).sql(database.syntax());
    } catch (Failure unfit) {
      throw new BadValue(unfit.getMessage());
    }
  }

  /** With NULL for every column. */
  String blank() {
    Map<String, Value> values = new HashMap<>();
    sql.references().stream()
        .map(Template.Reference::name)
        .filter(name -> name.startsWith(ROW))
        .forEach(name -> values.put(name, Value.NULL));
    return sql.with(values).sql(database.syntax());
  }
}
