package dev.ladle.pipeline.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.core.Json;
import dev.ladle.data.CellParser;
import dev.ladle.data.Column;
import dev.ladle.data.ColumnType.Family;
import dev.ladle.data.Columns;
import dev.ladle.data.Encoding;
import dev.ladle.pipeline.Flow;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.StepContext;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** JSON objects as records: each key is a column, and a nested object or array is a JSON value. */
public final class JsonRows {
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> places = new HashMap<>();

  /**
   * Surveys a file of one object a line, and gives the plan that reads it. Messages call it {@code
   * shownAs}.
   */
  public static Plan plan(
      StepContext context, Path lines, String shownAs, Map<String, ColumnSpec> declared) {
    return CellTable.plan(
        context,
        List.of(new SourceFile(shownAs, lines)),
        file -> new JsonReader(file, Encoding.DEFAULT, ""),
        new CellTable.Options(declared, null, Encoding.DEFAULT, false));
  }

  /**
   * Objects as rows of just the declared columns, as they arrive and with no survey. For one
   * thread.
   */
  public static final class Declared {
    private final JsonRows rows = new JsonRows();
    private final List<Integer> places = new ArrayList<>();
    private final Converter converter;

    public Declared(Map<String, ColumnSpec> declared, ZoneId zone) {
      List<Column> columns = new ArrayList<>();
      List<CellParser> parsers = new ArrayList<>();
      declared.forEach(
          (name, spec) -> {
            columns.add(new Column(name, spec.type()));
            parsers.add(new CellParser(spec.type(), spec.format(), spec.decimalMark(), null, zone));
          });
      converter = new Converter(new Columns(columns), parsers);
    }

    /** Its bad rows have these columns as text. */
    public Columns columns() {
      return converter.columns();
    }

    public void send(JsonNode object, long origin, Flow flow) {
      Cells cells = rows.cells(object, 0);
      while (places.size() < rows.names.size()) {
        places.add(columns().find(rows.names.get(places.size())));
      }
      converter.send(cells, places, null, origin, flow);
    }
  }

  List<String> names() {
    return names;
  }

  /** Anything but an object is the one cell of a column named value. */
  Cells cells(JsonNode record, long line) {
    Collection<Map.Entry<String, JsonNode>> fields =
        record.isObject() ? record.properties() : List.of(Map.entry("value", record));
    for (Map.Entry<String, JsonNode> field : fields) {
      if (places.putIfAbsent(field.getKey(), names.size()) == null) {
        names.add(field.getKey().isEmpty() ? "column" + (names.size() + 1) : field.getKey());
      }
    }
    @Nullable String[] values = new String[names.size()];
    @Nullable Family[] stated = new Family[names.size()];
    for (Map.Entry<String, JsonNode> field : fields) {
      int place = Objects.requireNonNull(places.get(field.getKey()));
      JsonNode value = field.getValue();
      if (value.isContainerNode()) {
        values[place] = Json.write(value);
        stated[place] = Family.JSON;
      } else if (value.isFloatingPointNumber()) {
        BigDecimal number = value.decimalValue();
        boolean exponent = number.scale() < 0 || number.scale() > 30;
        values[place] = exponent ? number.toString() : number.toPlainString();
        stated[place] = exponent ? Family.DOUBLE : null;
      } else if (!value.isNull()) {
        values[place] = value.asText();
        stated[place] = value.isTextual() ? Family.TEXT : null;
      }
    }
    return new Cells(values, stated, line, null);
  }
}
